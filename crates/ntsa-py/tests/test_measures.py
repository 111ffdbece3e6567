"""Entropies and the other measures: as antropy gives them, along any axis, in scikit-learn and on Dask."""

import math
from pathlib import Path

import ntsa_rs as nt
import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

FIXTURES = Path(__file__).parents[3] / "fixtures"
MEASURES = ["sample_entropy", "permutation_entropy"]


def test_antropy_s_functions_give_its_values():
    x = np.loadtxt(FIXTURES / "laser.csv", skiprows=1)[:2000] + np.sin(np.arange(2000))
    # From antropy 0.2.3, with the same calls.
    theirs = [0.7829684997594484, 0.6387180687377992, 0.6154174459403792, 2.115387053956836]
    theirs += [0.7258138137156698, 0.25802989236763707, 2.2166389339501813]
    ours = [nt.sample_entropy(x), nt.sample_entropy(x, 3, 12.0), nt.app_entropy(x), nt.perm_entropy(x)]
    ours += [nt.perm_entropy(x, 4, [1, 2], True), nt.detrended_fluctuation(x), nt.higuchi_fd(x, 8)]
    assert ours == pytest.approx(theirs, rel=1e-7)


def test_what_is_undefined_is_nan_and_what_is_unknown_is_refused():
    assert math.isnan(nt.sample_entropy(np.arange(50.0), tolerance=0.1))
    for measure in (nt.sample_entropy, nt.app_entropy, nt.detrended_fluctuation, nt.higuchi_fd):
        assert math.isnan(measure(np.ones(200)))
    with pytest.raises(ValueError, match="chebyshev"):
        nt.app_entropy(np.arange(50.0), metric="euclidean")


def test_time_may_lie_along_any_axis():
    cube = np.random.default_rng(1).normal(size=(2, 300, 3))
    frame = nt.features(cube, axis=1, measures=MEASURES).to_frame().set_index("column")
    assert list(frame.index) == ["0_0", "0_1", "0_2", "1_0", "1_1", "1_2"]
    assert frame.loc["1_2", "sample_entropy"] == nt.sample_entropy(cube[1, :, 2])


def test_the_transformer_tells_noise_from_walks_in_a_pipeline():
    recordings = np.random.default_rng(2).normal(size=(20, 2, 200))
    recordings[10:] = recordings[10:].cumsum(axis=-1)
    transformer = nt.sklearn.Features(MEASURES)
    table = transformer.fit_transform(recordings)
    assert transformer.get_feature_names_out()[2] == "sample_entropy_1"
    assert table.shape == (20, 4) and table[7, 2] == nt.sample_entropy(recordings[7, 1])
    pipeline = make_pipeline(transformer, SimpleImputer(), LogisticRegression())
    assert cross_val_score(pipeline, recordings, np.arange(20) >= 10, cv=2).min() == 1


def test_dask_gives_the_table_of_a_local_run(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(400, 5)).round(4), columns=list("abcde"))
    options = {"measures": MEASURES, "window": 200}
    spread = nt.dask.features(frame, chunk=2, **options).compute(scheduler="threads")
    pd.testing.assert_frame_equal(spread, nt.features(frame, **options).to_frame())

    paths = [str(tmp_path / name) for name in ("one.csv", "two.csv")]
    frame[["a", "b"]].to_csv(paths[0], index=False)
    frame[["c"]].to_csv(paths[1], index=False)
    spread = nt.dask.features(paths, chunk=1, **options).compute(scheduler="threads")
    pd.testing.assert_frame_equal(spread, nt.features(paths, **options).to_frame())


def test_transfer_entropy_is_measured_at_the_delay_of_a_clear_link():
    source, target = np.random.default_rng(4).normal(size=(2, 600))
    target[4:] += source[:-4]
    found = nt.transfer(source, target, surrogates=19)
    assert (found.delay, found.p_value) == (4, 0.05)
    assert found.value == pytest.approx(math.log(2) / 2, abs=0.08)
