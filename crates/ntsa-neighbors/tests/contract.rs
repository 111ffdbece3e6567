//! Views, refusals, cancellation, and inputs large enough to be split among threads.

use std::sync::Arc;

use ntsa_neighbors::{
    DynamicIndex, Eligibility, Error, Euclidean, Groups, Maximum, Observer, Points, Progress, StaticIndex,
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
    ) {
        let rule = Eligibility { min_distance: least, ..Eligibility::theiler(window) };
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
