//! Forecasts of samples that arrive one at a time.

use ntsa_analysis::jobs::follow::{self, Follow};
use ntsa_edm::{Error, OnlineForecast, OnlineForecaster, OnlineOptions, Series};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, ndarray::Array2};
use pyo3::{prelude::*, types::PyDict};
use pythonize::pythonize;

use crate::{
    arguments::{Whole, optional},
    errors::invalid,
    options::fill,
    run::run,
};

/// The origin, the target, the forecast and the ends of its interval.
type Pushed = (usize, usize, f64, f64, f64);

fn pushed(made: OnlineForecast) -> Pushed {
    (made.origin, made.target, made.predicted, made.low, made.high)
}

#[pyclass(module = "ntsa_rs._core")]
pub struct Online(OnlineForecaster);

#[pymethods]
impl Online {
    #[new]
    fn new(
        dim: Whole,
        lag: Whole,
        horizon: Whole,
        window: Option<Whole>,
        theiler: Whole,
        interval: f64,
    ) -> PyResult<Self> {
        let options = OnlineOptions {
            dim: dim.named("dim")?,
            lag: lag.named("lag")?,
            horizon: horizon.named("horizon")?,
            window: optional(window, "window")?,
            theiler: theiler.named("theiler")?,
            interval,
        };
        OnlineForecaster::new(options).map(Self).map_err(invalid)
    }

    /// All that it knows, as plain data.
    fn snapshot<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.0.snapshot())?)
    }

    #[staticmethod]
    fn restore(snapshot: &Bound<PyAny>) -> PyResult<Self> {
        OnlineForecaster::restore(pythonize::depythonize(snapshot).map_err(invalid)?)
            .map(Self)
            .map_err(invalid)
    }

    fn push(&mut self, sample: f64) -> PyResult<Option<Pushed>> {
        Ok(self.0.push(sample).map_err(invalid)?.map(pushed))
    }

    fn extend<'py>(
        &mut self,
        py: Python<'py>,
        samples: PyReadonlyArray1<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let samples = samples.as_slice()?;
        let rows = run(py, samples.len(), |progress| {
            Series::new(samples).check()?;
            let push = |&sample: &f64| {
                progress.check()?;
                Ok(self.0.push(sample)?.map_or([f64::NAN; 3], |made| [made.predicted, made.low, made.high]))
            };
            samples.iter().map(push).collect::<Result<Vec<_>, Error>>()
        })?;
        Ok(Array2::from(rows).into_pyarray(py))
    }
}

/// A forecaster that chooses its own state after a warm-up.
#[pyclass(module = "ntsa_rs._core")]
pub struct Stream(follow::Stream);

#[pymethods]
impl Stream {
    #[new]
    fn new(keywords: &Bound<PyDict>) -> PyResult<Self> {
        fill::<Follow>(keywords)?.start(&fill(keywords)?).map(Self).map_err(invalid)
    }

    fn push(&mut self, py: Python, sample: f64) -> PyResult<Option<Pushed>> {
        Ok(run(py, 0, |_| self.0.push(sample))?.map(pushed))
    }

    fn finish(&mut self, py: Python) -> PyResult<Option<Pushed>> {
        Ok(run(py, 0, |_| self.0.finish())?.map(pushed))
    }

    fn take_note(&mut self) -> Option<String> {
        self.0.take_note()
    }
}
