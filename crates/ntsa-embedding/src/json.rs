//! Field attributes that let results be written as JSON and read back.
//!
//! JSON has no NaN, so `serde_json` writes it as `null`, which a plain `f64` then refuses to read. An
//! infinity is written as `null` too, and so comes back as NaN.

use nalgebra::DMatrix;
use serde::{Deserialize as _, Deserializer, Serializer, de::DeserializeOwned};

/// `f64`, or lists of it to any depth.
pub trait Numbers: DeserializeOwned {
    /// The same shape, with `None` for NaN.
    type Nullable: DeserializeOwned;

    /// Puts NaN for each `None`.
    fn from_nullable(nullable: Self::Nullable) -> Self;
}

impl Numbers for f64 {
    type Nullable = Option<f64>;

    fn from_nullable(nullable: Self::Nullable) -> Self {
        nullable.unwrap_or(f64::NAN)
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    type Nullable = Vec<T::Nullable>;

    fn from_nullable(nullable: Self::Nullable) -> Self {
        nullable.into_iter().map(T::from_nullable).collect()
    }
}

/// For `#[serde(deserialize_with = "json::null_as_nan")]` on an `f64`, a `Vec<f64>` or a `Vec<Vec<f64>>`.
pub fn null_as_nan<'de, D: Deserializer<'de>, T: Numbers>(deserializer: D) -> Result<T, D::Error> {
    // Binary formats keep NaN, and would misread a number as an option.
    if !deserializer.is_human_readable() {
        return T::deserialize(deserializer);
    }
    T::Nullable::deserialize(deserializer).map(T::from_nullable)
}

/// For `#[serde(with = "json::matrix_rows")]` on a `DMatrix<f64>`: a list of rows.
pub mod matrix_rows {
    use super::{DMatrix, Deserializer, Serializer, null_as_nan};
    use serde::de::Error as _;

    /// Writes the rows.
    pub fn serialize<S: Serializer>(matrix: &DMatrix<f64>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(matrix.row_iter().map(|row| row.iter().copied().collect::<Vec<f64>>()))
    }

    /// Reads rows of equal length, with `null` as NaN. A matrix with no rows comes back with no columns.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DMatrix<f64>, D::Error> {
        let rows: Vec<Vec<f64>> = null_as_nan(deserializer)?;
        let columns = rows.first().map_or(0, Vec::len);
        if let Some(row) = rows.iter().find(|row| row.len() != columns) {
            return Err(D::Error::invalid_length(row.len(), &"rows as long as the first"));
        }
        Ok(DMatrix::from_fn(rows.len(), columns, |row, column| rows[row][column]))
    }
}
