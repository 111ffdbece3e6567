//! Two tables on one calendar.

use ntsa_table::{Error, Table};

use crate::{assert_refused, grouped, plain, samples, timed, times};

fn join(first: &str, second: &str) -> Result<Table, Error> {
    plain(timed(first, "x")).join(&plain(timed(second, "y")))
}

#[test]
fn without_groups_the_result_spans_both() {
    for (first, second, expected) in [
        ("2|3|4", "1|2|3", ["1|2|3|4", "NaN 1 2 3", "1 2 3 NaN"]),
        ("2", "1|2|3", ["1|2|3", "NaN 1 NaN", "1 2 3"]),
        ("2", "2", ["2", "1", "1"]),
        (
            "2001-01-31|2001-02-28",
            "2001-02-01|2001-03-01",
            ["2001-01-31|2001-02-28|2001-03-31", "1 2 NaN", "NaN 1 2"],
        ),
        (
            "2001-01-01T11:00Z|2001-01-01T12:00Z",
            "2001-01-01T12:00+01:00|2001-01-01T13:00+01:00",
            ["2001-01-01T11:00:00Z|2001-01-01T12:00:00Z", "1 2", "1 2"],
        ),
    ] {
        let table = join(first, second).unwrap();
        assert_eq!([times(&table), samples(&table, "x"), samples(&table, "y")], expected);
    }
}

#[test]
fn one_station_serves_many_plots() {
    let (plots, station) = (grouped(timed("1|2|3|3|4", "x"), "a|a|a|b|b"), plain(timed("2|3|4|5", "y")));
    for table in [plots.join(&station).unwrap(), station.join(&plots).unwrap()] {
        assert_eq!([samples(&table, "x"), samples(&table, "y")], ["1 2 3 4 5", "NaN 1 2 2 3"]);
        assert_eq!(table.group_starts(), [3]);
    }
}

#[test]
fn groups_match_by_name() {
    let first = grouped(timed("1|2|1|2|1|2", "x"), "a|a|b|b|c|c");
    let table = first.join(&grouped(timed("2|3|1|2", "y"), "b|b|a|a")).unwrap();
    assert_eq!(samples(&table, "y"), "3 4 NaN 1 NaN NaN");
    assert!(table.notes()[0].contains("1 of the 3 groups"));
    assert_refused(first.join(&grouped(timed("1|2", "y"), "z|z")), "groups `z`");
}

#[test]
fn refusals_say_what_differs() {
    for (first, second, part) in [
        ("2001-01|2001-02", "2001-01-01|2001-01-02", "steps of 1 month, and the second of 1 day"),
        ("2001|2002", "2001-01-01|2002-01-01", "plain numbers"),
        ("2001-01-01T11:00Z|2001-01-01T12:00Z", "2001-01-01T11:00|2001-01-01T12:00", "without a zone"),
        ("1|2|3", "1.5|2.5", "offset"),
        ("2001-01-01|2002-01-01", "2001-12-31|2002-12-31", "offset"),
        ("1|2", "3|4", "the first runs from 1 to 2, and the second from 3 to 4"),
    ] {
        assert_refused(join(first, second), part);
    }
    let table = plain(timed("1|2", "x"));
    assert_refused(table.join(&table), "called `x`");
    assert_refused(table.join(&Table::from_series("y", vec![1.0])), "the second has no times");
}
