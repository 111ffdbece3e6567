//! The libraries' results as Python objects.

use ntsa_edm::DMatrix;
use numpy::{
    IntoPyArray, PyArray1, PyArray2,
    ndarray::{Array2, ShapeBuilder},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyList},
};
use serde::Serialize;
use serde_json::Value;

use crate::run::invalid;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;
pub type Fields<'py> = PyResult<Bound<'py, PyDict>>;

/// Without a copy.
pub fn matrix(py: Python<'_>, values: DMatrix<f64>) -> PyResult<Bound<'_, PyArray2<f64>>> {
    Ok(Array2::from_shape_vec(values.shape().f(), values.data.into()).map_err(invalid)?.into_pyarray(py))
}

pub fn indices(py: Python<'_>, rows: impl IntoIterator<Item = usize>) -> Bound<'_, PyArray1<isize>> {
    PyArray1::from_iter(py, rows.into_iter().map(|row| row as isize))
}

/// A struct as a dictionary. Lists of numbers become arrays; a missing number is NaN there, and elsewhere `None`.
pub fn fields<'py>(py: Python<'py>, result: &impl Serialize) -> Fields<'py> {
    Ok(object(py, &serde_json::to_value(result).map_err(invalid)?)?.cast_into()?)
}

fn object<'py>(py: Python<'py>, value: &Value) -> Object<'py> {
    let is_numeric =
        |items: &[Value]| !items.is_empty() && items.iter().all(|item| item.is_number() || item.is_null());
    let numbers =
        |items: &[Value]| items.iter().map(|item| item.as_f64().unwrap_or(f64::NAN)).collect::<Vec<f64>>();
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) if number.is_f64() => number.as_f64().into_bound_py_any(py),
        Value::Number(number) => number.as_i128().into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) if is_numeric(items) => {
            match items.iter().map(Value::as_i64).collect::<Option<Vec<i64>>>() {
                Some(whole) => whole.into_pyarray(py).into_bound_py_any(py),
                None => numbers(items).into_pyarray(py).into_bound_py_any(py),
            }
        }
        Value::Array(items) => {
            let list =
                PyList::new(py, items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?)?;
            let is_grid = items.first().is_some_and(Value::is_array);
            if is_grid { py.import("numpy")?.call_method1("array", (list,)) } else { Ok(list.into_any()) }
        }
        Value::Object(entries) => {
            let dictionary = PyDict::new(py);
            entries.iter().try_for_each(|(key, value)| dictionary.set_item(key, object(py, value)?))?;
            Ok(dictionary.into_any())
        }
    }
}
