//! Ranges of rows and of times.

use ntsa_table::{Error, Spans, Table};

use crate::{assert_refused, grouped, plain, samples, timed, times};

const MONTHS: &str = "1995-11-30|1995-12-31|1996-01-31|1996-02-29|1996-03-31|1996-04-30";
const HOURS: &str = "1996-03-15T22:30Z|1996-03-15T23:30Z|1996-03-16T00:30Z|1996-03-16T01:30Z";

fn select(table: &Table, spans: &str) -> Result<Table, Error> {
    table.select(&spans.parse()?)
}

#[test]
fn every_spelling() {
    for (times, spans, expected) in [
        (MONTHS, "2-3,5", "2 3 NaN 5"),
        (MONTHS, "2..3", "2 3"),
        (MONTHS, "..", "1 2 3 4 5 6"),
        (MONTHS, "..1995", "1 2"),
        (MONTHS, "1996..1996-02", "3 4"),
        (MONTHS, "1996-03", "5"),
        (MONTHS, "1996Q1", "3 4 5"),
        (MONTHS, "1996-W05", "3"),
        (MONTHS, "1996-02-29..", "4 5 6"),
        (HOURS, "1996-03-15", "1 2"),
        (HOURS, "1996-03-15T23", "2"),
        (HOURS, "1996-03-15T23:30..1996-03-16T00:29", "2"),
        (HOURS, "1996-03-16 00:30:00+01:00..", "2 3 4"),
        (
            "2001-01-01 00:00:00.1|2001-01-01 00:00:00.2|2001-01-01 00:00:00.3",
            "..2001-01-01T00:00:00.2",
            "1 2",
        ),
        ("13:04:30|13:05:00|13:05:30|13:06:00", "13:05", "2 3"),
        ("23:00|00:00|01:00|02:00", "23:00..00:00", "1 2"),
        ("23:00|00:00|01:00|02:00", "01:00..", "3 4"),
        ("-0.1|0|0.1|0.2000001|0.3", "-0.1..0.2", "1 2 3 4"),
        ("1995.5|1996|1996.5|1997|1997.5", "1996..1997", "2 3 4"),
    ] {
        assert_eq!(samples(&select(&plain(timed(times, "x")), spans).unwrap(), "x"), expected, "{spans}");
    }
}

#[test]
fn bad_spans_say_what_the_table_has() {
    let dated = plain(timed(MONTHS, "x"));
    for (spans, part) in [
        ("2000..", "holds no rows; the times run from 1995-11-30 to 1996-04-30"),
        ("5-7", "there are 6 rows"),
        ("1996", "A..B"),
        ("4-2", "backwards"),
        ("1996..1995", "backwards"),
        ("1996.5..", "not written like"),
        ("13:05", "not written like"),
        ("0-3", "not a range"),
        ("1,", "not a range"),
        ("NaN..", "not a range"),
        ("1996-02-30", "not a range"),
    ] {
        assert_refused(select(&dated, spans), part);
    }
    assert_refused(select(&Table::from_series("x", vec![1.0; 3]), "1996-03"), "no times");
    assert_refused(dated.select(&Spans::from(2..2)), "holds no rows");
    assert_refused(dated.select(&Spans::from(Vec::new())), "empty");
}

#[test]
fn times_apply_to_every_group_and_rows_keep_their_numbers() {
    let table = grouped(timed("1|2|3|4|7|8|3|4|5", "x"), "a|a|a|a|b|b|c|c|c");
    let cut = select(&table, "2..4").unwrap();
    assert_eq!((times(&cut).as_str(), samples(&cut, "x").as_str()), ("2|3|4|3|4", "2 3 4 7 8"));
    let timeline = cut.timeline();
    assert_eq!(
        (timeline.group_names(), timeline.group_starts()),
        (&["a", "c"].map(String::from)[..], &[3][..])
    );
    assert_eq!([0, 2, 3].map(|row| timeline.source_row(row)), [1, 3, 6]);
    assert_eq!(timeline.first_times().unwrap(), [0, 1]);

    let spans: Spans = [Spans::from(3..7), "9,1-2".parse().unwrap()].into_iter().collect();
    assert_refused(timeline.resolve(&spans), "`9` holds no rows");
    assert_eq!(timeline.resolve(&"4-7,1-2".parse().unwrap()).unwrap(), [2..4, 0..1]);
    let again = select(&cut, "8").unwrap();
    assert_eq!((again.timeline().source_row(0), again.time_label(0, 1).unwrap().as_str()), (7, "5"));
}
