//! How results write the fields that serde has no good form for.

use nalgebra::DMatrix;
use ntsa_embedding::internal::json::matrix_rows;
use serde::{Serialize, Serializer};

use crate::Error;

/// A matrix, or an option or a list of them.
pub(crate) trait Matrices {
    fn by_row(&self) -> impl Serialize;
}

struct Rows<'a>(&'a DMatrix<f64>);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        matrix_rows::serialize(self.0, serializer)
    }
}

impl Matrices for DMatrix<f64> {
    fn by_row(&self) -> impl Serialize {
        Rows(self)
    }
}

impl<T: Matrices> Matrices for Option<T> {
    fn by_row(&self) -> impl Serialize {
        self.as_ref().map(T::by_row)
    }
}

impl<T: Matrices> Matrices for Vec<T> {
    fn by_row(&self) -> impl Serialize {
        self.iter().map(T::by_row).collect::<Vec<_>>()
    }
}

/// Writes each matrix as a list of rows.
pub(crate) fn by_row<S: Serializer>(matrices: &impl Matrices, serializer: S) -> Result<S::Ok, S::Error> {
    matrices.by_row().serialize(serializer)
}

/// Writes each error as its message.
pub(crate) fn messages<S: Serializer>(errors: &[Option<Error>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(errors.iter().map(|error| error.as_ref().map(Error::to_string)))
}

/// Writes each result as its value, or as `{"error": message}`.
pub(crate) fn values_or_errors<S: Serializer, T: Serialize>(
    results: &[Result<T, Error>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Entry<T> {
        Value(T),
        Fault { error: String },
    }
    serializer.collect_seq(results.iter().map(|result| match result {
        Ok(value) => Entry::Value(value),
        Err(error) => Entry::Fault { error: error.to_string() },
    }))
}
