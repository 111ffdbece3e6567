use ntsa_edm::*;
use ntsa_systems::System;

use crate::{assert_close, noisy};

#[test]
fn folds_follow_their_definitions() {
    let sizes = Windows { train: Some(3), validation: Some(2), stride: Some(3), gap: Some(1) };
    let folds = |split: Split| split.folds(10.into()).unwrap();
    assert_eq!(folds(Split::Sliding(sizes)), [Fold::new(0..3, 4..6), Fold::new(3..6, 7..9)]);
    assert_eq!(folds(Split::Expanding(sizes)), [Fold::new(0..3, 4..6), Fold::new(0..6, 7..9)]);
    assert_eq!(folds(Split::Holdout { train: Portion::Share(0.75), gap: Some(1) }), [Fold::new(0..7, 8..10)]);
    assert_eq!(folds(Split::LeaveOneOut), [Fold::new(0..10, 0..10)]);
    assert!(Split::Sliding(Windows { stride: Some(0), ..sizes }).folds(10.into()).is_err());
}

struct Newest;

impl Predictor for Newest {
    fn predict(&self, _: &Library, _: &DMatrix<f64>, queries: &Queries) -> Result<DMatrix<f64>, Error> {
        Ok(DMatrix::from_fn(queries.rows.len(), 1, |at, _| {
            queries.states.point(queries.rows[at]).next().unwrap()
        }))
    }
}

struct Worst;

impl Metric for Worst {
    fn score(&self, predicted: &DMatrix<f64>, observed: &DMatrix<f64>) -> Result<f64, Error> {
        Ok((predicted - observed).amax())
    }

    fn higher_is_better(&self) -> bool {
        false
    }
}

#[test]
fn callers_bring_their_own_folds_predictor_and_metric() {
    let squares: Vec<f64> = (0..20).map(|t| f64::from(t * t)).collect();
    let split = |rows: usize| vec![Fold::new(0..5, 5..7), Fold::new(0..5, rows - 1..rows)];
    let options = ScanOptions {
        dims: vec![2],
        lags: vec![1, 3],
        split: &split,
        predictor: &Newest,
        metric: &Worst,
        ..Default::default()
    };
    let found = scan(&squares, &options).unwrap();
    // Rows start at origin 3, so the folds end at origins 9 and 18, where the step is 2t + 1.
    assert_eq!(found.scores.scores, [[[19.0, 37.0], [19.0, 37.0]]]);
    assert_eq!(found.persistence, Some(28.0));
    let wild = |rows: usize| vec![Fold::new(0..5, 5..rows + 1)];
    assert!(matches!(
        scan(&squares, &ScanOptions { split: &wild, ..options }),
        Err(Error::RangePastEnd { .. })
    ));
}

#[test]
fn a_long_lag_does_not_starve_the_others() {
    let x = noisy(System::Henon, 300, 0.02, 0);
    let scores = |lags: &[usize]| {
        scan(&x, &ScanOptions { dims: vec![3], lags: lags.into(), ..Default::default() })
            .unwrap()
            .scores
            .scores
    };
    let (alone, together) = (scores(&[1, 2]), scores(&[1, 2, 90, 140]));
    assert_eq!(together[0][..2], alone[0]);
    assert!(together[0][2][0].is_finite() && together[0][2][1].is_nan() && together[0][3][0].is_nan());
}

#[test]
fn leave_one_out_equals_the_forecast_of_the_whole_series() {
    let x = noisy(System::Lorenz, 600, 0.05, 0);
    let options = ScanOptions {
        dims: vec![3],
        lags: vec![8],
        horizon: 4,
        split: &Split::LeaveOneOut,
        ..Default::default()
    };
    let (found, whole) = (
        scan(&x, &options).unwrap(),
        forecast(&x, &ForecastOptions { horizon: 4, ..crate::fixed(3, 8) }).unwrap(),
    );
    assert_close(found.best.unwrap().score, whole.skill.rho, 1e-14);
    assert!(found.theiler == whole.settings.theiler && found.theiler >= 20);
    assert!(matches!(
        scan(&x, &ScanOptions { theiler: Some(600), ..options }),
        Err(Error::WindowTooWide { .. })
    ));
}

#[test]
fn short_series_get_the_right_dimension() {
    let right = (0..40).filter(|&seed| {
        let x = noisy(System::Henon, 60, 0.02, seed);
        let split = &Split::suited_to(&Series::new(&x));
        scan(&x, &ScanOptions { dims: (1..=6).collect(), lags: vec![1], split, ..Default::default() })
            .unwrap()
            .best
            .unwrap()
            .dim
            == 2
    });
    assert!(right.count() >= 36);
}

#[test]
fn select_ranks_errors_ties_and_single_folds() {
    let best = |row: Vec<Vec<f64>>, higher_is_better| {
        select(&Scores {
            dims: vec![1],
            lags: (1..=row.len()).collect(),
            scores: vec![row],
            higher_is_better,
        })
        .map(|cell| cell.lag)
    };
    assert_eq!(best(vec![vec![3.0, 3.0], vec![0.0, 2.5], vec![2.0, 2.0]], false).unwrap(), 3);
    assert_eq!(best(vec![vec![0.9, f64::NAN], vec![0.1, 0.2], vec![0.1, 0.2]], true).unwrap(), 2);
    assert!(matches!(best(vec![vec![f64::NAN]], true), Err(Error::NothingScored { cells: 1 })));
}
