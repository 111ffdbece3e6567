//! The answer of any job. Its words, rows and figures are made only when Python asks for them.

use std::sync::Arc;

use ntsa_analysis::{
    self as analysis, About, Bulk, Each, Explain, JobError,
    show::{Figure, Rows, Summary},
};
use pyo3::{IntoPyObjectExt, prelude::*, types::PyDict};
use pythonize::pythonize;

use crate::{
    column::{Column, columns},
    errors::{in_python_words, invalid, message},
    output::{indices, matrix, object},
    table::Labels,
};

/// An answer whose type is forgotten.
trait Shown: Send + Sync {
    fn about(&self) -> &About;
    fn small_fields(&self) -> serde_json::Result<serde_json::Value>;
    fn bulk(&self) -> Vec<(&'static str, Bulk<'_>)>;
    fn words(&self) -> String;
    fn summary(&self) -> Summary;
    fn rows(&self) -> Rows<'_>;
    fn row_labels(&self) -> Rows<'_>;
    fn main_numbers(&self) -> Rows<'_>;
    fn figures(&self) -> Vec<Figure>;
}

impl<T: Explain> Shown for analysis::Answer<T> {
    fn about(&self) -> &About {
        &self.about
    }

    fn small_fields(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(&self.found)
    }

    fn bulk(&self) -> Vec<(&'static str, Bulk<'_>)> {
        self.bulk()
    }

    fn words(&self) -> String {
        self.to_string()
    }

    fn summary(&self) -> Summary {
        self.summary()
    }

    fn rows(&self) -> Rows<'_> {
        self.rows()
    }

    fn row_labels(&self) -> Rows<'_> {
        self.row_labels()
    }

    fn main_numbers(&self) -> Rows<'_> {
        self.main_numbers()
    }

    fn figures(&self) -> Vec<Figure> {
        self.figures()
    }
}

/// An answer together with those of its parts, which it owns.
trait Family: Send + Sync {
    fn whole(&self) -> &dyn Shown;

    fn part(&self, _nth: usize) -> Option<(&Labels, Result<&dyn Shown, &JobError>)> {
        None
    }
}

struct Alone<T>(analysis::Answer<T>);

impl<T: Explain> Family for Alone<T> {
    fn whole(&self) -> &dyn Shown {
        &self.0
    }
}

impl<T: Explain> Family for analysis::Answer<Each<T>> {
    fn whole(&self) -> &dyn Shown {
        self
    }

    fn part(&self, nth: usize) -> Option<(&Labels, Result<&dyn Shown, &JobError>)> {
        let part = self.found.results.get(nth)?;
        Some((&part.labels, part.answer.as_ref().map(|answer| answer as &dyn Shown)))
    }
}

#[pyclass(frozen, module = "ntsa_rs._core")]
pub struct Answer {
    family: Arc<dyn Family>,
    /// None for the whole.
    part: Option<usize>,
}

impl Answer {
    pub fn new<T: Explain>(answer: analysis::Answer<T>) -> Self {
        Self { family: Arc::new(Alone(answer)), part: None }
    }

    pub fn of_each<T: Explain>(answer: analysis::Answer<Each<T>>) -> Self {
        Self { family: Arc::new(answer), part: None }
    }

    fn shown(&self) -> &dyn Shown {
        let part = self.part.and_then(|nth| self.family.part(nth)?.1.ok());
        part.unwrap_or(self.family.whole())
    }
}

#[pymethods]
impl Answer {
    /// The labels of each part, with its answer or with why it has none.
    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Labels, Bound<'py, PyAny>)>> {
        let mut parts = Vec::new();
        while let Some((labels, outcome)) = self.family.part(parts.len()) {
            let outcome = match outcome {
                Ok(_) => Self { family: self.family.clone(), part: Some(parts.len()) }.into_bound_py_any(py),
                Err(error) => message(error).into_bound_py_any(py),
            };
            parts.push((labels.clone(), outcome?));
        }
        Ok(parts)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        object(py, &self.shown().small_fields().map_err(invalid)?)
    }

    /// The fields that grow with the data: arrays, or lists of columns.
    fn bulk<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        for (name, bulk) in self.shown().bulk() {
            match bulk {
                Bulk::Rows(rows) => fields.set_item(name, columns(py, &rows)),
                Bulk::ByRow(values) | Bulk::ByColumn(values) => {
                    fields.set_item(name, matrix(py, values.clone())?)
                }
                Bulk::Positions(rows) => fields.set_item(name, indices(py, rows)),
            }?;
        }
        Ok(fields)
    }

    fn words(&self) -> String {
        in_python_words(&self.shown().words())
    }

    fn notes(&self) -> Vec<String> {
        self.shown().about().notes.iter().map(|note| in_python_words(note)).collect()
    }

    fn seed(&self) -> u64 {
        self.shown().about().seed
    }

    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut summary = self.shown().summary();
        let findings = summary.findings.iter_mut().flat_map(|own| [&mut own.answer, &mut own.evidence]);
        for text in findings.chain([&mut summary.headline, &mut summary.details]) {
            *text = in_python_words(text);
        }
        Ok(pythonize(py, &summary)?)
    }

    fn figures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &py.detach(|| self.shown().figures()))?)
    }

    fn rows<'py>(&self, py: Python<'py>) -> Vec<Column<'py>> {
        columns(py, &self.shown().rows())
    }

    fn row_labels<'py>(&self, py: Python<'py>) -> Vec<Column<'py>> {
        columns(py, &self.shown().row_labels())
    }

    fn main_numbers<'py>(&self, py: Python<'py>) -> Vec<Column<'py>> {
        columns(py, &self.shown().main_numbers())
    }
}
