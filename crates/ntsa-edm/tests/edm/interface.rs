//! Callers' own predictors, observers, words and JSON.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use ntsa_edm::*;
use ntsa_systems::System;

use crate::{fixed, noisy};

#[test]
fn an_own_predictor_goes_wherever_a_method_does() {
    let x = noisy(System::Henon, 200, 0.05, 1);
    let transform = Transform { difference: true, standardise: true, ..Default::default() };
    let base = ForecastOptions { transform, interval: Some(0.9), ..fixed(2, 1) };
    let named = ForecastOptions { method: Method::Smap { theta: Some(2.0) }, ..base.clone() };
    let own = ForecastOptions { predictor: Some(Arc::new(Smap { theta: 2.0 })), ..base };
    for strategy in [Strategy::Direct, Strategy::Iterated] {
        let run = |options| {
            let (along, future) = forecast_with_future(&x, 3, strategy, options).unwrap();
            let curve = skill_by_horizon(&x, &[2], options).unwrap();
            (
                along.predicted,
                along.coefficients,
                along.margins,
                future.predicted,
                future.margins,
                curve[0].skill,
            )
        };
        assert_eq!(run(&own), run(&named));
    }
    assert_eq!(forecast(&x, &own).unwrap().settings.method, Method::Own);
    let both = ForecastOptions { method: named.method, ..own };
    let neither = ForecastOptions { method: Method::Own, ..named };
    assert!(
        [both, neither].iter().all(|options| matches!(forecast(&x, options), Err(Error::Unsupported(_))))
    );
}

struct Misshapen(fn(DMatrix<f64>) -> Prediction);

impl Predictor for Misshapen {
    fn predict(&self, _: &Library, _: &DMatrix<f64>, _: &Queries) -> Result<DMatrix<f64>, Error> {
        Ok(DMatrix::zeros(0, 0))
    }

    fn predict_in_detail(
        &self,
        _: &Library,
        _: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        Ok(self.0(DMatrix::zeros(queries.rows.len(), 1)))
    }
}

#[test]
fn an_answer_of_the_wrong_shape_is_an_error() {
    let x = noisy(System::Henon, 100, 0.05, 1);
    for predictor in [
        Misshapen(|right| Prediction::new(right.transpose())),
        Misshapen(|right| Prediction::new(right.clone()).with_variance(right.transpose())),
        Misshapen(|right| Prediction::new(right.clone()).with_coefficients(vec![right])),
    ] {
        let options = ForecastOptions { predictor: Some(Arc::new(predictor)), ..fixed(2, 1) };
        assert!(matches!(forecast(&x, &options), Err(Error::Shape { .. })));
        assert!(matches!(forecast_ahead(&x, 2, Strategy::Iterated, &options), Err(Error::Shape { .. })));
    }
}

/// Counts steps and polls, and cancels at one poll only.
#[derive(Default)]
struct Watcher {
    steps: AtomicU64,
    polls: AtomicU64,
    cancels_at: Option<u64>,
}

impl Observer for Watcher {
    fn advance(&self, steps: u64) {
        self.steps.fetch_add(steps, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        Some(self.polls.fetch_add(1, Relaxed)) == self.cancels_at
    }
}

#[test]
fn each_caller_of_a_library_has_its_own_observer() {
    let x = noisy(System::Henon, 200, 0.05, 1);
    let (states, rows) = (Points::from_rows(&x, 1).unwrap(), Vec::from_iter(0..200));
    let (library, targets) = (Library::new(&states, 0..200), DMatrix::from_column_slice(200, 1, &x));
    let predict = |watcher: &Arc<Watcher>| {
        let queries = Queries { progress: Progress::new(watcher.clone()), ..Queries::new(&states, &rows) };
        Simplex.predict(&library, &targets, &queries)
    };
    let (first, second) = (Arc::new(Watcher { cancels_at: Some(0), ..Default::default() }), Arc::default());
    assert!(matches!(predict(&first), Err(Error::Cancelled)));
    assert!(predict(&second).is_ok());
    assert_eq!(
        (second.steps.load(Relaxed), Arc::strong_count(&first), Arc::strong_count(&second)),
        (200, 1, 1)
    );
}

#[test]
fn xmap_is_cancelled_as_a_whole_at_any_point() {
    let x = noisy(System::Henon, 100, 0.05, 1);
    let run = |cancels_at| {
        let watcher = Arc::new(Watcher { cancels_at, ..Default::default() });
        let options = XmapOptions { progress: Progress::new(watcher.clone()), ..Default::default() };
        (xmap(&[Series::new(&x)], &[Series::new(&x)], &options), watcher.polls.load(Relaxed))
    };
    assert!((0..run(None).1).all(|poll| matches!(run(Some(poll)).0, Err(Error::Cancelled))));
}

#[test]
fn choices_describe_themselves_in_words() {
    assert_eq!(
        format!("{}; {}", Method::Simplex, Method::Smap { theta: Some(2.0) }),
        "simplex; S-map, theta 2"
    );
    assert_eq!(SurrogateKind::Seasonal(12.0).to_string(), "seasonal surrogates of period 12");
    assert_eq!(Influence::NoEvidence.to_string(), "no evidence");
}

#[cfg(feature = "serde")]
#[test]
fn results_are_written_by_row_with_errors_in_words() {
    use serde_json::json;

    let x = noisy(System::Henon, 100, 0.05, 1);
    let made =
        forecast(&x, &ForecastOptions { method: Method::Smap { theta: Some(1.0) }, ..fixed(2, 1) }).unwrap();
    let written = json!(made);
    assert_eq!(written["predicted"][5], json!([made.predicted[5]]));
    assert_eq!(written["coefficients"][0][5][2], json!(made.coefficients.unwrap()[0][(5, 2)]));
    assert!(written["variance"].is_null() && written["settings"]["method"] == "smap");

    let both = [Series::new(&x), Series::new(&[1.0; 100])];
    let written = json!(xmap(&both, &both, &Default::default()).unwrap());
    assert!(written["rho"][0][1].is_null() && written["embedded"][0]["dim"] == 2);
    assert!(written["embedded"][1]["error"].is_string() && written["estimated"][1].is_string());

    assert_eq!(json!(Outcome::not_run("why")), json!({ "outcome": "not_run", "reason": "why" }));
    for influence in [Influence::Drives, Influence::Follows, Influence::NoEvidence, Influence::Untested] {
        assert_eq!(json!(influence), influence.name());
    }
}
