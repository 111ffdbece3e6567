"""The calls of ntsa and edmkit: their shapes, and their numbers from fixtures/cases."""

import json
import pickle
from functools import partial
from pathlib import Path

import ntsa_rs as nt
import numpy as np
import pytest

CASES = Path(__file__).parents[3] / "fixtures" / "cases"
HENON = nt.generate("henon", 1000)
GRID = {"E": [1, 2, 3], "tau": [1, 2]}


def references(command):
    for case in json.loads((CASES / "reference.json").read_text()):
        name, file, *words = case["args"].split()
        if name == command and "--column" not in words:
            series = np.loadtxt(CASES / file, skiprows=1)
            yield pytest.param(
                series, dict(zip(words[::2], words[1::2], strict=True)), case["expect"], id=case["name"]
            )


@pytest.mark.parametrize(("x", "given", "expect"), [*references("ami")])
def test_ami(x, given, expect):
    found = nt.average_mutual_information(x, int(given["--max-lag"]), int(given.get("--bins", 64)))
    np.testing.assert_allclose(found, expect["ami"], atol=1e-9)


@pytest.mark.parametrize(("x", "given", "expect"), [*references("fnn")])
def test_fnn(x, given, expect):
    d_max = int(given.get("--max-dim", 10))
    _, fractions = nt.false_nearest_neighbours(
        x, int(given["--lag"]), d_max, n_query=None, theiler=int(given["--theiler"])
    )
    want = expect["fractions"]
    np.testing.assert_allclose(fractions, want + [np.nan] * (d_max - len(want)), atol=1e-9)


def test_embeddings():
    assert nt.delay_embed(range(10), 3, 2).tolist()[::5] == [[0, 2, 4], [5, 7, 9]]
    assert nt.lagged_embed(range(10), tau=2, e=3).tolist()[::5] == [[4, 2, 0], [9, 7, 5]]


def test_what_is_not_found_is_none():
    noise = nt.generate("white", 2000)
    assert nt.false_nearest_neighbours(noise, 1)[0] is None
    assert nt.false_nearest_neighbours(noise, 1, fallback=True)[0] > 1
    assert nt.takens_bound(x=noise) == (None, None)
    assert nt.optimal_lag(np.sin(np.arange(3000) / 100), 10) is None


def test_cao_and_takens():
    dim, e1, e2 = nt.cao_embedding_dimension(HENON, 1, 6)
    assert (dim, e1.shape, e2.shape) == (2, (6,), (6,))
    assert nt.takens_bound(3) == (7, 3.0)
    for d_embed in (None, 3, 5, 7):
        bound, dimension = nt.takens_bound(x=nt.generate("lorenz", seed=1), lag=8, d_embed=d_embed)
        assert bound == 5 and dimension == pytest.approx(2.06, abs=0.1)


def test_simplex_shapes_and_masks():
    X, Y, Q = [0, 2, 9, 1], [10, 20, 90, 500], [1, 9]
    mask = [True, True, True, False]
    assert nt.simplex_projection(X, Y, Q, mask=mask).tolist() == [15, 90]
    assert nt.simplex_projection(X, np.c_[Y, Y], Q).shape == (2, 2)
    assert nt.simplex_projection(X, Y, [1]).shape == ()
    batch = [np.array([values, values])[..., None] for values in (X, Y, Q)]
    assert nt.simplex_projection(*batch, mask=[mask, [True] * 4]).tolist() == [[[15], [90]], [[500], [90]]]
    assert nt.smap(X[:3], [1, 5, 19], [4], theta=2) == pytest.approx(9)


def test_metrics():
    made, seen = np.random.default_rng(0).normal(size=(2, 3, 50, 2))
    rho = [
        np.mean([np.corrcoef(a[:, t], b[:, t])[0, 1] for t in (0, 1)])
        for a, b in zip(made, seen, strict=True)
    ]
    np.testing.assert_allclose(nt.mean_rho(made, seen), rho)
    assert nt.rmse(made[0], seen[0]) == pytest.approx(np.sqrt(np.mean((made[0] - seen[0]) ** 2)))
    assert nt.mae([1, 2], [2, 4]) == 1.5


def test_folds():
    def listed(folds):
        return [(fold.train.tolist(), fold.validation.tolist()) for fold in folds]

    assert listed(nt.sliding_folds(7, train_size=2, validation_size=2, gap=1)) == [
        ([0, 1], [3, 4]),
        ([2, 3], [5, 6]),
    ]
    assert listed(nt.expanding_folds(4, initial_train_size=2, validation_size=1)) == [
        ([0, 1], [2]),
        ([0, 1, 2], [3]),
    ]
    assert listed([nt.temporal_fold(5, 0.5, gap=1)]) == [([0, 1], [3, 4])]


def test_callables_give_what_our_own_do():
    def predict(X, Y, Q, *, mask=None):
        assert X.ndim == Y.ndim == Q.ndim == 3
        return nt.simplex_projection(X, Y, Q, mask=mask)

    split = partial(nt.sliding_folds, train_size=200, validation_size=100)
    own = nt.scan(HENON, **GRID, split=split, predict=predict, metric=lambda a, b: nt.mean_rho(a, b))
    np.testing.assert_array_equal(own, nt.scan(HENON, **GRID))
    assert own.shape == (3, 2, 7)


@pytest.mark.parametrize(
    "metric", [nt.rmse, nt.mae, lambda a, b: np.abs(a - b).max(axis=(1, 2)), lambda a, b: -nt.rmse(a, b)]
)
def test_select_knows_which_way_a_metric_runs(metric):
    scores = nt.scan(HENON, **GRID, metric=metric)
    best = nt.select(scores, **GRID)
    assert best[0] > 1 and best[1] == 1
    assert nt.select(pickle.loads(pickle.dumps(scores)), **GRID) == nt.select(scores.copy(), **GRID) == best
    if not scores.higher_is_better:
        assert nt.select(-scores, **GRID)[:2] == best[:2]


def test_a_callable_s_exception_comes_back_as_itself():
    with pytest.raises(ZeroDivisionError):
        nt.scan(HENON, **GRID, predict=lambda X, Y, Q, mask: 1 / 0)
