//! Times as agencies, loggers and pandas write them.

use ntsa_files::ReadOptions;

use crate::{assert_refused, read, read_with, samples};

/// A file with these times, which `|` separates, and a series that runs 5, 3, 9, 4, 8.5 and then again.
fn file(header: &str, times: &str) -> String {
    let rows = times.split('|').zip([5.0, 3.0, 9.0, 4.0, 8.5].iter().cycle());
    format!("{header},x\n{}", rows.map(|(time, value)| format!("{time},{value}\n")).collect::<String>())
}

/// Asserts the samples of the only series, the first time, and the time after the last.
#[track_caller]
fn assert_reads(header: &str, times: &str, expected: [&str; 3]) {
    let table = read(&file(header, times));
    let label = |row, ahead| table.time_label(row, ahead).unwrap();
    assert_eq!([samples(&table, None), label(0, 0), label(table.len() - 1, 1)], expected, "{header}");
}

#[test]
fn days_and_months_follow_the_local_date() {
    let days = "2021-03-27 00:00:00+01:00|2021-03-28 00:00:00+01:00|2021-03-29 00:00:00+02:00";
    assert_reads("date", days, ["5 3 9", "2021-03-27", "2021-03-30"]);
    let months = "2021-09-01 00:00:00+02:00|2021-10-01 00:00:00+02:00|2021-12-01 00:00:00+01:00";
    assert_reads("date", months, ["5 3 NaN 9", "2021-09-01", "2022-01-01"]);
    let closes = [5, 8, 9, 10, 11, 12, 15, 16, 17, 18, 19]
        .map(|day| format!("2021-03-{day:02} 16:00:00-0{}:00", if day < 14 { 5 } else { 4 }));
    let expected = ["5 3 9 4 8.5 5 3 9 4 8.5 5", "2021-03-05T16:00:00", "2021-03-22T16:00:00"];
    assert_reads("date", &closes.join("|"), expected);
    let hours = "2021-10-31 02:00:00+02:00|2021-10-31 02:00:00+01:00|2021-10-31 03:00:00+01:00";
    assert_reads("date", hours, ["5 3 9", "2021-10-31T02:00:00+02:00", "2021-10-31T05:00:00+02:00"]);
}

#[test]
fn ages_before_present_run_from_the_oldest() {
    for name in ["yr BP", "years_before_present", "cal_BP", "Age (ka)", "kyr", "Ma", "age_calkaBP"] {
        assert_reads(name, "0|10|20|40", ["4 NaN 9 3 5", "40", "-10"]);
        assert_reads(name, "40|30|20|10", ["5 3 9 4", "40", "0"]);
    }
    for name in ["age", "BP", "mA", "rate (cm/kyr)"] {
        assert_reads(name, "0|10|20|30", ["5 3 9 4", "0", "40"]);
    }
    let table = read(&file("yr BP", "0|10|20|30|40"));
    assert_eq!(table.timeline().time(4, 1), Some(-10.0));
    for (span, rows) in [("10..30", 1..4), ("30..10", 1..4), ("10..", 3..5)] {
        assert_eq!(table.timeline().resolve(&span.parse().unwrap()).unwrap(), [rows]);
    }
}

#[test]
fn dates_in_several_columns() {
    let months = ["5 3 NaN 9", "2001-11-01", "2002-03-01"];
    assert_reads("Yr,Mn", "2001,11|2001,12|2002,2", months);
    assert_reads("Mon,yyyy", "Nov,2001|Dec,2001|Feb,2002", months);
    assert_reads(
        "Yr,Mn,serial,decimal",
        "2001,11,37210,2001.874|2001,12,37240,2001.956|2002,2,37302,2002.126",
        months,
    );
    let minutes = ["5 3 9", "2001-12-31T23:00:00", "2002-01-01T00:30:00"];
    assert_reads("YY,MM,DD,hh,mm", "2001,12,31,23,0|2001,12,31,23,30|2002,1,1,0,0", minutes);
    assert_reads("year,month,day,time", "2001,12,31,23:00|2001,12,31,23:30|2002,1,1,00:00", minutes);
    assert_reads("date,hour,minute", "2001-12-31,23,0|2001-12-31,23,30|2002-01-01,0,0", minutes);
    assert_reads("year,doy", "2000,365|2000,366|2001,1", ["5 3 9", "2000-12-30", "2001-01-02"]);
    assert_reads("year,week", "2020,52|2020,53|2021,1", ["5 3 9", "2020-12-21", "2021-01-11"]);
    assert_reads("year,quarter", "2020,3|2020,4|2021,1", ["5 3 9", "2020-07-01", "2021-04-01"]);
    assert_eq!(samples(&read("2001 11 5\n2001 12 3\n2002 1 9\n2002 3 4\n"), None), "5 3 9 NaN 4");
    assert_eq!(read(&file("year,mm", "2001,3|2002,7|2003,4")).series_names(), ["mm", "x"]);
}

#[test]
fn a_season_beside_a_repeated_year() {
    for (labels, first, next) in [
        (["winter", "spring", "summer", "autumn"], "1990-01-01", "1991-04-01"),
        (["MAM", "JJA", "SON", "DJF"], "1990-03-01", "1991-06-01"),
        (["Q1", "Q2", "Q3", "Q4"], "1990-01-01", "1991-04-01"),
        (["cold", "hot", "wet", "dry"], "1990-01-01", "1991-04-01"),
    ] {
        let mut rows: Vec<_> = (0..5).map(|row| format!("{},{}", 1990 + row / 4, labels[row % 4])).collect();
        assert_reads("year,season", &rows.join("|"), ["5 3 9 4 8.5", first, next]);
        rows.reverse();
        assert_reads("year,season", &rows.join("|"), ["8.5 4 9 3 5", first, next]);
    }
    let alphabetical = "1990,autumn|1990,spring|1990,summer|1990,winter|1991,autumn";
    assert_refused(file("year,season", alphabetical), &["out of order"]);
}

#[test]
fn packets_are_spread_evenly() {
    assert_reads("time", "0|1|1|2|2|4|4|5", ["5 3 9 4 8.5 NaN NaN 5 3 9", "0.5", "5.5"]);
    assert_reads("time", "2|2|1|1|0|0", ["5 8.5 4 9 3 5", "0", "3"]);
    assert_refused(file("time", "0|1|1|2|3|4"), &["repeated"]);
    assert_refused("time,x\n0,5\n0,5\n1,3\n1,3\n2,9\n2,9\n", &["repeated"]);
}

#[test]
fn a_long_table_is_told_which_column_separates_its_rows() {
    let advice = ["--names site", "--group site", "--by site"];
    assert_refused(file("time,unit,site", "0,m,a|0,m,b|1,m,a|1,m,b|2,m,a|2,m,b"), &advice);
    assert_refused(file("time,site", "0,7|0,8|1,7|1,8|2,7|2,8"), &advice);
    assert_refused(file("year,site", "1990,a|1991,a|1992,a|1990,b|1991,b|1992,b"), &advice);
    let rows =
        (0..12).map(|row| format!("{},{},{}", row / 4, ["a", "b"][row / 2 % 2], ["cod", "eel"][row % 2]));
    let text = file("time,site,species", &rows.collect::<Vec<_>>().join("|"));
    assert_refused(text, &["repeated", "--group site --names species"]);
}

#[test]
fn uneven_times_are_told_a_step_that_suits() {
    for (times, step) in [
        ("2001-01-03|2001-02-11|2001-03-04|2001-04-02|2001-05-20", "1month"),
        ("2001-01-03|2001-01-16|2001-02-05|2001-02-20|2001-02-28", "2weeks"),
        ("10:00|10:14|10:36|10:52|10:57|11:10|11:29", "15min"),
        ("01:00|06:40|15:30|21:50|23:50", "6hours"),
        ("0|0.21|0.5|0.69|0.8", "0.2"),
    ] {
        assert_refused(file("time", times), &["irregular", &format!("--resample {step} ")]);
        let options = ReadOptions { resample: Some(step.into()), ..ReadOptions::default() };
        assert!(read_with(&file("time", times), &options).is_ok(), "{step}");
    }
}
