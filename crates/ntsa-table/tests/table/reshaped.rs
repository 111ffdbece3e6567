//! Long tables, resampling, and tables of years and months.

use std::collections::BTreeMap;

use ntsa_table::{Arrangement, Draft, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_refused, by_site, plain, samples, timed, times, with_text};

fn resampled(step: &str) -> Arrangement {
    Arrangement { resample: Some(step.into()), ..Arrangement::default() }
}

fn by_species() -> Arrangement {
    Arrangement { names: Some("species".into()), ..Arrangement::default() }
}

#[test]
fn a_long_table_gets_a_column_for_each_label() {
    let draft = with_text(timed("2003|2001|2002|2001|2003", "count"), "species", "hare|hare|hare|lynx|lynx");
    let table = draft.clone().arrange(&by_species()).unwrap();
    assert_eq!(times(&table), "2001|2002|2003");
    assert_eq!([samples(&table, "hare"), samples(&table, "lynx")], ["2 3 1", "4 NaN 5"]);

    let table = draft.with_numbers("mass", vec![7.0, -999.0, 8.0, 9.0, 6.0]).arrange(&by_species()).unwrap();
    assert_eq!(table.series_names(), ["hare_count", "hare_mass", "lynx_count", "lynx_mass"]);
    assert_eq!(samples(&table, "hare_mass"), "NaN 8 7");
}

#[test]
fn a_clock_starts_again_with_each_label() {
    let draft = with_text(timed("00:00|10:00|20:00|00:00|10:00|20:00", "n"), "species", "a|a|a|b|b|b");
    assert_eq!(samples(&draft.arrange(&by_species()).unwrap(), "b"), "4 5 6");
}

#[test]
fn a_repeated_label_is_refused_or_averaged() {
    let draft = with_text(timed("1|1|2|1", "count"), "species", "hare|lynx|hare|hare");
    assert_refused(
        draft.clone().arrange(&by_species()),
        "line 4: `hare` has a second row for 1, after line 1",
    );
    let table = draft.arrange(&Arrangement { resample: Some("1".into()), ..by_species() }).unwrap();
    assert_eq!(samples(&table, "hare"), "2.5 3");
}

#[test]
fn too_many_labels_are_refused() {
    let rows: Vec<_> = (0..30_000).map(f64::from).collect();
    let draft = Draft::new().with_numbers("time", rows.clone()).with_numbers("species", rows.clone());
    assert_refused(draft.with_numbers("x", rows).arrange(&by_species()), "30000 columns");
}

#[test]
fn steps_start_on_natural_boundaries() {
    let dates = "2024-03-31|2024-01-17|2024-01-02";
    for (steps, rows, expected_times, expected) in [
        (&["1month", "month", "MS", "M"][..], dates, "2024-01-01|2024-02-01|2024-03-01", "2.5 NaN 1"),
        (&["3 months", "QS", "1year", "YS"], dates, "2024-01-01", "2"),
        (&["W", "1week", "7d"], "2024-01-07|2024-01-08|2024-01-14", "2024-01-01|2024-01-08", "1 2.5"),
        (&["D", "1d", "24h"], "2024-01-05 23:00|2024-01-06 01:00", "2024-01-05|2024-01-06", "1 2"),
        (&["15min", "900s"], "10:14|10:31|10:31", "10:00:00|10:15:00|10:30:00", "1 NaN 2.5"),
        (&["0.5s", "500ms"], "10:00:00.2|10:00:00.5", "10:00:00|10:00:00.5", "1 2"),
        (&["0.1", "1e-1"], "0.11|0.3|0.39", "0.1|0.2|0.3", "1 NaN 2.5"),
    ] {
        for step in steps {
            let table = timed(rows, "x").arrange(&resampled(step)).unwrap();
            assert_eq!([times(&table), samples(&table, "x")], [expected_times, expected], "{step}");
        }
    }
    let table = timed(dates, "x").arrange(&resampled("1month")).unwrap();
    assert_eq!(table.notes(), ["3 rows were averaged into 3 steps of 1month, of which 1 is empty"]);
}

#[test]
fn sentinels_and_named_markers_go_before_averaging() {
    let draft = timed("1|1.2|1.4|2", "n").with_numbers("x", vec![4.0, -999.0, 0.0, 5.0]);
    assert_eq!(samples(&draft.with_missing_values(vec![0.0]).arrange(&resampled("1")).unwrap(), "x"), "4 5");
}

#[test]
fn steps_that_make_no_sense_are_refused() {
    let dated = || timed("2020-01-01|2024-01-01", "x");
    for step in ["", "0d", "-1d", "nan", "inf", "1.5months", "5m", "fortnights", "é", "7"] {
        assert_refused(dated().arrange(&resampled(step)), "--resample takes");
    }
    assert_refused(timed("1|2", "x").arrange(&resampled("1d")), "a plain number");
    assert_refused(dated().arrange(&resampled("1s")), "choose a longer step");
    assert_refused(timed("1|1e300", "x").arrange(&resampled("1")), "cannot count");
    assert_refused(Draft::new().with_numbers("x", vec![1.0]).arrange(&resampled("1")), "--time");
}

/// Each cell is its year's last digit times 100, plus its position among the `headers`.
fn year_table(year_name: &str, years: &[f64], headers: &str) -> Draft {
    let draft = Draft::new().with_numbers(year_name, years.to_vec());
    headers.split(',').zip(1..).fold(draft, |draft, (header, position)| {
        draft.with_numbers(
            header,
            years.iter().map(|year| year % 10.0 * 100.0 + f64::from(position)).collect(),
        )
    })
}

/// The samples that are present, by group and time.
fn present(table: &Table, column: &str) -> BTreeMap<(String, String), f64> {
    let key = |row| (table.group_name(row).unwrap_or("").into(), table.time_label(row, 0).unwrap());
    let values = table.column(Some(column)).unwrap().values.iter().enumerate();
    values.filter(|(_, value)| !value.is_nan()).map(|(row, &value)| (key(row), value)).collect()
}

const ENGLISH: &str = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec";

#[test]
fn months_are_known_by_name_number_or_count() {
    for (year_name, headers, year, january) in [
        ("Year", ENGLISH, 2002, 201.0),
        ("YEAR", "J,F,M,A,M,J,J,A,S,O,N,D,J-D,DJF", 2002, 201.0),
        ("Jahr", "Jän,Feb,Mrz,Apr,Mai,Juni,Juli,Aug,Sept.,Okt,Nov,Dez,Mittel", 2002, 201.0),
        ("an", "janv,févr,mars,avr,mai,juin,juil,août,sept,oct,nov,déc", 2002, 201.0),
        ("año", "ENE,FEB,MAR,ABR,MAY,JUN,JUL,AGO,SET,OCT,NOV,DIC", 2002, 201.0),
        ("year", "1,2,3,4,5,6,7,8,9,10,11,12", 2002, 201.0),
        ("", ",,,,,,,,,,,", 2002, 201.0),
        ("year", "Apr,Aug,Dec,Feb,Jan,Jul,Jun,Mar,May,Nov,Oct,Sep", 2002, 205.0),
        ("WY", "Oct,Nov,Dec,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep", 2002, 204.0),
    ] {
        let table = plain(year_table(year_name, &[2004.0, 2002.0, 2001.0], headers));
        assert_eq!((table.series_names(), table.len()), (vec!["value"], 48), "{headers}");
        assert_eq!(present(&table, "value")[&(String::new(), format!("{year}-01-01"))], january, "{headers}");
    }
}

#[test]
fn a_thirteenth_column_without_a_header_must_be_the_mean_or_sum() {
    let series = |last: [f64; 3]| {
        let draft = year_table("", &[2001.0, 2002.0, 2003.0], ",,,,,,,,,,,").with_numbers("", last.to_vec());
        plain(draft).series_names().len()
    };
    assert_eq!(
        [series([106.5, 206.5, 306.5]), series([1278.0, 2478.0, 3678.0]), series([113.0, 213.0, 313.0])],
        [1, 1, 13]
    );
}

#[test]
fn other_tables_of_years_stay_and_months_can_be_had_back() {
    let years = [2001.0, 2002.0];
    assert_eq!(plain(year_table("Year", &years, "a,b,c,d,e,f,g,h,i,j,k,l")).series_names().len(), 12);
    let draft = year_table("Year", &years, ENGLISH);
    assert_refused(plain(draft.clone()).column(Some("Jan")), "--time Year or --time none");
    for time in ["Year", "none"] {
        let arrangement = Arrangement { time: time.parse().unwrap(), ..Arrangement::default() };
        assert_eq!(samples(&draft.clone().arrange(&arrangement).unwrap(), "Jan"), "101 201");
    }
}

/// A value for some of the months from January 2000, at each of a few sites.
fn records() -> impl Strategy<Value = Vec<(usize, usize, f64)>> {
    let site = prop::collection::vec(prop::option::weighted(0.9, 0..500_u32), 24..50);
    let flatten = |sites: Vec<Vec<Option<u32>>>| {
        let months = sites.into_iter().enumerate().flat_map(|(site, months)| {
            let record =
                move |(month, value): (usize, Option<u32>)| Some((site, month, f64::from(value?) + 0.5));
            months.into_iter().enumerate().filter_map(record)
        });
        months.collect::<Vec<_>>()
    };
    prop::collection::vec(site, 1..4).prop_map(flatten).prop_shuffle()
}

fn date(month: usize, day: usize) -> String {
    format!("{}-{:02}-{day:02}", 2000 + month / 12, 1 + month % 12)
}

/// A row for each site, date and value.
fn dated_rows(rows: &[(usize, String, f64)]) -> Draft {
    let dates: Vec<_> = rows.iter().map(|row| row.1.as_str()).collect();
    with_text(Draft::new(), "date", &dates.join("|"))
        .with_numbers("site", rows.iter().map(|row| row.0 as f64).collect())
        .with_numbers("value", rows.iter().map(|row| row.2).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_shape_gives_the_same_values_at_the_same_times(records in records()) {
        let expected: BTreeMap<_, _> =
            records.iter().map(|&(site, month, value)| ((site.to_string(), date(month, 1)), value)).collect();
        let twice = |row: fn(usize, f64, usize) -> (String, f64)| {
            let rows = records.iter().flat_map(|&(site, month, value)| {
                [0, 1].map(|turn| row(month, value, turn)).map(|(date, value)| (site, date, value))
            });
            dated_rows(&rows.collect::<Vec<_>>())
        };

        let long = twice(|month, value, turn| (date(month, 1), value + turn as f64));
        let long = with_text(long, "species", &vec!["a|b"; records.len()].join("|"));
        let table = long.arrange(&Arrangement { names: Some("species".into()), ..by_site() }).unwrap();
        prop_assert_eq!(&present(&table, "a"), &expected);

        let uneven = twice(|month, value, turn| {
            (date(month, 1 + (value as usize * (turn + 1)) % 28), value + 2.0 * turn as f64 - 1.0)
        });
        let table = uneven.arrange(&Arrangement { resample: Some("month".into()), ..by_site() }).unwrap();
        prop_assert_eq!(&present(&table, "value"), &expected);

        let mut years = BTreeMap::new();
        for &(site, month, value) in &records {
            years.entry((2000 + month / 12, site)).or_insert([-99.99; 12])[month % 12] = value;
        }
        let mut wide = Draft::new()
            .with_numbers("site", years.keys().map(|key| key.1 as f64).collect())
            .with_numbers("year", years.keys().map(|key| key.0 as f64).collect());
        for (month, name) in ENGLISH.split(',').enumerate() {
            wide = wide.with_numbers(name, years.values().map(|months| months[month]).collect());
        }
        prop_assert_eq!(&present(&wide.clone().arrange(&by_site()).unwrap(), "value"), &expected);
        for (site, table) in wide.arrange_by("site", &Arrangement::default()).unwrap() {
            let table = table.unwrap();
            let last = expected.keys().rfind(|key| key.0 == site).map(|key| key.1.clone());
            prop_assert_eq!(table.time_label(table.len() - 1, 0), last);
        }
    }
}
