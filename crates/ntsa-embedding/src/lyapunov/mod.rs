//! The largest Lyapunov exponent, from how fast neighbouring states part.

mod curves;
mod fit;

use curves::Pairs;
pub use fit::LyapunovExponent;
use ntsa_neighbors::Progress;

use crate::{
    Error, FnnOptions, MAX_DIM, Samples, Sampling, Series, false_nearest_neighbours,
    limits::{POSITIVE, check_count, check_real},
};

/// A shorter flow has no neighbours so near that their first, faster parting ends before the curve bends.
const FEWEST_LAGS: usize = 300;

/// Settings of [`lyapunov_exponent`].
#[derive(Debug, Clone)]
pub struct LyapunovOptions {
    /// The embedding dimension; by default where false neighbours [level off](crate::FalseNeighbours::levels_off).
    pub dim: Option<usize>,
    /// The lag; by default that of [`optimal_lag`](crate::optimal_lag).
    pub lag: Option<usize>,
    /// The Theiler window; by default that of [`theiler_window`](crate::theiler_window).
    pub theiler: Option<usize>,
    /// How many samples to follow neighbours for; by default until they have stopped parting.
    pub max_steps: Option<usize>,
    /// The time between samples, if it is known.
    pub dt: Option<f64>,
    /// The states whose neighbours are followed; 5,000 by default.
    pub queries: Sampling,
    /// Seeds the choice of queries.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for LyapunovOptions {
    fn default() -> Self {
        Self {
            dim: None,
            lag: None,
            theiler: None,
            max_steps: None,
            dt: None,
            queries: Sampling::AtMost(5000),
            seed: 0,
            progress: Progress::default(),
        }
    }
}

/// The result of [`lyapunov_exponent`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Lyapunov {
    /// The exponent, if neighbours part exponentially for long enough.
    pub exponent: Option<LyapunovExponent>,
    /// The numbers of samples after which distances were measured, evenly spaced from 0.
    pub steps: Vec<usize>,
    /// The mean logarithm of the distance to the nearest neighbour, in standard deviations.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub rosenstein: Vec<f64>,
    /// The mean logarithm of the mean distance to the four nearest neighbours.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub kantz: Vec<f64>,
    /// The embedding dimension that was used.
    pub dim: usize,
    /// The lag that was used.
    pub lag: usize,
    /// The Theiler window that was used.
    pub theiler: usize,
}

/// The rate at which nearby states part, which is positive for chaos (Rosenstein, Collins and De Luca 1993;
/// Kantz 1994).
///
/// Each query is paired with its nearest distinct state outside the Theiler window, and both are followed in
/// time. The exponent is the slope of their mean log distance, where that is straight: after the pairs have
/// turned to the direction of fastest growth, and before they are as far apart as any two states.
///
/// Noise jumps apart at once and cycles never part, so neither has an exponent. Measurement noise shortens
/// the straight stretch and lowers its slope.
///
/// ```
/// use ntsa_embedding::{LyapunovOptions, lyapunov_exponent};
/// use ntsa_systems::{Noise, System};
///
/// let exponent = |x: &[f64]| lyapunov_exponent(x, &LyapunovOptions::default()).map(|found| found.exponent);
/// assert!(exponent(&System::Henon.series(5000)?)?.is_some_and(|found| (found.per_sample - 0.419).abs() < 0.02));
/// assert_eq!(exponent(&Noise::RandomWalk.series(5000, 0)?)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lyapunov_exponent<'a>(
    series: impl Into<Series<'a>>,
    options: &LyapunovOptions,
) -> Result<Lyapunov, Error> {
    let LyapunovOptions { theiler, seed, ref progress, .. } = *options;
    let queries = options.queries.limit("queries")?;
    let dt = options.dt.map(|dt| check_real("dt", dt, f64::MIN_POSITIVE..=f64::MAX)).transpose()?;
    let max_steps = options.max_steps.map(|steps| check_count("max_steps", steps, POSITIVE)).transpose()?;
    let samples = &Samples::new(series)?;
    let lag = samples.lag_or_optimal(options.lag, progress)?;
    let dim = match options.dim {
        Some(dim) => check_count("dim", dim, 1..=MAX_DIM)?,
        None => {
            let search = FnnOptions {
                lag: Some(lag),
                theiler,
                seed,
                progress: progress.clone(),
                ..Default::default()
            };
            false_nearest_neighbours(samples.series(), &search)?.levels_off()
        }
    };
    let theiler = theiler.unwrap_or_else(|| samples.time_scale().theiler);
    let pairs = Pairs::new(samples, dim, lag, theiler, (queries, seed), progress)?;
    let steps = pairs.steps(max_steps, progress)?;
    let curves = pairs.curves(&steps, progress)?;
    let exponent = fit::find(&steps, &curves, dim, lag, dt)
        .filter(|_| lag == 1 || samples.independent_samples() / lag >= FEWEST_LAGS);
    Ok(Lyapunov { exponent, steps, rosenstein: curves.rosenstein, kantz: curves.kantz, dim, lag, theiler })
}
