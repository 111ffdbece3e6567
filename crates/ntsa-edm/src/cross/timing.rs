//! The test of timing: a cause comes before its effect.

use ntsa_embedding::Term;

use crate::Outcome;

/// Skills differ if they are this far apart, and by their standard error.
const CLEARLY: f64 = 0.02;

/// The skill of a cross map against its horizon.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct HorizonScan {
    /// Ascending.
    pub horizons: Vec<isize>,
    /// ρ at each, from the whole library; on a long series, from its first stretch.
    pub rho: Vec<f64>,
    /// The horizon with the highest. For a driver it is negative.
    pub best: isize,
    /// How many samples an effect takes to show; none if `best` is positive.
    ///
    /// A state knows most about a cause whose effect falls in its middle. So, in samples and never below 0,
    /// `delay = -best - ceil((dim - 2) * lag / 2)`. With `dim` 4, `lag` 1 and `best` -3, the delay is 2.
    pub delay: Option<usize>,
}

impl HorizonScan {
    /// None if no horizon has a skill.
    pub(super) fn new(horizons: Vec<isize>, rho: Vec<f64>, terms: &[Term]) -> Option<Self> {
        let scored = (0..rho.len()).filter(|&at| !rho[at].is_nan());
        let best = horizons[scored.max_by(|&a, &b| rho[a].total_cmp(&rho[b]))?];
        let lags = terms.iter().map(|term| term.lag).filter(|&lag| lag > 0);
        let to_middle = (lags.clone().max().unwrap_or(0) - lags.min().unwrap_or(0)).div_ceil(2);
        let delay = (best <= 0).then(|| best.unsigned_abs().saturating_sub(to_middle));
        Some(Self { horizons, rho, best, delay })
    }

    /// Fails if the future is estimated about as well as the past, or skill peaks clearly after the middle of
    /// the state. A state holds what caused it before its middle, and whatever it causes after.
    pub(super) fn test(&self, terms: &[Term], distinct_times: usize) -> Outcome {
        let (first, last) = (self.horizons[0], self.horizons[self.horizons.len() - 1]);
        if first >= 0 || last <= 0 {
            let searched = if first == last { format!("{first}") } else { format!("{first} to {last}") };
            return Outcome::not_run(format!(
                "it needs horizons on both sides of zero, and only {searched} was searched"
            ));
        }
        let span = terms.iter().map(|term| term.lag).max().unwrap_or(0) as isize;
        let middle = (-span / 2).max(first / 2);
        let (Some(future_gain), Some(late_gain)) = (self.gain_after(0), self.gain_after(middle)) else {
            let scored = self.rho.iter().filter(|rho| !rho.is_nan()).count();
            return Outcome::not_run(format!(
                "it needs a skill for both the past and the future, and only {scored} of {} horizons have one",
                self.horizons.len()
            ));
        };
        let margin = CLEARLY.max((distinct_times as f64).sqrt().recip());
        Outcome::passed_if(future_gain <= -margin && late_gain <= margin)
    }

    /// How much higher the best skill after the horizon `edge` is than the best up to it; none if a side has none.
    fn gain_after(&self, edge: isize) -> Option<f64> {
        let highest = |side: &[f64]| side.iter().copied().filter(|rho| !rho.is_nan()).reduce(f64::max);
        let (early, late) = self.rho.split_at(self.horizons.partition_point(|&horizon| horizon <= edge));
        let (early, late) = (highest(early)?, highest(late)?);
        // Fisher's transform, so that a gain counts for more as ρ nears 1. It is infinite at 1.
        Some(if early == late { 0.0 } else { late.atanh() - early.atanh() })
    }
}
