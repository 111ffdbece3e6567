//! The weight of each model at each step, from its errors in backtests.
//!
//! On short records a plain mean of models beats picking the best, so weights leave their priors only as fast as
//! the evidence grows.

use super::{
    backtest::Trial,
    bands::{ByStep, bands},
    stage::{KINDS, LINEAR, Stage},
};

/// The weights of models that did equally well.
const PRIORS: [f64; KINDS] = [1.0, 0.5, 1.0];
/// A weight falls as this power of its error, for each root of the number of origins; and the largest power.
const SHARPNESS: f64 = 1.0;
const SHARPEST: f64 = 14.0;
/// A model with less weight is not run.
const NEGLIGIBLE: f64 = 0.03;

pub(super) struct Blend {
    /// For each kind, the mean log of its error over the linear model's, up to each step.
    log_ratios: [ByStep; KINDS],
    is_fitted: [bool; KINDS],
    power: f64,
}

impl Blend {
    pub fn new(stage: &Stage, trials: &[Trial]) -> Self {
        let origins = trials.chunk_by(|one, next| one.origin == next.origin).count();
        Self {
            log_ratios: std::array::from_fn(|kind| log_ratios(trials, kind)),
            is_fitted: stage.models.each_ref().map(Option::is_some),
            power: (SHARPNESS * (origins as f64).sqrt()).min(SHARPEST),
        }
    }

    pub fn relative_error(&self, kind: usize, step: usize) -> Option<f64> {
        self.log_ratios[kind].at(step as f64).map(f64::exp)
    }

    /// They add up to 1, unless no model was fitted. A model that is untried gets none.
    pub fn weights(&self, step: usize) -> [f64; KINDS] {
        let scores: [f64; KINDS] = std::array::from_fn(|kind| {
            let log_ratio = if kind == LINEAR { Some(0.0) } else { self.log_ratios[kind].at(step as f64) };
            let log_ratio = log_ratio.filter(|_| self.is_fitted[kind]);
            log_ratio.map_or(f64::NEG_INFINITY, |log_ratio| PRIORS[kind].ln() - self.power * log_ratio)
        });
        let best = scores.into_iter().fold(f64::MIN, f64::max);
        let weights =
            scores.map(|score| (score - best).exp()).map(|own| if own < NEGLIGIBLE { 0.0 } else { own });
        let total = weights.iter().sum::<f64>().max(1.0);
        weights.map(|weight| weight / total)
    }
}

/// The weighted mean of the values that are there. The linear model steps in where the chosen ones give none.
pub(super) fn mix(weights: [f64; KINDS], values: [f64; KINDS]) -> f64 {
    let given = || weights.iter().zip(&values).filter(|(weight, value)| **weight > 0.0 && value.is_finite());
    let total: f64 = given().map(|(weight, _)| weight).sum();
    if total > 0.0 { given().map(|(weight, value)| weight / total * value).sum() } else { values[LINEAR] }
}

/// The steps so far all count, so a model that starts well keeps its say while its best runs still hold.
fn log_ratios(trials: &[Trial], kind: usize) -> ByStep {
    let bands = bands(trials.iter().map(|trial| trial.step).max().unwrap_or(0));
    let mut sums = vec![[0.0; 2]; bands.len()];
    for trial in trials {
        let errors = [kind, LINEAR].map(|kind| (trial.predicted[kind] - trial.observed).abs());
        if errors.iter().all(|error| error.is_finite()) {
            let [own, linear] = &mut sums[bands.partition_point(|band| *band.end() < trial.step)];
            (*own, *linear) = (*own + errors[0], *linear + errors[1]);
        }
    }
    let (mut by_step, mut total, mut steps) = (ByStep::default(), 0.0, 0.0);
    for (band, [own, linear]) in bands.iter().zip(sums).filter(|(_, [own, linear])| own + linear > 0.0) {
        let width = band.clone().count() as f64;
        total += width * (own / linear).clamp(1e-15, 1e15).ln();
        steps += width;
        by_step.push(band, total / steps);
    }
    by_step
}
