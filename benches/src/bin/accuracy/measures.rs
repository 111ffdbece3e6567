//! What counts as right, for each thing that `analyze` says.

use ntsa_systems::family::Nature;

use crate::trial::Trial;

const EXPONENT: &str = "/lyapunov/exponent/per_sample";
const D2: &str = "/correlation_dimension/value";

/// One answer, and how it is judged.
pub struct Measure {
    pub title: &'static str,
    /// Whether a series has a truth to compare with.
    pub applies: fn(&Trial) -> bool,
    pub checks: &'static [Check],
}

/// A column's heading, and whether an answer passes; nothing if there was no answer.
pub type Check = (&'static str, fn(&Trial) -> Option<bool>);

pub const MEASURES: [Measure; 12] = [
    Measure {
        title: "Dynamics",
        applies: |_| true,
        checks: &[
            ("Right", |trial| Some(trial.dynamics()? == trial.truth.nature)),
            ("Right on whether it is chaos", |trial| Some(is_called_chaotic(trial)? == trial.is_chaotic())),
        ],
    },
    Measure {
        title: "Chaotic series",
        applies: Trial::is_chaotic,
        checks: &[("Called chaotic", is_called_chaotic)],
    },
    Measure {
        title: "Series that are not chaotic",
        applies: |trial| !trial.is_chaotic(),
        checks: &[("Called chaotic", is_called_chaotic)],
    },
    Measure {
        title: "Structure, of deterministic and stochastic series",
        applies: |trial| !matches!(trial.truth.nature, Nature::NoisyCycle | Nature::Changing),
        checks: &[("Right", |trial| {
            Some(trial.is_called_low_dimensional()? == (trial.truth.nature != Nature::Stochastic))
        })],
    },
    Measure {
        title: "Period, of periodic series and noisy cycles",
        applies: |trial| trial.truth.period.is_some(),
        checks: &[("Within 5%", |trial| is_within(0.05, trial.number("/period"), trial.truth.period))],
    },
    Measure {
        title: "Largest Lyapunov exponent, of chaotic series",
        applies: |trial| trial.is_chaotic() && true_exponent(trial).is_some(),
        checks: &[
            ("Within 10%", |trial| is_within(0.1, trial.number(EXPONENT), true_exponent(trial))),
            ("Within 25%", |trial| is_within(0.25, trial.number(EXPONENT), true_exponent(trial))),
            ("In its 90% interval", |trial| {
                interval_holds(trial, "/lyapunov/exponent", true_exponent(trial))
            }),
        ],
    },
    Measure {
        title: "Largest Lyapunov exponent, of series that are not chaotic",
        applies: |trial| !trial.is_chaotic(),
        checks: &[("Interval wrongly above zero", |trial| {
            Some(trial.number("/lyapunov/exponent/low")? > 0.0)
        })],
    },
    Measure {
        title: "Embedding dimension, against the true Kaplan–Yorke dimension D",
        applies: |trial| trial.true_dimension().is_some(),
        checks: &[
            ("Right", |trial| Some(!has_too_few_dimensions(trial)? && !has_too_many_dimensions(trial)?)),
            ("Too few: D or less", has_too_few_dimensions),
            ("Too many: above 2D + 1, rounded", has_too_many_dimensions),
        ],
    },
    Measure {
        title: "Kaplan–Yorke dimension, of chaotic series",
        applies: |trial| trial.is_chaotic() && trial.true_dimension().is_some(),
        checks: &[("Within 0.2", |trial| is_near_dimension(0.2, trial, "/lyapunov/kaplan_yorke"))],
    },
    Measure {
        title: "D2, of cycles and tori",
        applies: |trial| !trial.is_chaotic() && trial.true_dimension().is_some(),
        checks: &[
            ("Within 0.2", |trial| is_near_dimension(0.2, trial, D2)),
            ("In its 90% interval", |trial| {
                interval_holds(trial, "/correlation_dimension", trial.true_dimension())
            }),
        ],
    },
    Measure {
        title: "D2, of chaotic series, against the Kaplan–Yorke dimension that bounds it",
        applies: |trial| trial.is_chaotic() && trial.true_dimension().is_some(),
        checks: &[
            ("Within 0.3", |trial| is_near_dimension(0.3, trial, D2)),
            ("Above it by more than 0.2", |trial| Some(trial.number(D2)? > trial.true_dimension()? + 0.2)),
        ],
    },
    Measure {
        title: "Place of an abrupt change",
        applies: |trial| trial.truth.change.is_some(),
        checks: &[("Within 5% of the length", |trial| {
            let miss = trial.number("/change/sample")? - trial.truth.change? as f64;
            Some(miss.abs() <= 0.05 * trial.samples() as f64)
        })],
    },
];

fn is_called_chaotic(trial: &Trial) -> Option<bool> {
    Some(trial.dynamics()? == Nature::Chaotic)
}

fn true_exponent(trial: &Trial) -> Option<f64> {
    trial.truth.exponents.first().copied()
}

fn is_within(share: f64, found: Option<f64>, truth: Option<f64>) -> Option<bool> {
    Some((found? / truth? - 1.0).abs() <= share)
}

fn is_near_dimension(distance: f64, trial: &Trial, path: &str) -> Option<bool> {
    Some((trial.number(path)? - trial.true_dimension()?).abs() <= distance)
}

fn interval_holds(trial: &Trial, path: &str, truth: Option<f64>) -> Option<bool> {
    let (low, high) = (trial.number(&format!("{path}/low"))?, trial.number(&format!("{path}/high"))?);
    Some((low..=high).contains(&truth?))
}

fn has_too_few_dimensions(trial: &Trial) -> Option<bool> {
    Some(trial.number("/dimension")? <= trial.true_dimension()?)
}

fn has_too_many_dimensions(trial: &Trial) -> Option<bool> {
    Some(trial.number("/dimension")? > (2.0 * trial.true_dimension()? + 1.0).round())
}
