//! One column, in the form in which it crosses between the two halves. `_columns.py` explains the fields.

use ntsa_analysis::show::{self, Kind, Rows};
use ntsa_table::{Draft, Spelling};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::errors::invalid;

/// The name, the kind, the values, the texts that they stand for, the offset from UTC, and the key in JSON.
#[derive(FromPyObject, IntoPyObject)]
pub struct Column<'py>(String, String, Bound<'py, PyArray1<f64>>, Vec<String>, Option<i32>, String);

pub fn columns<'py>(py: Python<'py>, rows: &Rows) -> Vec<Column<'py>> {
    rows.columns().iter().map(|column| Column::of_rows(py, column)).collect()
}

impl<'py> Column<'py> {
    fn of_rows(py: Python<'py>, column: &show::Column) -> Self {
        let (kind, texts, offset) = match &column.kind {
            Kind::Number | Kind::Time(Spelling::Number) => ("number", Vec::new(), None),
            Kind::Count => ("count", Vec::new(), None),
            Kind::Flag => ("flag", Vec::new(), None),
            Kind::Row => ("row", Vec::new(), None),
            Kind::Time(Spelling::Clock) => ("clock", Vec::new(), None),
            Kind::Time(Spelling::Date) => ("date", Vec::new(), None),
            Kind::Time(Spelling::DateTime { offset }) => ("date", Vec::new(), *offset),
            Kind::Text(texts) => ("text", texts.clone(), None),
        };
        let values = PyArray1::from_slice(py, &column.values);
        Self(column.name.clone(), kind.into(), values, texts, offset, column.key.clone())
    }

    pub fn series(py: Python<'py>, name: &str, values: &[f64]) -> Self {
        Self(name.into(), "series".into(), PyArray1::from_slice(py, values), Vec::new(), None, String::new())
    }

    pub fn unusable(py: Python<'py>, name: &str, reason: String) -> Self {
        Self(name.into(), "unusable".into(), PyArray1::from_slice(py, &[]), vec![reason], None, String::new())
    }

    pub fn add_to(self, draft: Draft) -> PyResult<Draft> {
        let Self(name, kind, values, texts, offset, _) = self;
        let values = values.to_vec()?;
        Ok(match kind.as_str() {
            "number" => draft.with_numbers(name, values),
            "series" => draft.with_series(name, values),
            "date" => draft.with_dates(name, values, offset),
            "text" => {
                let codes = values.iter().map(|code| (!code.is_nan()).then_some(*code as u32));
                draft.with_labels(name, texts, codes.collect())
            }
            "clock" => {
                let written = values.iter().map(|&time| Spelling::Clock.write(time).unwrap_or_default());
                draft.with_labels(name, written.collect(), (0..).take(values.len()).map(Some).collect())
            }
            "unusable" => draft.with_unusable(name, texts.concat()),
            other => return Err(invalid(format!("a table has no columns of the kind `{other}`"))),
        })
    }
}
