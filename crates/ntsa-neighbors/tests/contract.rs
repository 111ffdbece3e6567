//! Views, refusals, cancellation, and inputs large enough to be split among threads.

use std::sync::Arc;

use ntsa_neighbors::{
    DynamicIndex, Eligibility, Error, Euclidean, Groups, MAX_FIRST_TIME, Maximum, Observer, Points, Progress,
    StaticIndex,
};
use proptest::{prelude::*, test_runner::RngSeed};

fn logistic(len: usize) -> Vec<f64> {
    std::iter::successors(Some(0.3), |x| Some(3.9 * x * (1.0 - x))).take(len).collect()
}

#[test]
fn views_read_the_right_values() {
    let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    let row = |points: Result<Points, Error>, row| points.unwrap().point(row).collect::<Vec<_>>();
    assert_eq!(row(Points::from_rows(&x, 2), 1), [2.0, 3.0]);
    assert_eq!(row(Points::from_columns(&x, 2), 1), [1.0, 4.0]);
    assert_eq!(row(Points::delays(&x, 3, 2), 1), [1.0, 3.0, 5.0]);
    assert_eq!(row(Points::lagged(&[(&x, 0), (&x, 3)]), 4), [4.0, 1.0]);
    assert_eq!(Points::lagged(&[(&x, 0), (&x, 3)]).unwrap().rows(), 3..6);
}

#[test]
fn large_batches_agree_with_single_queries_on_foreign_points() {
    let series = logistic(90_000);
    let (library, queries) = series.split_at(60_000);
    let (library, queries) =
        (Points::from_rows(library, 3).unwrap(), Points::from_columns(queries, 3).unwrap());
    let (index, rule) = (StaticIndex::new(&library), Eligibility::default());
    let rows: Vec<usize> = queries.rows().collect();
    let table = index.nearest_batch(Euclidean, &queries, &rows, 4, &rule).unwrap();
    let flat = StaticIndex::for_queries(&library, &library.rows().collect::<Vec<_>>(), 1).unwrap();
    for row in rows.into_iter().step_by(37) {
        let point: Vec<f64> = queries.point(row).collect();
        assert_eq!(
            table.neighbors(row).collect::<Vec<_>>(),
            flat.nearest(Euclidean, &point, None, 4, &rule).unwrap()
        );
    }
}

#[test]
fn thousands_of_copies_on_one_calendar_have_the_neighbours_of_one() {
    let (len, copies) = (60, 2000);
    let one = logistic(len);
    let (stacked, starts) = (one.repeat(copies), Vec::from_iter((0..copies).map(|copy| copy * len)));
    let first_times = vec![7; copies];
    let groups = Groups::starting_at(&starts).unwrap().with_calendar(&first_times).unwrap();
    let search = |values: &[f64], groups| {
        let (points, rule) =
            (Points::delays(values, 1, 1).unwrap(), Eligibility { groups, ..Eligibility::theiler(3) });
        let (index, rows) = (StaticIndex::new(&points), Vec::from_iter(points.rows()));
        let table = index.nearest_batch(Euclidean, &points, &rows, 1, &rule).unwrap();
        (table, index.count_pairs(Euclidean, &points, &rows, &[0.05], &rule).unwrap())
    };
    let (alone, counts_alone) = search(&one, Groups::default());
    let (together, counts_together) = search(&stacked, groups);
    assert!((0..stacked.len()).all(|row| together.get(row) == alone.get(row % len)));
    let squared = (copies * copies) as u64;
    assert_eq!(counts_together.closer, [counts_alone.closer[0] * squared]);
    assert_eq!(counts_together.total, counts_alone.total * squared);
}

#[test]
fn one_index_follows_each_searchs_own_calendar() {
    let x = [0.0, 1.0, 3.0, 0.0, 1.0, 3.0];
    let (index, sites) =
        (StaticIndex::new(&Points::delays(&x, 1, 1).unwrap()), Groups::starting_at(&[3]).unwrap());
    let nearest = |groups| {
        let rule = Eligibility { groups, ..Eligibility::theiler(0) };
        index.nearest(Maximum, &[0.0], Some(0), 1, &rule).unwrap()[0].row
    };
    assert_eq!(nearest(sites.with_calendar(&[0, 0]).unwrap()), 1);
    assert_eq!(nearest(sites.with_calendar(&[0, 1]).unwrap()), 3);
    assert_eq!(nearest(sites), 3);
}

#[test]
fn a_single_group_shares_no_calendar() {
    let single = Groups::default().with_calendar(&[50]).unwrap();
    assert!(!single.shares_calendar());
    assert_eq!(single.time_of(3), 3);
}

#[test]
fn bad_input_is_named() {
    let x = [0.0, 1.0, 2.0];
    assert_eq!(Points::from_rows(&x, 0).err(), Some(Error::Dimension { dim: 0 }));
    assert_eq!(Points::from_rows(&x, 2).err(), Some(Error::Shape { values: 3, dim: 2 }));
    assert_eq!(Points::delays(&[0.0, f64::INFINITY], 1, 1).err(), Some(Error::Infinite { index: 1 }));
    assert_eq!(Points::delays(&[1e200], 1, 1).err(), Some(Error::Magnitude { magnitude: 1e200 }));
    assert_eq!(Points::delays(&[1e-200], 1, 1).err(), Some(Error::Magnitude { magnitude: 1e-200 }));
    assert_eq!(
        Points::lagged(&[(&x, 0), (&x[1..], 0)]).err(),
        Some(Error::ColumnLength { expected: 3, found: 2 })
    );
    assert_eq!(Groups::starting_at(&[4, 4]).err(), Some(Error::GroupOrder { previous: 4, start: 4 }));
    let two = Groups::starting_at(&[4]).unwrap();
    assert_eq!(two.with_calendar(&[0]).err(), Some(Error::CalendarLength { times: 1, groups: 2 }));
    let time = MAX_FIRST_TIME + 1;
    assert_eq!(two.with_calendar(&[0, time]).err(), Some(Error::TimeTooLarge { group: 1, time }));

    let points = Points::delays(&x, 1, 1).unwrap();
    assert_eq!(
        StaticIndex::with_rows(&points, &[3]).err(),
        Some(Error::RowOutOfRange { row: 3, start: 0, end: 3 })
    );
    assert_eq!(StaticIndex::with_rows(&points, &[1, 0, 1]).err(), Some(Error::RepeatedRow { row: 1 }));
    let (index, any) = (StaticIndex::new(&points), Eligibility::default());
    let refusal = |point: &[f64], rule| index.nearest(Maximum, point, None, 1, &rule).unwrap_err();
    assert_eq!(refusal(&x, any), Error::DimensionMismatch { expected: 1, found: 3 });
    assert_eq!(refusal(&[f64::NAN], any), Error::MissingCoordinate);
    assert_eq!(
        refusal(&[0.0], Eligibility { mask: Some(&[true]), ..any }),
        Error::MaskLength { len: 1, needed: 3 }
    );
    assert!(matches!(
        refusal(&[0.0], Eligibility { min_distance: Some(f64::NAN), ..any }),
        Error::MinDistance { .. }
    ));
    let unsorted = index.count_pairs(Maximum, &points, &[0], &[2.0, 1.0], &any);
    assert_eq!(unsorted.err(), Some(Error::Radius { index: 1, value: 1.0 }));
}

#[test]
fn an_oversized_table_is_refused() {
    let series = logistic(40_000);
    let points = Points::delays(&series, 1, 1).unwrap();
    let rows: Vec<usize> = points.rows().collect();
    let result =
        StaticIndex::new(&points).nearest_batch(Maximum, &points, &rows, 40_000, &Eligibility::default());
    assert_eq!(result.err(), Some(Error::TableTooLarge { queries: 40_000, k: 40_000 }));
}

#[test]
fn an_observer_cancels() {
    struct Stop;
    impl Observer for Stop {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let series = logistic(100);
    let points = Points::delays(&series, 2, 1).unwrap();
    let index = StaticIndex::new(&points).observed_by(Progress::new(Arc::new(Stop)));
    let result = index.nearest_batch(Maximum, &points, &[0], 1, &Eligibility::default());
    assert_eq!(result.err(), Some(Error::Cancelled));
}

fn values() -> impl Strategy<Value = f64> {
    let extremes = vec![f64::NAN, f64::INFINITY, f64::MAX, -1e150, 1e150, 1e-300, -0.0];
    prop_oneof![40 => -2.0..2.0, 20 => Just(1.0), 1 => prop::sample::select(extremes)]
}

fn settings() -> impl Strategy<Value = usize> {
    prop_oneof![8 => 0..5_usize, 1 => Just(usize::MAX), 1 => Just(1 << 40)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_panics(
        x in prop::collection::vec(values(), 0..70),
        [dim, lag, k, window, row] in prop::array::uniform5(settings()),
        least in prop::option::of(values()),
        radius in values(),
        boundary in settings(),
        first_times in prop::array::uniform2(prop_oneof![settings(), Just(MAX_FIRST_TIME)]),
        dated: bool,
    ) {
        let starts = [boundary];
        let groups = Groups::starting_at(&starts).unwrap();
        let groups = if dated { groups.with_calendar(&first_times).unwrap_or(groups) } else { groups };
        let rule = Eligibility { groups, min_distance: least, ..Eligibility::theiler(window) };
        prop_assert!(rule.windows(row, x.len()).flatten().all(|other| rule.excludes(row, other)));
        let views = [
            Points::from_rows(&x, dim), Points::from_columns(&x, dim), Points::delays(&x, dim, lag),
            Points::lagged(&[(&x, lag), (&x, dim)]),
        ];
        for points in views.iter().flatten() {
            let rows: Vec<usize> = points.rows().collect();
            let (index, mut dynamic) = (StaticIndex::new(points), DynamicIndex::new(points.dim()).unwrap());
            for &row in &rows {
                let inserted = dynamic.insert(row, &points.point(row).collect::<Vec<_>>());
                prop_assert_eq!(inserted.is_ok(), points.is_complete(row));
            }
            let point: Vec<f64> = points.point(row).collect();
            prop_assert_eq!(
                index.nearest(Euclidean, &point, Some(row), k, &rule).ok(),
                dynamic.nearest(Euclidean, &point, Some(row), k, &rule).ok()
            );
            if let Ok(table) = index.nearest_batch(Euclidean, points, &rows, k, &rule) {
                prop_assert!(table.len() == rows.len() && table.get(row).0.len() <= k);
            }
            if let Ok(counts) = index.count_pairs(Euclidean, points, &rows, &[radius], &rule) {
                prop_assert!(counts.closer[0] <= counts.total);
            }
        }
    }
}
