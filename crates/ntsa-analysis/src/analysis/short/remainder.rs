//! What a fixed cycle leaves. Measurement noise leaves no order. Chaos that hops between narrow bands looks
//! like a cycle too, but there each departure from the cycle is a multiple of the one before.

use ntsa_embedding::DMatrix;

use super::{
    cycle::Cycle,
    regression::Regression,
    statistics::{correlation, log_ratio, pairs, size},
    view::complete_times,
};

/// The order in the departures from a fixed cycle.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct CycleRemainder {
    /// The best whole period, which is 1 if the mean is best.
    pub whole_period: usize,
    /// The held-out error of that pattern, as a share of the data's spread.
    pub whole_error: f64,
    /// How strongly each departure from that pattern follows from the one before, by a factor that depends on
    /// the phase: a chi-squared statistic, in standard deviations above chance.
    pub carry_over: f64,
    /// The correlation of those departures one period apart, which is negative where a period has doubled.
    pub return_correlation: f64,
    /// The correlation of successive departures from the best cycle of any kind.
    pub correlation: f64,
    /// The log of the factor by which those shrink when each is forecast as a multiple of the one before, where
    /// the multiple varies smoothly around the cycle.
    pub forecast_gain: f64,
}

impl CycleRemainder {
    pub(super) fn of(cycle: &Cycle, values: &[f64]) -> Self {
        let period = cycle.whole_period;
        Self {
            whole_period: period,
            whole_error: size(&cycle.whole_held_out),
            carry_over: carry_over(&cycle.whole_held_out, period),
            return_correlation: correlation(pairs(&cycle.whole_held_out, period)),
            correlation: correlation(pairs(&cycle.held_out, 1)),
            forecast_gain: forecast_gain(&cycle.held_out, values),
        }
    }
}

fn carry_over(departures: &[f64], period: usize) -> f64 {
    let excess = |phase: usize| {
        let steps = pairs(departures, 1).skip(phase).step_by(period).filter(|(a, b)| !(a + b).is_nan());
        let freedom = steps.clone().count() as f64 - 1.0;
        if freedom > 0.0 { freedom * correlation(steps).powi(2) - 1.0 } else { 0.0 }
    };
    (0..period).map(excess).sum::<f64>() / (2.0 * period as f64).sqrt()
}

fn forecast_gain(departures: &[f64], values: &[f64]) -> f64 {
    let times = complete_times(departures, 1);
    let factors = |time: usize| {
        let [from, to] = [time - 1, time].map(|time| values[time] - departures[time]);
        [1.0, from, to, from * from].map(|factor| factor * departures[time - 1])
    };
    let design = DMatrix::from_fn(times.len(), 4, |row, at| factors(times[row])[at]);
    Regression::fit(&design, departures, &times).map_or(0.0, |fit| log_ratio(departures, &fit.held_out))
}
