//! Every sample ends up at its own group and time, and no draft panics.

use std::collections::HashMap;

use ntsa_table::{Arrangement, Draft, Spans, Table, TimeColumn};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{by_site, with_text};

/// The steps on which a site has rows: a start, then runs of rows with short gaps between.
fn steps() -> impl Strategy<Value = Vec<u32>> {
    (0..30_u32, prop::collection::vec((4..8_u32, 1..4_u32), 1..4)).prop_map(|(mut step, runs)| {
        let mut steps = Vec::new();
        for (length, gap) in runs {
            steps.extend(step..step + length);
            step += length + gap;
        }
        steps
    })
}

/// Each site's steps, and the site of each row.
fn interleaved_sites() -> impl Strategy<Value = (Vec<Vec<u32>>, Vec<usize>)> {
    prop::collection::vec(steps(), 1..5).prop_flat_map(|sites| {
        let turns: Vec<_> =
            sites.iter().enumerate().flat_map(|(site, steps)| vec![site; steps.len()]).collect();
        (Just(sites), Just(turns).prop_shuffle())
    })
}

#[derive(Clone, Copy, Debug)]
enum Calendar {
    Tenths,
    Hours,
    Months,
}

impl Calendar {
    fn label(self, step: u32) -> String {
        match self {
            Self::Tenths => (f64::from(step) / 10.0).to_string(),
            Self::Hours => format!("1970-01-{:02}T{:02}:00:00", 1 + step / 24, step % 24),
            Self::Months => format!("{}-{:02}-01", 1990 + step / 12, 1 + step % 12),
        }
    }

    fn draft(self, steps: &[u32]) -> Draft {
        let each = |time: fn(f64) -> f64| steps.iter().map(|&step| time(f64::from(step))).collect();
        match self {
            Self::Tenths => Draft::new().with_numbers("time", each(|step| step / 10.0)),
            Self::Hours => Draft::new().with_dates("time", each(|step| step * 3600.0), None),
            Self::Months => {
                let labels: Vec<_> = steps.iter().map(|&step| self.label(step)).collect();
                with_text(Draft::new(), "time", &labels.join("|"))
            }
        }
    }
}

/// The samples that are present, by site and time.
fn present(table: &Table, site: Option<&str>) -> Vec<((String, String), f64)> {
    let key = |row| (site.or(table.group_name(row)).unwrap().to_owned(), table.time_label(row, 0).unwrap());
    let values = table.column(Some("x")).unwrap().values.iter().enumerate();
    values.filter(|(_, value)| !value.is_nan()).map(|(row, &value)| (key(row), value)).collect()
}

fn odd_column(rows: usize) -> impl Strategy<Value = Vec<f64>> {
    let odd = vec![
        0.0,
        1.0,
        2.0,
        3.0,
        86_400.0,
        2_678_400.0,
        2e5,
        1e18,
        1e308,
        -1e308,
        1e-320,
        f64::NAN,
        f64::INFINITY,
    ];
    prop::collection::vec(select(odd), rows)
}

fn odd_tables() -> impl Strategy<Value = Vec<Table>> {
    let columns = (0..5_usize).prop_flat_map(|rows| (odd_column(rows), odd_column(rows), odd_column(rows)));
    let time = select(vec![TimeColumn::Auto, TimeColumn::None, TimeColumn::Column("index".into())]);
    let group = select(vec![None, Some("site".to_owned())]);
    (columns, time, group, any::<Option<Option<i32>>>(), select(vec!["x", "y"])).prop_map(
        |((times, sites, index), time, group, zone, series)| {
            let draft = match zone {
                Some(offset) => Draft::new().with_dates("time", times, offset),
                None => Draft::new().with_numbers("time", times),
            };
            let draft = draft.with_numbers(series, index.clone()).with_index(index);
            let with_sites = draft.clone().with_numbers("site", sites);
            let arrangement = Arrangement { time, group, ..Default::default() };
            let parts = with_sites.clone().arrange_by("site", &arrangement).unwrap_or_default();
            let whole = [draft.arrange(&arrangement), with_sites.arrange(&arrangement)];
            parts.into_iter().map(|(_, table)| table).chain(whole).flatten().collect()
        },
    )
}

fn exercise(table: &Table) {
    let timeline = table.timeline();
    for column in table.series().into_iter().filter_map(|(_, column)| column.ok()) {
        assert_eq!(column.values.len(), table.len());
        assert!(!column.values.iter().any(|value| value.is_infinite()));
    }
    assert!(timeline.first_times().is_none_or(|firsts| firsts.iter().all(|&first| first < 1 << 31)));
    for row in [0, table.len(), usize::MAX] {
        for ahead in [isize::MIN, 0, 1, isize::MAX] {
            let _ = (timeline.time_label(row, ahead), timeline.source_row(row), timeline.season());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_sample_keeps_its_group_and_time(
        (mut sites, turns) in interleaved_sites(),
        calendar in select(vec![Calendar::Tenths, Calendar::Hours, Calendar::Months]),
        is_newest_first: bool,
    ) {
        let spanned: u32 = sites.iter().map(|steps| steps[steps.len() - 1] + 1 - steps[0]).sum();
        let starts: Vec<_> = sites.iter().map(|steps| steps[0] as usize).collect();
        if !is_newest_first {
            sites.iter_mut().for_each(|steps| steps.reverse());
        }
        let steps: Vec<_> = turns.iter().map(|&site| sites[site].pop().unwrap()).collect();
        let values: Vec<_> = (0..steps.len()).map(|row| row as f64 + 0.5).collect();
        let keys = turns.iter().zip(&steps).map(|(site, &step)| (site.to_string(), calendar.label(step)));
        let expected: HashMap<_, _> = keys.zip(values.clone()).collect();
        let draft = calendar
            .draft(&steps)
            .with_numbers("site", turns.iter().map(|&site| site as f64).collect())
            .with_numbers("x", values);

        let table = draft.clone().arrange(&by_site()).unwrap();
        prop_assert_eq!(table.len(), spanned as usize);
        prop_assert_eq!(&present(&table, None).into_iter().collect::<HashMap<_, _>>(), &expected);
        let earliest = starts.iter().min().unwrap();
        for (name, first) in table.timeline().group_names().iter().zip(table.timeline().first_times().unwrap_or(&[])) {
            prop_assert_eq!(*first, starts[name.parse::<usize>().unwrap()] - earliest);
        }

        let parts = draft.arrange_by("site", &Arrangement::default()).unwrap();
        let found = parts.iter().flat_map(|(site, table)| present(table.as_ref().unwrap(), Some(site)));
        prop_assert_eq!(found.collect::<HashMap<_, _>>(), expected);
    }

    #[test]
    fn odd_values_and_spans(
        tables in odd_tables(),
        others in odd_tables(),
        pieces in prop::collection::vec(select(vec![
            "..", "..", "-", ",", "0", "1", "2", "1970", "9999-12", "-01", "Q1", "T", " ", "23:59", "é", "1e308",
            "18446744073709551615",
        ]), 0..5),
    ) {
        for table in &tables {
            exercise(table);
            let selected = pieces.concat().parse::<Spans>().and_then(|spans| table.select(&spans));
            for derived in others.iter().map(|other| table.join(other)).chain([selected]).flatten() {
                exercise(&derived);
            }
        }
    }
}
