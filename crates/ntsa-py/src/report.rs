//! Draws summaries and figures that Python holds as plain data.

use ntsa_analysis::show::Figure;
use ntsa_report::Page;
use pyo3::prelude::*;
use pythonize::depythonize;

/// One self-contained HTML page.
#[pyfunction]
pub fn page(py: Python, summary: &Bound<PyAny>, figures: &Bound<PyAny>, seed: u64) -> PyResult<String> {
    let (summary, figures) = (depythonize(summary)?, depythonize::<Vec<Figure>>(figures)?);
    Ok(py.detach(|| Page::new(summary, &figures, seed).to_string()))
}

/// The red, green and blue of a figure's colour, from 0 to 1.
#[pyfunction]
pub fn rgb(colour: &Bound<PyAny>) -> PyResult<(f64, f64, f64)> {
    Ok(ntsa_report::rgb(depythonize(colour)?).map(|part| f64::from(part) / 255.0).into())
}
