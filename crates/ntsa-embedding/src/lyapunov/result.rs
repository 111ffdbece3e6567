//! What is found about how nearby states part.

/// What an exponent rests on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ExponentBasis {
    /// The slope of a straight stretch of Rosenstein's curve.
    #[default]
    Curve,
    /// The slope over the steps that were asked for, straight or not.
    GivenSteps,
    /// The Jacobians of fitted models. The curve has no straight stretch, or one with another slope.
    Model,
    /// The Jacobians of fitted models, with which the curve agrees.
    ModelAndCurve,
}

/// The rate at which neighbours part, in nats.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LyapunovExponent {
    /// The rate for each sample.
    pub per_sample: f64,
    /// The same for each unit of time, if the time between samples was given.
    pub per_time: Option<f64>,
    /// The lower end of a 90% interval, for each sample.
    #[cfg_attr(feature = "serde", serde(default = "unknown", deserialize_with = "crate::json::null_as_nan"))]
    pub low: f64,
    /// Its upper end.
    #[cfg_attr(feature = "serde", serde(default = "unknown", deserialize_with = "crate::json::null_as_nan"))]
    pub high: f64,
    /// What the rate and its interval rest on.
    #[cfg_attr(feature = "serde", serde(default))]
    pub basis: ExponentBasis,
    /// The slope of Rosenstein's curve over [`step_range`](Self::step_range), for each sample.
    #[cfg_attr(feature = "serde", serde(default = "unknown", deserialize_with = "crate::json::null_as_nan"))]
    pub rosenstein_per_sample: f64,
    /// The slope of Kantz's curve over the same steps. It should be about the same.
    pub kantz_per_sample: f64,
    /// The first and last step of the curves' fit. Without a straight stretch, it covers most of their rise.
    pub step_range: [usize; 2],
}

/// For a number that an older result does not have.
#[cfg(feature = "serde")]
fn unknown() -> f64 {
    f64::NAN
}

/// How fast a small disturbance grows at different times: a finite-time Lyapunov exponent.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LocalStability {
    /// The samples over which each rate is taken.
    pub window: usize,
    /// For each rate, the number of samples in the series before the middle of its window. They ascend.
    pub offsets: Vec<usize>,
    /// The rates, in nats for each sample. Disturbances grow where they are positive.
    pub rates: Vec<f64>,
}

/// The result of [`lyapunov_exponent`](crate::lyapunov_exponent).
///
/// The spectrum, the Kaplan-Yorke dimension and the local stability need a fitted model. They are empty here, and
/// filled in by the `lyapunov` and `analyze` jobs of `ntsa-analysis`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Lyapunov {
    /// The exponent, if neighbours part exponentially for long enough.
    pub exponent: Option<LyapunovExponent>,
    /// The leading exponents for each sample, largest first, up to the one that makes their sum negative.
    #[cfg_attr(feature = "serde", serde(default))]
    pub spectrum: Vec<f64>,
    /// The attractor's dimension according to the spectrum.
    #[cfg_attr(feature = "serde", serde(default))]
    pub kaplan_yorke: Option<f64>,
    /// The rate of parting through time.
    #[cfg_attr(feature = "serde", serde(default))]
    pub local: Option<LocalStability>,
    /// The numbers of samples after which distances were measured: each from 0 on, unless there would be more than
    /// [`max_points`](crate::LyapunovOptions::max_points).
    pub steps: Vec<usize>,
    /// The mean logarithm of the distance to the nearest neighbour, in standard deviations.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub rosenstein: Vec<f64>,
    /// The mean logarithm of the mean distance to the four nearest neighbours.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub kantz: Vec<f64>,
    /// The embedding dimension that was used; with several columns, that of each.
    pub dim: usize,
    /// The lag that was used.
    pub lag: usize,
    /// The Theiler window that was used.
    pub theiler: usize,
}
