//! Forecasts along a series: origins in, rows with their observations and scores out.

mod ahead;
mod backtest;
mod curves;
mod iterate;
mod method;
mod multiview;
mod setup;

use std::ops::Range;

pub use ahead::{Future, MAX_STEPS, Strategy, forecast_ahead};
pub use curves::{MAX_CURVE, SkillAt, skill_by_horizon, skill_by_theta};
pub use method::{Method, THETAS};
pub use multiview::{MAX_VIEWS, Multiview, MultiviewOptions, View, multiview};
use nalgebra::DMatrix;
use ntsa_embedding::Term;
use ntsa_neighbors::Progress;
use setup::Setup;

use crate::{Data, Error, Simplex, Skill, Transform};

/// Settings of [`forecast`].
#[derive(Debug, Clone)]
pub struct ForecastOptions {
    /// Coordinates of each variable in a state; by default chosen by skill within the library.
    pub dim: Option<usize>,
    /// The lag between them; by default chosen with `dim`.
    pub lag: Option<usize>,
    /// Any list of (variable, lag), in place of `dim` and `lag`.
    pub terms: Option<Vec<Term>>,
    /// How far ahead the target lies; 1 by default. It may be zero or negative.
    pub horizon: isize,
    /// The samples to learn from; all by default. A library state and its target lie inside one range.
    pub library: Option<Vec<Range<usize>>>,
    /// The origins to forecast from; all by default. Their states may reach back before a range.
    pub predict: Option<Vec<Range<usize>>>,
    /// Which origins may be library rows; all by default.
    pub mask: Option<Vec<bool>>,
    /// The Theiler window. By default 0 if no query is a library row; otherwise the automatic one, and at
    /// least `(dim - 1) * lag + |horizon|`.
    pub theiler: Option<usize>,
    /// What to take out of the series first.
    pub transform: Transform,
    /// Simplex by default.
    pub method: Method,
    /// The share of observations, such as 0.9, that prediction intervals should hold. By default there are none.
    pub interval: Option<f64>,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for ForecastOptions {
    fn default() -> Self {
        Self {
            dim: None,
            lag: None,
            terms: None,
            horizon: 1,
            library: None,
            predict: None,
            mask: None,
            theiler: None,
            transform: Transform::default(),
            method: Method::Simplex,
            interval: None,
            progress: Progress::default(),
        }
    }
}

/// The result of [`forecast`]. Matrices have a row for each origin and a column for each target.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The origins whose state is complete and whose target row, `horizon` later, exists.
    pub origins: Vec<usize>,
    /// The targets' values; NaN where missing.
    pub observed: DMatrix<f64>,
    /// The forecasts; NaN where a query had too few eligible rows.
    pub predicted: DMatrix<f64>,
    /// For simplex, the weighted variance of the neighbours' targets.
    pub variance: Option<DMatrix<f64>>,
    /// For S-map, one matrix for each target: the intercept, then the slope along each term. They relate the
    /// transformed series, in the series' own units.
    pub coefficients: Option<Vec<DMatrix<f64>>>,
    /// Half the width of each prediction interval, if one was asked for. It rests on the latest 1,000 errors
    /// known at the origin, beginning with leave-one-out errors of the library; NaN with too few.
    pub margins: Option<DMatrix<f64>>,
    /// The scores. Centred groups are scored without their means.
    pub skill: Skill,
    /// The scores, on the same rows, of the forecast that nothing changes. It needs a positive horizon.
    pub persistence: Option<Skill>,
    /// What was given or chosen.
    pub settings: Settings,
    /// The queries that had too few eligible rows.
    pub left_out: usize,
}

/// The settings that a forecast was made with.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Settings {
    /// Coordinates of each variable, or in all if terms were given.
    pub dim: usize,
    /// The lag; none if terms were given.
    pub lag: Option<usize>,
    /// The coordinates of a state.
    pub terms: Vec<Term>,
    /// The method, with its θ.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub method: Method,
    /// The horizon.
    pub horizon: isize,
    /// The Theiler window.
    pub theiler: usize,
    /// The complete states with a target in the library.
    pub library_rows: usize,
}

/// Forecasts a series from its own past, or one series from others.
///
/// With no ranges given, each origin is forecast from all rows outside its Theiler window. Whatever is chosen
/// or fitted uses library samples only, so a forecast from after the library never reads its own future.
///
/// ```
/// use ntsa_edm::{ForecastOptions, forecast};
///
/// let henon = ntsa_systems::System::Henon.series(2000)?;
/// let (library, predict) = (Some(vec![0..1500]), Some(vec![1500..2000]));
/// let result = forecast(&henon, &ForecastOptions { library, predict, ..ForecastOptions::default() })?;
/// assert_eq!((result.settings.dim, result.settings.lag), (2, Some(1)));
/// assert!(result.skill.rho > 0.999);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn forecast<'a>(data: impl Into<Data<'a>>, options: &ForecastOptions) -> Result<Forecast, Error> {
    run(&data.into(), options)
}

fn run(data: &Data, options: &ForecastOptions) -> Result<Forecast, Error> {
    let setup = Setup::new(data, options)?;
    let (problem, method) = (&setup.problem, setup.settled_method()?);
    let states = problem.states(&setup.terms)?;
    let (library, origins) = (setup.library(&states)?, setup.origins(&states)?);
    let theiler = setup.theiler(&library, &origins);
    let queries = setup.queries(&states, &origins, theiler);
    options.progress.begin("forecasts", origins.len());
    let (goals, variance, coefficients) = match method.smap() {
        None => {
            let made = Simplex.project(&library, &problem.goals, &queries)?;
            (made.predicted, Some(problem.restore_variance(made.variance)), None)
        }
        Some(smap) => {
            let made = smap.fit(&library, &problem.goals, &queries)?;
            (made.predicted, None, Some(problem.restore_coefficients(&setup.terms, made.coefficients)))
        }
    };
    let predicted = problem.restore(&origins, goals);
    let mut made =
        Forecast { variance, coefficients, ..setup.scored(&library, origins, predicted, method, theiler)? };
    if let Some(level) = options.interval {
        made.margins = Some(backtest::margins(setup.library_errors(method, &library)?, &made, level));
    }
    Ok(made)
}

/// [`forecast`] and [`forecast_ahead`] with one choice of the dimension, the lag and θ, so that the skill of the
/// first speaks for the second.
pub fn forecast_with_future<'a>(
    data: impl Into<Data<'a>>,
    steps: usize,
    strategy: Strategy,
    options: &ForecastOptions,
) -> Result<(Forecast, Future), Error> {
    let data = data.into();
    let settled = options.settled(data.clone())?;
    Ok((forecast(data.clone(), &settled)?, forecast_ahead(data, steps, strategy, &settled)?))
}

impl ForecastOptions {
    /// The same options with the dimension, the lag and θ filled in as [`forecast`] would choose them, so
    /// that several calls can share one choice.
    pub fn settled<'a>(&self, data: impl Into<Data<'a>>) -> Result<Self, Error> {
        Setup::new(&data.into(), self)?.settled()
    }
}
