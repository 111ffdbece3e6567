//! A network in shares, which cross between a cluster's workers as plain data.

use ntsa_analysis::{
    Common,
    jobs::{Network, network::Share},
};
use pyo3::{prelude::*, types::PyDict};
use pythonize::{depythonize, pythonize};

use crate::{answer::Answer, options::fill, run::run_on, table::Table};

/// The cluster alone decides how the cores are used.
const THREADS: Option<usize> = Some(1);

/// The links into one of `count` shares of the targets; None if that share has no target.
#[pyfunction]
pub fn network_share<'py>(
    table: Table,
    keywords: &Bound<'py, PyDict>,
    nth: usize,
    count: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, job, common) = (keywords.py(), fill::<Network>(keywords)?, fill::<Common>(keywords)?);
    let work = |progress| job.run_share(&table.0, &Common { progress, ..common }, Share { nth, of: count });
    Ok(pythonize(py, &run_on(py, THREADS, usize::MAX, work)?)?)
}

/// The answer that all the shares give together.
#[pyfunction]
pub fn merge_network(table: Table, keywords: &Bound<PyDict>, shares: &Bound<PyAny>) -> PyResult<Answer> {
    let (job, common) = (fill::<Network>(keywords)?, fill::<Common>(keywords)?);
    let shares = depythonize::<Vec<Option<ntsa_edm::Network>>>(shares)?.into_iter().flatten().collect();
    let work = |progress| job.merge(&table.0, &Common { progress, ..common }, shares);
    run_on(keywords.py(), THREADS, usize::MAX, work).map(Answer::new)
}
