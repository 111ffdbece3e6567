"""Tables as agencies and instruments publish them, from a path and from a frame."""

import wave

import ntsa_rs as nt
import numpy as np
import pandas as pd


def from_file_and_frame(frame, folder, **options):
    frame.to_csv(folder / "data.csv", index=False)
    return [nt.forecast(data, dim=2, lag=1, **options) for data in (folder / "data.csv", frame)]


def test_a_far_sentinel_is_missing_unless_it_is_kept(tmp_path):
    x = nt.generate("henon", 300)
    marked, gappy = x.copy(), x.copy()
    marked[[40, 200]], gappy[[40, 200]] = -999, np.nan
    frame = pd.DataFrame({"x": marked})
    for result in from_file_and_frame(frame, tmp_path):
        assert np.isclose(result.rho, nt.forecast(gappy, dim=2, lag=1).rho)
    for result in from_file_and_frame(frame, tmp_path, keep_sentinels=True):
        # Read as data, they are two spikes.
        assert len(result.artefacts["kind"]) == 2
    for result in from_file_and_frame(frame, tmp_path, keep_sentinels=True, keep_artefacts=True):
        assert result.rho < 0.5


def test_a_long_table_is_spread_by_its_names(tmp_path):
    hare, lynx = nt.generate("henon", 200), nt.generate("logistic", 200)
    dates = pd.date_range("2000", periods=200).repeat(2)
    counts = np.column_stack([hare, lynx]).ravel()
    frame = pd.DataFrame({"date": dates, "species": ["hare", "lynx"] * 200, "count": counts})
    for result in from_file_and_frame(frame, tmp_path, names="species", column="lynx"):
        assert np.isclose(result.rho, nt.forecast(lynx, dim=2, lag=1).rho)


def test_uneven_surveys_are_averaged_into_months(tmp_path):
    x = nt.generate("henon", 120)
    days = pd.to_timedelta(np.random.default_rng(1).integers(0, 27, 120), "D")
    frame = pd.DataFrame({"date": pd.date_range("2000", periods=120, freq="MS") + days, "x": x})
    for result in from_file_and_frame(frame, tmp_path, resample="1month"):
        assert np.isclose(result.rho, nt.forecast(x, dim=2, lag=1).rho)


def test_a_sound_file_keeps_its_rate(tmp_path):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(500) / 5)).astype("<i2").tobytes())
    times = nt.read(tmp_path / "tone.wav").to_frame().index
    assert len(times) == 500 and np.isclose(times[1] - times[0], 1 / 8000)
