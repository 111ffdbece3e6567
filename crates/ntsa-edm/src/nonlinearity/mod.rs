//! Whether a series can be forecast better than noise with the same spectrum and values.

mod design;
mod excerpt;

use design::{Design, MAX_QUERIES};
use excerpt::Excerpt;
use ntsa_embedding::{Samples, Series, internal::check_count};
use ntsa_neighbors::Progress;
use rayon::prelude::*;

use crate::{Error, MAX_SURROGATES, SurrogateKind, surrogates::Surrogates};

/// Oversampled series are thinned until a lag is about this many samples.
const SAMPLES_PER_LAG: usize = 2;

/// Settings of [`nonlinearity_test`].
#[derive(Debug, Clone)]
pub struct NonlinearityOptions {
    /// The lag; by default that of [`optimal_lag`](ntsa_embedding::optimal_lag).
    pub lag: Option<usize>,
    /// The Theiler window; by default the automatic one. It is at least the span of a state and its target.
    pub theiler: Option<usize>,
    /// The hypothesis to test against; [`SurrogateKind::Iaaft`] by default.
    pub kind: SurrogateKind,
    /// The number of surrogates; 19 by default, with which the lowest p-value is 0.05.
    pub surrogates: usize,
    /// Seeds the surrogates.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for NonlinearityOptions {
    fn default() -> Self {
        Self {
            lag: None,
            theiler: None,
            kind: SurrogateKind::default(),
            surrogates: 19,
            seed: 0,
            progress: Progress::default(),
        }
    }
}

/// Forecast errors at one dimension and horizon, as a share of the error of forecasting the mean.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ErrorComparison {
    /// The embedding dimension.
    pub dim: usize,
    /// The horizon, in samples.
    pub horizon: usize,
    /// The data's error.
    pub error: f64,
    /// The mean of the surrogates' errors.
    pub surrogate_error: f64,
}

/// The result of [`nonlinearity_test`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Nonlinearity {
    /// The chance that noise of the surrogates' kind would stand out as far.
    pub p_value: f64,
    /// The data's error over the surrogates', where the data stand out most. Near 1 for linear noise.
    pub error_ratio: f64,
    /// Every comparison.
    pub comparisons: Vec<ErrorComparison>,
    /// The number of surrogates.
    pub surrogates: usize,
}

/// Tests whether simplex forecasts a series better than it forecasts its surrogates.
///
/// Values are first replaced by normal scores, so no monotone distortion changes the result. Leave-one-out
/// errors are measured at a few dimensions and horizons, and each series, real or surrogate, is judged by its
/// lowest error relative to the others. Long series are thinned and cut to 4,096 times.
///
/// A low p-value rules out linear noise; it does not prove determinism. A sine wave is linear, and passes.
///
/// ```
/// use ntsa_edm::nonlinearity_test;
/// use ntsa_systems::{Noise, System};
///
/// let chaos = nonlinearity_test(&System::Henon.series(500)?, &Default::default())?;
/// assert!(chaos.p_value == 0.05 && chaos.error_ratio < 0.2);
/// let noise = nonlinearity_test(&Noise::Pink.series(2000, 1)?, &Default::default())?;
/// assert!(noise.error_ratio > 0.9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn nonlinearity_test<'a>(
    series: impl Into<Series<'a>>,
    options: &NonlinearityOptions,
) -> Result<Nonlinearity, Error> {
    let count = check_count("the number of surrogates", options.surrogates, 1..=MAX_SURROGATES)?;
    let samples = Samples::new(series)?;
    let lag = samples.lag_or_optimal(options.lag, &options.progress)?;
    let theiler = options.theiler.unwrap_or_else(|| samples.time_scale().theiler);
    let (stride, kind) = match options.kind {
        // Thinning would fold the cycle.
        seasonal @ SurrogateKind::Seasonal(_) => (1, seasonal),
        kind => ((lag / SAMPLES_PER_LAG).clamp(1, samples.distinct_times().div_ceil(MAX_QUERIES)), kind),
    };
    let excerpt = Excerpt::new(samples.series(), stride);
    let series = excerpt.series()?;
    let design = Design::new(series, (lag + stride / 2) / stride, theiler.div_ceil(stride))?;
    let source = Surrogates::new(series, kind)?;

    options.progress.begin("surrogates", count + 1);
    let measure = |index: usize| {
        let errors = match index.checked_sub(1) {
            None => design.errors(series.values, &options.progress),
            Some(index) => {
                design.errors(&source.draw(options.seed, index, &options.progress)?, &options.progress)
            }
        };
        options.progress.advance(1)?;
        errors
    };
    let errors: Vec<Vec<f64>> =
        (0..count + 1).into_par_iter().with_max_len(1).map(measure).collect::<Result<_, _>>()?;
    let total = |cell: usize| errors.iter().map(|errors| errors[cell]).sum::<f64>();
    let totals: Vec<f64> = (0..errors[0].len()).map(total).collect();
    let lowest_ratio = |errors: &Vec<f64>| {
        let ratios = errors.iter().zip(&totals).map(|(error, total)| error * count as f64 / (total - error));
        ratios.reduce(f64::min).filter(|ratio| !ratio.is_nan()).unwrap_or(1.0)
    };
    let error_ratio = lowest_ratio(&errors[0]);
    let as_low = errors.iter().filter(|errors| lowest_ratio(errors) <= error_ratio).count();
    let compare = |((dim, horizon), (&error, total)): ((usize, usize), (&f64, &f64))| ErrorComparison {
        dim,
        horizon: horizon * stride,
        error,
        surrogate_error: (total - error) / count as f64,
    };
    let comparisons = design.cells().zip(errors[0].iter().zip(&totals)).map(compare).collect();
    Ok(Nonlinearity {
        p_value: as_low as f64 / errors.len() as f64,
        error_ratio,
        comparisons,
        surrogates: count,
    })
}
