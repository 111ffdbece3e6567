//! The forecaster that needs no settings: a blend of fitted models, weighed by how they did so far.
//!
//! Each file builds only on those before it: `record`, `stage`, `bands`, `backtest`, `blend`, `spread`, `plan`;
//! `along`, `ahead` and `seasonal`; `assemble`.

mod ahead;
mod along;
mod assemble;
mod backtest;
mod bands;
mod blend;
mod plan;
mod record;
mod seasonal;
mod spread;
mod stage;

use nalgebra::DMatrix;

use crate::{Data, Error, Forecast, ForecastOptions, Future, Skill};

/// Settings of [`auto_forecast`].
#[derive(Debug, Clone, Default)]
pub struct AutoOptions {
    /// The horizon, the ranges, the mask and the interval. `transform.deseason` is taken as a period that the
    /// series may have. A state, a window or a predictor cannot be given.
    pub forecast: ForecastOptions,
    /// The samples to forecast past the end of each group.
    pub steps: Option<usize>,
    /// Whether to give the local slopes of each forecast, which needs a horizon of 1.
    pub coefficients: bool,
    /// Whether a rougher model of a flow will do, which is several times quicker to fit.
    pub quick: bool,
    /// The variables' names, for the words that describe the models.
    pub names: Vec<String>,
}

/// The result of [`auto_forecast`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AutoForecast {
    /// The forecasts along the series. Their `variance` is that of the next sample, whatever the horizon.
    pub along: Forecast,
    /// Those past the end, if they were asked for.
    pub future: Option<Future>,
    /// The intervals of `along`. They need not be symmetric; its `margins` are half their widths.
    pub bounds: Option<Bounds>,
    /// The intervals of `future`.
    pub future_bounds: Option<Bounds>,
    /// What was chosen, and what it had to beat.
    pub choice: AutoChoice,
}

/// The ends of prediction intervals, in the shape of their forecasts; NaN with too few errors to go by.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The lower ends.
    pub low: DMatrix<f64>,
    /// The upper ends.
    pub high: DMatrix<f64>,
}

impl Bounds {
    /// Intervals that reach one margin to either side of each forecast. Both matrices have one shape.
    pub fn around(predicted: &DMatrix<f64>, margins: &DMatrix<f64>) -> Option<Self> {
        let is_alike = predicted.shape() == margins.shape();
        is_alike.then(|| Self { low: predicted - margins, high: predicted + margins })
    }

    fn margins(&self) -> DMatrix<f64> {
        (&self.high - &self.low) / 2.0
    }
}

/// The latest blend of an [`AutoForecast`], and the baselines on the rows of its skill.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct AutoChoice {
    /// The models that could be fitted, for each target in turn.
    pub models: Vec<Member>,
    /// The period of the first target's season, in samples, if it has one.
    pub season: Option<f64>,
    /// The scores of the mean so far at the same point of the season; without a season, of the plain mean so far.
    pub seasonal_mean: Skill,
    /// The scores of the linear model alone.
    pub linear: Skill,
}

/// One model of a blend.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Member {
    /// The position of the target that it forecasts.
    pub target: usize,
    /// `linear`, `state_map` or `flow`.
    pub kind: &'static str,
    /// What it chose, in words.
    pub description: String,
    /// Its share of the forecast at the farthest step that was asked for.
    pub weight: f64,
    /// Its absolute error in backtests up to that step, over the linear model's; none if it had no backtest.
    pub relative_error: Option<f64>,
}

/// Forecasts with no settings. Each target must be one of the variables, and the horizon positive.
///
/// The models of `ntsa-models` are fitted afresh whenever the record has grown by half, and blended by their errors
/// since the fit before. So no forecast, weight or interval has seen a sample after its origin, unless the
/// `library` puts one there. By default the origins are about the later half of the series.
///
/// ```
/// use ntsa_edm::{AutoOptions, auto_forecast};
///
/// let henon = ntsa_systems::System::Henon.series(503)?;
/// let made = auto_forecast(&henon[..500], &AutoOptions { steps: Some(3), ..Default::default() })?;
/// assert!(made.along.skill.rmse < 0.05 * made.choice.linear.rmse);
/// let future = made.future.unwrap().predicted;
/// assert!(future.iter().zip(&henon[500..]).all(|(made, seen)| (made - seen).abs() < 0.02));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn auto_forecast<'a>(data: impl Into<Data<'a>>, options: &AutoOptions) -> Result<AutoForecast, Error> {
    assemble::run(&data.into(), options)
}
