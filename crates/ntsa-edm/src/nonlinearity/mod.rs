//! Whether a series can be forecast better than noise with the same spectrum and values.

mod cycles;
mod design;
mod excerpt;
mod nulls;

use cycles::{Cycles, SAMPLES_PER_CYCLE, strong_period};
use design::{Design, MAX_QUERIES};
use excerpt::{Excerpt, normal_scores};
use ntsa_embedding::{Samples, Series, internal::check_count};
use ntsa_neighbors::Progress;
pub use nulls::suited_nonlinearity_test;
use rayon::prelude::*;

use crate::{Error, MAX_SURROGATES, SurrogateKind, surrogates::Surrogates};

/// Oversampled series are thinned until a lag is about this many samples.
const SAMPLES_PER_LAG: usize = 2;
/// The length of a cycle, where there is no strong one to measure.
const LAGS_PER_CYCLE: usize = 4;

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
///
/// Against pseudo-periodic surrogates they are errors in the next cycle's height, as a share of a linear forecast's.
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
    /// Whether the data beat every surrogate. The p-value is then the lowest that so many can give, and only an
    /// upper bound.
    pub p_at_floor: bool,
    /// The data's error over the surrogates', where the data stand out most. Near 1 for linear noise.
    pub error_ratio: f64,
    /// Every comparison.
    pub comparisons: Vec<ErrorComparison>,
    /// The number of surrogates.
    pub surrogates: usize,
}

/// Tests whether simplex forecasts a series better than it forecasts its surrogates.
///
/// Values are first replaced by normal scores, so no monotone distortion changes the result; only seasonal
/// surrogates are made first and scored afterwards. Leave-one-out
/// errors are measured at a few dimensions and horizons, and each series, real or surrogate, is judged by its
/// lowest error relative to the others. Long series are thinned and cut to 4,096 times.
///
/// Against [pseudo-periodic](SurrogateKind::PseudoPeriodic) surrogates, what is forecast is each cycle's height from
/// those before it.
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
    let kind = options.kind;
    let period = match kind {
        SurrogateKind::PseudoPeriodic => Some(strong_period(&samples)?.unwrap_or(LAGS_PER_CYCLE * lag)),
        _ => None,
    };
    let stride = match (kind, period) {
        // Thinning would fold the cycle.
        (SurrogateKind::Seasonal(_), _) => 1,
        (_, Some(period)) => (period / SAMPLES_PER_CYCLE).max(1),
        _ => (lag / SAMPLES_PER_LAG).clamp(1, samples.distinct_times().div_ceil(MAX_QUERIES)),
    };
    let thinned = |samples: usize| ((samples + stride / 2) / stride).max(1);
    let excerpt = Excerpt::new(samples.series(), stride);
    let series = excerpt.series()?;
    let lag = thinned(lag);
    let design = match period {
        Some(period) => Forecasts::OfCycles(Cycles::new(series, thinned(period))?),
        None => Forecasts::OfSamples(Design::new(series, lag, theiler.div_ceil(stride))?),
    };
    // Scores would skew the noise one way in summer and the other in winter, which surrogates of the scores lack.
    let is_scored_later = matches!(kind, SurrogateKind::Seasonal(_));
    let original = if is_scored_later { Series { values: excerpt.values(), ..series } } else { series };
    let source = Surrogates::new(original, kind, Some(lag), &options.progress)?;
    let draw = |index: usize| {
        let drawn = source.draw(options.seed, index, &options.progress)?;
        Ok::<_, Error>(if is_scored_later { normal_scores(&drawn) } else { drawn })
    };

    options.progress.begin("surrogates", count + 1);
    let measure = |index: usize| {
        let errors = match index.checked_sub(1) {
            None => design.errors(series.values, &options.progress),
            Some(index) => design.errors(&draw(index)?, &options.progress),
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
    let comparisons = design.cells().into_iter().zip(errors[0].iter().zip(&totals)).map(compare).collect();
    Ok(Nonlinearity {
        p_value: as_low as f64 / errors.len() as f64,
        p_at_floor: as_low == 1,
        error_ratio,
        comparisons,
        surrogates: count,
    })
}

/// What is forecast, of the data and of each surrogate alike.
enum Forecasts<'a> {
    OfSamples(Design<'a>),
    OfCycles(Cycles<'a>),
}

impl Forecasts<'_> {
    /// The dimension and horizon of each error.
    fn cells(&self) -> Vec<(usize, usize)> {
        match self {
            Self::OfSamples(design) => design.cells().collect(),
            Self::OfCycles(cycles) => cycles.cells().collect(),
        }
    }

    fn errors(&self, values: &[f64], progress: &Progress) -> Result<Vec<f64>, Error> {
        match self {
            Self::OfSamples(design) => design.errors(values, progress),
            Self::OfCycles(cycles) => cycles.errors(values, progress),
        }
    }
}
