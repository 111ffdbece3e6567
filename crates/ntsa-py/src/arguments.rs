//! Arguments whose faults are a `ValueError` that names them.

use std::fmt::Display;

use pyo3::{exceptions::PyOverflowError, prelude::*};
use serde::de::DeserializeOwned;

use crate::errors::invalid;

/// An integer that must not be negative. The fault waits for [`named`](Self::named), which knows whose it is.
pub enum Whole {
    Fits(u64),
    OutOfRange(String),
}

impl<'py> FromPyObject<'_, 'py> for Whole {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match value.extract() {
            Ok(number) => Ok(Self::Fits(number)),
            Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
                Ok(Self::OutOfRange(value.to_string()))
            }
            Err(error) => Err(error),
        }
    }
}

impl Whole {
    pub fn named<T: TryFrom<u64>>(self, name: &str) -> PyResult<T> {
        match self {
            Self::Fits(number) => T::try_from(number).map_err(|_| refused(name, number, "it is too large")),
            Self::OutOfRange(text) => Err(refused(name, text, "it is negative or too large")),
        }
    }
}

pub fn optional(given: Option<Whole>, name: &str) -> PyResult<Option<usize>> {
    given.map(|whole| whole.named(name)).transpose()
}

/// A value that serde reads, such as one of several words.
pub fn parsed<T: DeserializeOwned>(value: &Bound<PyAny>, name: &str) -> PyResult<T> {
    pythonize::depythonize(value).map_err(|error| refused(name, format!("{value:?}"), error))
}

pub fn refused(name: &str, value: impl Display, reason: impl Display) -> PyErr {
    invalid(format!("{name} cannot be {value}: {reason}"))
}
