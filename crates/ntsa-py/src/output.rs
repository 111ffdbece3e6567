//! The libraries' results as Python objects.

use ntsa_edm::DMatrix;
use numpy::{
    IntoPyArray, PyArray1, PyArray2,
    ndarray::{Array2, ArrayD, ShapeBuilder},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyList},
};
use serde_json::Value;

use crate::errors::invalid;

/// Without a copy.
pub fn matrix(py: Python<'_>, values: DMatrix<f64>) -> PyResult<Bound<'_, PyArray2<f64>>> {
    Ok(Array2::from_shape_vec(values.shape().f(), values.data.into()).map_err(invalid)?.into_pyarray(py))
}

pub fn indices(py: Python<'_>, rows: impl IntoIterator<Item = usize>) -> Bound<'_, PyArray1<isize>> {
    PyArray1::from_iter(py, rows.into_iter().map(|row| row as isize))
}

/// Lists and grids of numbers become arrays. A missing number is NaN there, and elsewhere `None`.
pub fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) if number.is_f64() => number.as_f64().into_bound_py_any(py),
        Value::Number(number) => number.as_i128().into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => match Grid::of(value) {
            Some(grid) => grid.into_array(py),
            None => {
                let items = items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?;
                PyList::new(py, items).map(Bound::into_any)
            }
        },
        Value::Object(entries) => {
            let dictionary = PyDict::new(py);
            entries.iter().try_for_each(|(key, value)| dictionary.set_item(key, object(py, value)?))?;
            Ok(dictionary.into_any())
        }
    }
}

/// Nested lists of one shape, with numbers or nulls at the bottom.
struct Grid<'a> {
    shape: Vec<usize>,
    cells: Vec<&'a Value>,
}

impl<'a> Grid<'a> {
    fn of(value: &'a Value) -> Option<Self> {
        let mut grid = Self { shape: Vec::new(), cells: vec![value] };
        while let Some(length) = grid.cells.first()?.as_array().map(Vec::len) {
            let mut inner = Vec::with_capacity(grid.cells.len() * length);
            for cell in grid.cells {
                inner.extend(cell.as_array().filter(|items| items.len() == length)?);
            }
            grid.shape.push(length);
            grid.cells = inner;
        }
        grid.cells.iter().all(|cell| cell.is_number() || cell.is_null()).then_some(grid)
    }

    fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        if let Some(whole) = self.cells.iter().map(|cell| cell.as_i64()).collect() {
            return Ok(ArrayD::from_shape_vec(self.shape, whole)
                .map_err(invalid)?
                .into_pyarray(py)
                .into_any());
        }
        let numbers = self.cells.iter().map(|cell| cell.as_f64().unwrap_or(f64::NAN)).collect();
        Ok(ArrayD::from_shape_vec(self.shape, numbers).map_err(invalid)?.into_pyarray(py).into_any())
    }
}
