//! Forecasts along a series: origins in, rows with their observations and scores out.

use super::{backtest::Backtest, options::ForecastOptions, result::Forecast, setup::Setup};
use crate::{Data, Error, Predictor, Queries};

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
    let problem = &setup.problem;
    let states = problem.states(&setup.terms)?;
    let (library, origins) = (setup.library(&states)?, setup.origins(&states)?);
    let queries = setup.rules().queries(&states, &origins, setup.window(&library, &origins));
    let queries = Queries { progress: options.progress.clone(), ..queries };
    options.progress.begin("forecasts", origins.len());
    let prediction = setup.predictor().predict_in_detail(&library, &problem.goals, &queries)?;

    let mut made = setup.scored(&library, &queries, problem.restore(&origins, prediction.predicted))?;
    made.variance = prediction.variance.map(|variance| problem.restore_variance(variance));
    made.coefficients = prediction.coefficients.map(|each| problem.restore_coefficients(&setup.terms, each));
    if let Some(level) = options.interval {
        made.margins = Some(Backtest::of_library(&setup, &library)?.margins_along(&setup, &made, level));
    }
    Ok(made)
}
