use std::ops::Range;

use ntsa_edm::{
    Data, Error, Forecast, ForecastOptions, Method, MultiviewOptions, OnlineForecaster, OnlineOptions,
    Strategy, THETAS,
};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, ndarray::Array2};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    input::{Columns, Options},
    output::{Fields, fields, indices, matrix},
    run::{invalid, run},
};

fn prepare<'a>(
    x: &'a Columns,
    targets: &'a Columns,
    options: &Options,
) -> PyResult<(Data<'a>, ForecastOptions)> {
    let ranges = |name| -> PyResult<Option<Vec<Range<usize>>>> {
        Ok(options
            .get::<Vec<[usize; 2]>>(name)?
            .map(|ranges| ranges.into_iter().map(|[start, stop]| start..stop).collect()))
    };
    let theta = options.get("theta")?;
    let is_smap =
        options.choice("method", &[("auto", theta.is_some()), ("simplex", false), ("smap", true)])?;
    if theta.is_some() && !is_smap {
        return Err(invalid("theta belongs to method='smap'"));
    }
    let given = ForecastOptions {
        dim: options.get("dim")?,
        lag: options.get("lag")?,
        terms: options.terms()?,
        horizon: options.or("horizon", 1)?,
        library: ranges("library")?,
        predict: ranges("predict")?,
        mask: options.get("mask")?,
        theiler: options.get("theiler")?,
        transform: options.transform()?,
        method: if is_smap { Method::Smap { theta } } else { Method::Simplex },
        interval: options.get("interval")?,
        ..ForecastOptions::default()
    };
    Ok((Data::new(x.all()?).with_targets(targets.all()?), given))
}

/// Adds the forecasts and the ends of their intervals.
fn set_forecasts(
    result: &Bound<PyDict>,
    predicted: ntsa_edm::DMatrix<f64>,
    margins: Option<ntsa_edm::DMatrix<f64>>,
) -> PyResult<()> {
    for (name, side) in [("low", -1.0), ("high", 1.0)] {
        result.set_item(
            name,
            margins.as_ref().map(|margins| matrix(result.py(), &predicted + margins * side)).transpose()?,
        )?;
    }
    result.set_item("predicted", matrix(result.py(), predicted)?)
}

fn forecast_fields(py: Python<'_>, made: Forecast) -> Fields<'_> {
    let result = fields(py, &made.settings)?;
    result.update(fields(py, &made.skill)?.as_mapping())?;
    result.set_item("persistence", made.persistence.map(|skill| fields(py, &skill)).transpose()?)?;
    result.set_item("left_out", made.left_out)?;
    result.set_item("origins", indices(py, made.origins))?;
    result.set_item("observed", matrix(py, made.observed)?)?;
    result.set_item("variance", made.variance.map(|variance| matrix(py, variance)).transpose()?)?;
    let each = made
        .coefficients
        .map(|each| each.into_iter().map(|own| matrix(py, own)).collect::<PyResult<Vec<_>>>());
    result.set_item("coefficients", each.transpose()?)?;
    set_forecasts(&result, made.predicted, made.margins).map(|()| result)
}

#[pyfunction]
pub fn forecast<'py>(x: Columns<'py>, targets: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let ((data, given), py) = (prepare(&x, &targets, &options)?, options.py());
    let steps: usize = options.or("steps", 0)?;
    let strategy = if options.or("iterate", false)? { Strategy::Iterated } else { Strategy::Direct };
    let cost = data
        .variables
        .iter()
        .chain(&data.targets)
        .map(|series| series.len())
        .sum::<usize>()
        .saturating_mul(steps.saturating_add(1));
    let (made, future) = run(py, cost, |progress| {
        let given = ForecastOptions { progress, ..given };
        if steps == 0 {
            return Ok((ntsa_edm::forecast(data, &given)?, None));
        }
        let given = given.settled(data.clone())?;
        Ok::<_, Error>((
            ntsa_edm::forecast(data.clone(), &given)?,
            Some(ntsa_edm::forecast_ahead(data, steps, strategy, &given)?),
        ))
    })?;
    let result = forecast_fields(py, made)?;
    if let Some(future) = future {
        let ahead = PyDict::new(py);
        ahead.set_item("origins", indices(py, future.origins))?;
        ahead.set_item("horizons", indices(py, future.horizons))?;
        set_forecasts(&ahead, future.predicted, future.margins)?;
        result.set_item("future", ahead)?;
    }
    Ok(result)
}

#[pyfunction]
pub fn multiview<'py>(x: Columns<'py>, targets: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let ((data, forecast), py, default) =
        (prepare(&x, &targets, &options)?, options.py(), MultiviewOptions::default());
    let (lags, best, tried, seed) = (
        options.get("lags")?,
        options.get("views")?,
        options.or("tried", default.tried)?,
        options.or("seed", 0)?,
    );
    let made = run(py, usize::MAX, |progress| {
        ntsa_edm::multiview(
            data,
            &MultiviewOptions { forecast: ForecastOptions { progress, ..forecast }, lags, best, tried, seed },
        )
    })?;
    let result = forecast_fields(py, made.forecast)?;
    result
        .set_item("views", made.views.iter().map(|view| fields(py, view)).collect::<PyResult<Vec<_>>>()?)?;
    Ok(result)
}

/// Against the horizons if there are any, and otherwise against θ.
#[pyfunction]
pub fn skill_curve<'py>(
    x: Columns<'py>,
    targets: Columns<'py>,
    options: Options<'py>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let (data, given) = prepare(&x, &targets, &options)?;
    let (horizons, thetas) = (options.get::<Vec<isize>>("horizons")?, options.or("thetas", THETAS.to_vec())?);
    let points = run(options.py(), usize::MAX, |progress| match horizons {
        Some(horizons) => ntsa_edm::skill_by_horizon(data, &horizons, &ForecastOptions { progress, ..given }),
        None => ntsa_edm::skill_by_theta(data, &thetas, &ForecastOptions { progress, ..given }),
    })?;
    points.iter().map(|point| fields(options.py(), point)).collect()
}

/// The origin, the target, the forecast and the ends of its interval.
type Pushed = (usize, usize, f64, f64, f64);

#[pyclass(module = "ntsa_rs._core")]
pub struct Online(OnlineForecaster);

#[pymethods]
impl Online {
    #[new]
    fn new(options: Options) -> PyResult<Self> {
        let (horizon, window, theiler, interval) = (
            options.need("horizon")?,
            options.get("window")?,
            options.need("theiler")?,
            options.need("interval")?,
        );
        let given = OnlineOptions {
            dim: options.need("dim")?,
            lag: options.need("lag")?,
            horizon,
            window,
            theiler,
            interval,
        };
        OnlineForecaster::new(given).map(Self).map_err(invalid)
    }

    fn push(&mut self, sample: f64) -> PyResult<Option<Pushed>> {
        Ok(self
            .0
            .push(sample)
            .map_err(invalid)?
            .map(|made| (made.origin, made.target, made.predicted, made.low, made.high)))
    }

    fn extend<'py>(
        &mut self,
        py: Python<'py>,
        samples: PyReadonlyArray1<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let samples = samples.as_slice()?;
        let rows = run(py, samples.len(), |progress| {
            ntsa_edm::Series::new(samples).check()?;
            let push = |&sample: &f64| {
                progress.check()?;
                Ok(self.0.push(sample)?.map_or([f64::NAN; 3], |made| [made.predicted, made.low, made.high]))
            };
            samples.iter().map(push).collect::<Result<Vec<_>, Error>>()
        })?;
        Ok(Array2::from(rows).into_pyarray(py))
    }
}
