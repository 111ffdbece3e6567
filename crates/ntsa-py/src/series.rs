//! The functions of one series that are no job.

use ntsa_analysis::{Common, JobError, Task};
use ntsa_edm::{Progress, Series};
use ntsa_embedding as embedding;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::{prelude::*, types::PyDict};

use crate::{arguments::Whole, options::fill, output::matrix, run::run, table::Table};

#[derive(FromPyObject)]
pub enum OneSeries<'py> {
    /// It is used where it lies.
    Plain(PyReadonlyArray1<'py, f64>),
    /// A table, the column if one is chosen, and the options that every job takes.
    InTable(Table, Option<String>, Bound<'py, PyDict>),
}

impl OneSeries<'_> {
    /// Does work that is too quick to need watching.
    pub fn apply<T: Send, E: Into<JobError>>(
        &self,
        py: Python,
        work: impl FnOnce(Series) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        self.run(py, 0, |series, _| work(series))
    }

    /// Does work that Ctrl-C can stop, if the series is long.
    pub fn watch<T: Send, E: Into<JobError>>(
        &self,
        py: Python,
        work: impl FnOnce(Series, Progress) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        self.run(py, 1, work)
    }

    fn run<T: Send, E: Into<JobError>>(
        &self,
        py: Python,
        cost_per_sample: usize,
        work: impl FnOnce(Series, Progress) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        match self {
            Self::Plain(values) => {
                let series = Series::new(values.as_slice()?);
                run(py, cost_per_sample * series.len(), |progress| work(series, progress))
            }
            Self::InTable(Table(table), column, keywords) => {
                let common: Common = fill(keywords)?;
                let answer = |progress| {
                    let find = |task: &mut Task| {
                        work(task.column(column.as_deref())?.series, progress).map_err(Into::into)
                    };
                    Task::answer(table, &common, find)
                };
                Ok(run(py, cost_per_sample * table.len(), answer)?.found)
            }
        }
    }
}

#[pyfunction]
pub fn delay_embed<'py>(
    py: Python<'py>,
    x: OneSeries,
    dim: Whole,
    lag: Whole,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (dim, lag) = (dim.named("dim")?, lag.named("lag")?);
    matrix(py, x.apply(py, |series| embedding::delay_embed(series, dim, lag))?.states)
}

#[pyfunction]
pub fn lagged_embed<'py>(
    py: Python<'py>,
    x: OneSeries,
    tau: Whole,
    e: Whole,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (dim, lag) = (e.named("e")?, tau.named("tau")?);
    matrix(py, x.apply(py, |series| embedding::lagged_embed(series, dim, lag))?.states)
}

#[pyfunction]
pub fn autocorrelation<'py>(
    py: Python<'py>,
    x: OneSeries,
    max_lag: Whole,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let max_lag = max_lag.named("max_lag")?;
    Ok(x.apply(py, |series| embedding::autocorrelation(series, max_lag))?.into_pyarray(py))
}

#[pyfunction]
pub fn theiler_window(py: Python, x: OneSeries) -> PyResult<usize> {
    x.apply(py, |series| embedding::theiler_window(series))
}

#[pyfunction]
pub fn find_period(py: Python, x: OneSeries) -> PyResult<Option<f64>> {
    x.apply(py, |series| ntsa_edm::find_period(series))
}

/// The samples in the order of time, with NaN for absent ones.
#[pyfunction]
pub fn samples<'py>(py: Python<'py>, x: OneSeries) -> PyResult<Bound<'py, PyArray1<f64>>> {
    Ok(x.apply(py, |series| Ok::<_, JobError>(series.values.to_vec()))?.into_pyarray(py))
}
