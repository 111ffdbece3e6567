//! The series' time scales: how fast it forgets, and the lag and Theiler window that follow.

mod ami;
mod autocorrelation;
mod first_minimum;
mod robust;
mod roughness;
mod time_scale;

pub use ami::{Ami, AmiOptions, average_mutual_information};
pub use autocorrelation::autocorrelation;
use ntsa_neighbors::Progress;
pub use time_scale::{TimeScale, theiler_window, time_scale};

use crate::{
    Error, Samples, Series,
    limits::{POSITIVE, check_count},
};

/// How [`optimal_lag`] decides.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LagRule {
    /// The first real minimum of AMI, checked against the autocorrelation time; 1 for maps. It widens its
    /// own search for oversampled data, and within a given `max_lag` it may find none.
    #[default]
    Robust,
    /// The rule of the Python package `ntsa`. It always returns a lag, but takes jitter for a minimum.
    FirstMinimum,
}

/// The evidence that settled a lag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LagCriterion {
    /// The first minimum of AMI.
    AmiMinimum,
    /// The lowest AMI in the range, which has no minimum inside it.
    LowestAmi,
    /// The first zero of the autocorrelation, as AMI hardly falls.
    AutocorrelationZero,
    /// The autocorrelation time, as AMI has no minimum near it, or one with more false neighbours.
    AutocorrelationTime,
    /// Successive samples are already nearly uncorrelated.
    Uncorrelated,
    /// The series moves in large deterministic steps, as a map does, and longer lags add false neighbours.
    MapLike,
}

impl std::fmt::Display for LagCriterion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::AmiMinimum => "first minimum of the mutual information",
            Self::LowestAmi => "lowest mutual information in the range",
            Self::AutocorrelationZero => "first zero of the autocorrelation",
            Self::AutocorrelationTime => "autocorrelation time; the mutual information has no better minimum",
            Self::Uncorrelated => "successive samples are nearly uncorrelated",
            Self::MapLike => "it steps like a map, and longer lags add false neighbours",
        })
    }
}

/// Settings of [`optimal_lag`].
#[derive(Debug, Clone)]
pub struct LagOptions {
    /// The rule.
    pub rule: LagRule,
    /// The longest lag to consider. By default a tenth of the series, at most 500, for
    /// [`LagRule::FirstMinimum`], and as far as needed for [`LagRule::Robust`].
    pub max_lag: Option<usize>,
    /// Histogram bins for AMI; 64 by default.
    pub bins: usize,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for LagOptions {
    fn default() -> Self {
        Self {
            rule: LagRule::default(),
            max_lag: None,
            bins: ami::DEFAULT_BINS,
            progress: Progress::default(),
        }
    }
}

/// The result of [`optimal_lag`], with the curves behind it.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Lag {
    /// The lag, if one was found.
    pub lag: Option<usize>,
    /// What settled it.
    pub criterion: Option<LagCriterion>,
    /// The lag of the lowest AMI. It is no finding.
    pub fallback: usize,
    /// The lags at which the curves were measured, ascending; long ranges are thinned.
    pub lags: Vec<usize>,
    /// AMI at each of `lags`, in nats.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub ami: Vec<f64>,
    /// The autocorrelation at each of `lags`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub autocorrelation: Vec<f64>,
}

impl Lag {
    /// The lag to carry on with: the one that was found, or else 1.
    pub fn working_lag(&self) -> usize {
        self.lag.unwrap_or(1)
    }

    fn new(
        found: Option<(usize, LagCriterion)>,
        lags: Vec<usize>,
        ami: Vec<f64>,
        autocorrelation: &[f64],
    ) -> Self {
        Self {
            lag: found.map(|(lag, _)| lag),
            criterion: found.map(|(_, criterion)| criterion),
            fallback: lowest(&ami).map_or(1, |at| lags[at]),
            autocorrelation: lags.iter().map(|&lag| autocorrelation[lag]).collect(),
            lags,
            ami,
        }
    }
}

/// The lag at which to reconstruct a series: long enough that each coordinate says something new, and short
/// enough that they still belong to one state (Fraser and Swinney 1986).
///
/// ```
/// use ntsa_embedding::{LagOptions, optimal_lag};
/// use ntsa_systems::System;
///
/// let options = LagOptions::default();
/// assert_eq!(optimal_lag(&System::Henon.series(5000)?, &options)?.lag, Some(1));
/// assert!(matches!(optimal_lag(&System::Lorenz.series(5000)?, &options)?.lag, Some(7..=10)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn optimal_lag<'a>(series: impl Into<Series<'a>>, options: &LagOptions) -> Result<Lag, Error> {
    let samples = Samples::new(series)?;
    match options.rule {
        LagRule::Robust => robust::choose(&samples, options),
        LagRule::FirstMinimum => first_minimum::choose(&samples, options),
    }
}

impl Samples<'_> {
    /// The given lag, checked, or else the [working lag](Lag::working_lag) of [`optimal_lag`].
    pub fn lag_or_optimal(&self, given: Option<usize>, progress: &Progress) -> Result<usize, Error> {
        if let Some(lag) = given {
            return check_count("lag", lag, POSITIVE);
        }
        let found =
            robust::choose(self, &LagOptions { progress: progress.nested(), ..LagOptions::default() })?;
        Ok(found.working_lag())
    }

    /// The given longest lag, or the default one, checked against the length.
    fn max_lag(&self, given: Option<usize>, purpose: &'static str) -> Result<usize, Error> {
        let len = self.series().longest_group();
        let default = (self.duration() / 10).min(len / 2).clamp(1, 500);
        let max_lag = check_count("max_lag", given.unwrap_or(default), POSITIVE)?;
        if max_lag >= len { Err(Error::TooShort { purpose, len, needed: max_lag + 1 }) } else { Ok(max_lag) }
    }
}

/// The position of the first lowest value that is not NaN.
pub(crate) fn lowest(values: &[f64]) -> Option<usize> {
    (0..values.len()).filter(|&at| !values[at].is_nan()).min_by(|&a, &b| values[a].total_cmp(&values[b]))
}
