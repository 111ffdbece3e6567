"""Indexes, time columns, and the alignment of several inputs."""

import datetime
import pickle

import cftime
import ntsa_rs as nt
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr

MONTHS = pd.date_range("1980", periods=360, freq="MS", name="month")
X, Y = nt.generate("coupled-logistic", 360, all_variables=True).T
KEPT = np.random.default_rng(0).random(360) > 0.1
KEPT[[0, 1, 2, -3, -2, -1]] = True
GAPPY = np.where(KEPT, X, np.nan)
STATE = {"dim": 2, "lag": 1}


def assert_same(one, other):
    np.testing.assert_array_equal(one.predicted, other.predicted)
    np.testing.assert_array_equal(one.observed, other.observed)


def model_months(calendar):
    return xr.CFTimeIndex([cftime.datetime(day.year, day.month, 16, calendar=calendar) for day in MONTHS])


INDEXES = {
    "months": MONTHS,
    "unnamed seconds": MONTHS.rename(None).as_unit("s"),
    "months in a zone": MONTHS.tz_localize("Europe/Berlin"),
    "mornings across summer time": pd.date_range("2021-01-01 09:00", periods=360, tz="America/New_York"),
    "hours across summer time": pd.date_range("2021-03-20", periods=360, freq="h", tz="Europe/Berlin"),
    "milliseconds": pd.date_range("2021", periods=360, freq="10ms"),
    "periods": MONTHS.to_period(),
    "durations": pd.timedelta_range(0, periods=360, freq="5min"),
    "date objects": pd.Index([day.date() for day in MONTHS]),
    "text": pd.Index(MONTHS.strftime("%Y-%m-%d")).rename(None),
    "year": pd.Index(range(1650, 2010), name="year"),
    "unnamed years": pd.Index(range(1650, 2010)),
    "year and month": pd.MultiIndex.from_arrays([MONTHS.year, MONTHS.month], names=["year", "month"]),
    "model months": model_months("360_day"),
    "model days": xr.date_range("2000", periods=360, calendar="noleap", use_cftime=True),
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("order", [1, -1])
def test_absent_times_keep_their_place_and_a_descending_index_is_reversed(index, order):
    x = pd.Series(X, index=INDEXES[index])[KEPT][::order]
    found = nt.forecast(x, **STATE)
    assert_same(found, nt.forecast(GAPPY, **STATE))
    assert any("absent" in note for note in found.notes) and found.notes[0] in str(found)
    np.testing.assert_array_equal(nt.delay_embed(x, 2, 1), nt.delay_embed(GAPPY, 2, 1))
    np.testing.assert_array_equal(nt.autocorrelation(x, 5), nt.autocorrelation(GAPPY, 5))


@pytest.mark.parametrize("index", [name for name in INDEXES if isinstance(INDEXES[name], pd.DatetimeIndex)])
def test_dates_come_back_as_they_went_in(index):
    dates = INDEXES[index]
    future = nt.forecast(pd.Series(X, index=dates)[:-2], steps=2, **STATE).future.to_frame()
    assert list(future.target_time) == list(dates[-2:]) and future.target_time.dt.tz == dates.tz


def frame():
    return pd.DataFrame({"x": X}, index=MONTHS)[KEPT]


CONTAINERS = {
    "a column of dates": lambda: frame().reset_index(),
    "a leading year": lambda: pd.DataFrame({"year": range(1650, 2010), "x": X})[KEPT],
    "dropped rows": lambda: pd.Series(GAPPY).dropna(),
    "a dict": lambda: {"when": [day.date() for day in MONTHS[KEPT]], "x": X[KEPT]},
    "a record array": lambda: frame().to_records(),
    "polars dates": lambda: pl.DataFrame({"when": MONTHS.values.astype("M8[D]"), "x": X}).filter(KEPT),
    "polars nulls": lambda: pl.DataFrame({"when": MONTHS.values, "x": pl.Series(GAPPY, nan_to_null=True)}),
    "polars in a zone": lambda: (
        pl.DataFrame({"when": MONTHS.values, "x": X})
        .filter(KEPT)
        .with_columns(pl.col("when").dt.replace_time_zone("Europe/Berlin"))
        .lazy()
    ),
    "a DataArray": lambda: frame().x.to_xarray(),
    "a DataArray with time last": lambda: xr.DataArray(frame()).T,
    "a chunked Dataset": lambda: frame().to_xarray().chunk(50),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_container_s_time_is_no_series(container):
    assert_same(nt.forecast(CONTAINERS[container](), **STATE), nt.forecast(GAPPY, **STATE))


def test_the_season_survives_absent_months():
    season = 1000 + 600 * np.cos(2 * np.pi * (MONTHS.month - 2) / 12)
    cases = pd.Series(season + 30 * nt.generate("white", 360), index=MONTHS)[KEPT]
    future = nt.forecast(cases, deseason=True, steps=12).future.to_frame()
    by_month = future.set_index(future.target_time.dt.month).predicted
    assert by_month[2] > 1500 and by_month[8] < 500
    assert nt.find_period(cases) == pytest.approx(12, abs=0.05)


def test_what_is_no_time_is_not_taken_for_one():
    ramp = np.arange(360.0)
    assert nt.xmap(np.c_[ramp, X], dim=2).rho.shape == (2, 2)
    assert nt.forecast(pd.Series(ramp), X, **STATE).observed[0] == X[2]
    for index in [pd.Index(np.random.default_rng(0).permutation(360), name="id"), [f"r{n}" for n in ramp]]:
        found = nt.forecast(pd.Series(X, index=index), **STATE)
        assert_same(found, nt.forecast(X, **STATE))
        assert not found.notes
    assert_same(nt.forecast(frame(), time="none", **STATE), nt.forecast(X[KEPT], **STATE))
    weather = pd.DataFrame({"x": X, "T": Y})
    assert_same(nt.forecast(weather, weather["T"], **STATE), nt.forecast(np.c_[X, Y], Y, **STATE))


def shifted():
    return np.r_[X[:300], [np.nan] * 60], np.r_[[np.nan] * 20, Y[20:]]


PAIRS = {
    "dates": lambda: (pd.Series(X, MONTHS)[:300], pd.Series(Y, MONTHS)[20:][::-1]),
    "month starts and ends": lambda: (
        pd.Series(X, MONTHS)[:300],
        pd.Series(Y, MONTHS + pd.offsets.MonthEnd())[20:],
    ),
    "integers": lambda: (pd.Series(X)[:300], pd.Series(Y)[20:]),
    "one name": lambda: (pd.Series(X, MONTHS, name="v")[:300], pd.Series(Y, MONTHS, name="v")[20:]),
    "polars": lambda: (
        pl.DataFrame({"month": MONTHS.values, "x": X})[:300],
        pl.DataFrame({"month": MONTHS.values, "y": Y})[20:],
    ),
    "a column and an index": lambda: (
        pd.DataFrame({"month": MONTHS, "x": X})[:300],
        pd.Series(Y, MONTHS).to_xarray()[20:],
    ),
}


@pytest.mark.parametrize("pair", PAIRS)
def test_two_inputs_are_aligned_by_time(pair):
    assert_same(nt.forecast(*PAIRS[pair](), **STATE), nt.forecast(*shifted(), **STATE))
    found, expected = (nt.ccm(*both, surrogates=0, **STATE) for both in (PAIRS[pair](), shifted()))
    np.testing.assert_array_equal([own.rho for own in found], [own.rho for own in expected])


def test_an_input_with_no_index_goes_with_the_rows_as_they_were_given():
    x, mask = pd.Series(X, MONTHS)[KEPT][::-1], Y > 0.3
    expected = nt.forecast(GAPPY, np.where(KEPT, Y, np.nan), mask=mask, **STATE)
    assert_same(nt.forecast(x, Y[KEPT][::-1], mask=pd.Series(mask[KEPT][::-1]), **STATE), expected)


def test_masks_and_groups_are_aligned_too():
    x, mask, sites = pd.Series(X, MONTHS), pd.Series(Y > 0.3, MONTHS), pd.Series(MONTHS.year // 10, MONTHS)
    expected = nt.forecast(x[20:300], mask=mask.values[20:300], groups=sites.values[20:300], **STATE)
    assert_same(nt.forecast(x[20:300], mask=mask[::-1], groups=sites[::-1], **STATE), expected)
    lacking = np.r_[[False] * 20, mask.values[20:]]
    assert_same(nt.forecast(x, mask=mask[20:], **STATE), nt.forecast(x, mask=lacking, **STATE))
    shuffled = pd.Series(Y).sample(frac=1, random_state=0)
    assert_same(nt.forecast(pd.Series(X), shuffled, **STATE), nt.forecast(X, Y, **STATE))


def test_one_series_serves_every_site():
    stacked = pd.DataFrame({"site": np.repeat(["a", "b"], 360), "x": np.r_[X, X[::-1]]}, index=[*MONTHS] * 2)
    found = nt.forecast(stacked, pd.Series(Y, MONTHS), group="site", **STATE)
    assert_same(found, nt.forecast(stacked, np.r_[Y, Y], group="site", **STATE))
    each = nt.forecast(stacked, pd.Series(Y, MONTHS), by="site", **STATE)
    assert_same(each["a"], nt.forecast(X, Y, **STATE))


@pytest.mark.parametrize(
    ("y", "says"),
    [
        (pd.Series(Y, MONTHS + pd.DateOffset(years=100)), "share no time"),
        (pd.Series(Y, pd.date_range("1980", periods=360)), "steps"),
        (pd.Series(Y, range(5, 365)), "cannot be aligned"),
        (Y[:-1], "359 rows"),
    ],
)
def test_what_cannot_be_aligned_is_refused(y, says):
    with pytest.raises(ValueError, match=says):
        nt.ccm(pd.Series(X, MONTHS), y)


@pytest.mark.parametrize(
    "library",
    [
        "1981..1990",
        ("1981", "1990"),
        slice("1981-01", "1990-12"),
        (MONTHS[12], MONTHS[131]),
        slice(datetime.date(1981, 1, 1), np.datetime64("1990-12-01")),
        (pd.Period("1981"), pd.Period("1990")),
        ["1981..1985", ("1984", "1990")],
        [range(12, 60), (np.int64(50), 132)],
        slice(12, 132),
    ],
)
def test_ranges_take_times(library):
    found = nt.forecast(pd.Series(X, MONTHS), library=library, predict=slice("1991", None), **STATE)
    assert_same(found, nt.forecast(X, library=range(12, 132), predict=(132, 360), **STATE))


def test_a_file_s_table_keeps_everything_through_a_pickle_and_a_frame(tmp_path):
    stacked = pd.concat({"a": frame(), "b": frame()[40:]}, names=["site"])
    stacked.to_csv(tmp_path / "sites.csv", sep=";", decimal=",")
    table = nt.read(tmp_path / "sites.csv", group="site")
    assert (table.names, table.time, table.group) == (["x"], "month", "site") and "absent" in table.notes[0]
    expected = nt.forecast(stacked, **STATE).to_frame()
    for same in [table, pickle.loads(pickle.dumps(table)), table.to_frame()]:
        pd.testing.assert_frame_equal(nt.forecast(same, **STATE).to_frame(), expected)
    assert pickle.loads(pickle.dumps(table)).notes == table.notes
    assert nt.forecast(table, mask=np.arange(len(table)) < 100, **STATE).library_rows < 100
    with pytest.raises(FileNotFoundError, match="nothing"):
        nt.read(tmp_path / "nothing.csv")
