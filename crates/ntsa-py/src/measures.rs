//! Single measures of one series, for the functions that stand in for antropy's. They skip the table, whose
//! cost would show on short windows.

use ntsa_measures::{
    Error,
    entropy::{self, EntropyOptions, PermutationOptions},
    scaling::{self, DfaOptions},
};
use pyo3::prelude::*;

use crate::{arguments::Whole, series::OneSeries};

#[pyfunction]
pub fn matching_entropy(
    py: Python,
    x: OneSeries,
    order: Whole,
    radius: Option<f64>,
    is_approximate: bool,
) -> PyResult<Option<f64>> {
    let dim = order.named("order")?;
    x.watch(py, |series, progress| {
        let options = EntropyOptions { dim, radius, progress, ..EntropyOptions::default() };
        let found = match is_approximate {
            true => entropy::approximate_entropy(series, &options),
            false => entropy::sample_entropy(series, &options),
        };
        defined(found.map(|found| found.value))
    })
}

#[pyfunction]
pub fn permutation_entropy(py: Python, x: OneSeries, order: Whole, delay: Whole) -> PyResult<Option<f64>> {
    let (dim, lag) = (order.named("order")?, delay.named("delay")?);
    let options = PermutationOptions { dim, lag, ..PermutationOptions::default() };
    x.apply(py, |series| defined(entropy::permutation_entropy(series, &options).map(|found| found.value)))
}

#[pyfunction]
pub fn usual_fluctuation(py: Python, x: OneSeries) -> PyResult<Option<f64>> {
    x.apply(py, |series| {
        let scales = Some(scaling::usual_scales(series.len()));
        defined(
            scaling::dfa(series, &DfaOptions { scales, ..DfaOptions::default() }).map(|found| found.alpha),
        )
    })
}

#[pyfunction]
pub fn higuchi_dimension(py: Python, x: OneSeries, kmax: Whole) -> PyResult<Option<f64>> {
    let max_interval = kmax.named("kmax")?;
    x.apply(py, |series| defined(scaling::higuchi_dimension(series, max_interval).map(|found| found.value)))
}

/// A flat or empty window has no value, and must not stop a caller's loop over many.
fn defined(value: Result<Option<f64>, Error>) -> Result<Option<f64>, Error> {
    match value {
        Err(Error::Constant { .. } | Error::TooShort { .. } | Error::TooFewVectors { .. }) => Ok(None),
        other => other,
    }
}
