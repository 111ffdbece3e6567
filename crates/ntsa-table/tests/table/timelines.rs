//! Times, seasons and the calendar that groups share.

use ntsa_table::{Table, Timeline};

use crate::{grouped, plain, timed};

#[test]
fn groups_start_on_a_shared_calendar() {
    for (times, expected) in [
        ("2001-05|2001-06|2000-12|2001-01", [5, 0]),
        ("0|1|2.7|3.7", [0, 3]),
        ("0|1|1000000|1000001", [0, 1_000_000]),
        ("0|1|1000000000000|1000000000001", [0, 4]),
    ] {
        assert_eq!(
            grouped(timed(times, "x"), "a|a|b|b").timeline().first_times().unwrap(),
            expected,
            "{times}"
        );
    }
    assert_eq!(grouped(timed("10|5|10", "x"), "a|b|c").timeline().first_times().unwrap(), [1, 0, 1]);
    assert_eq!(grouped(timed("1|2", "x"), "a|a").timeline().first_times(), None);
}

#[test]
fn seasons() {
    let business_days = "2024-01-05|2024-01-08|2024-01-09|2024-01-10|2024-01-11|2024-01-12|2024-01-15";
    for (times, expected) in [
        ("2001-01|2001-02|2001-03", Some(12.0)),
        ("2001Q1|2001Q2|2001Q3", Some(4.0)),
        ("2001-W01|2001-W02", Some(52.0)),
        ("2001-01-01|2001-01-02", Some(365.0)),
        (business_days, Some(261.0)),
        ("13:00|13:15", Some(96.0)),
        ("2001-01-01|2002-01-01", None),
        ("1|2|3", None),
    ] {
        assert_eq!(plain(timed(times, "x")).timeline().season().map(f64::round), expected, "{times}");
    }
}

#[test]
fn computed_times_carry_no_noise() {
    let table = plain(timed("0|0.1|0.2|0.4|0.5", "x"));
    let time = |row, ahead| table.timeline().time(row, ahead);
    assert_eq!([time(3, 0), time(5, 2), time(1, -4), time(6, 0)], [Some(0.3), Some(0.7), Some(-0.3), None]);
}

#[test]
fn tables_can_be_shared_between_threads() {
    fn check<T: Send + Sync + Clone>() {}
    check::<Table>();
    check::<Timeline>();
}
