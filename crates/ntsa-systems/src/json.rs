//! A trajectory's states as a list of rows. They are always finite, so `null` never occurs.

use nalgebra::DMatrix;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub(crate) fn serialize<S: Serializer>(states: &DMatrix<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(states.row_iter().map(|row| row.iter().copied().collect::<Vec<f64>>()))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DMatrix<f64>, D::Error> {
    let rows = Vec::<Vec<f64>>::deserialize(deserializer)?;
    let variables = rows.first().map_or(0, Vec::len);
    if let Some(row) = rows.iter().find(|row| row.len() != variables) {
        return Err(D::Error::invalid_length(row.len(), &"rows as long as the first"));
    }
    Ok(DMatrix::from_fn(rows.len(), variables, |row, variable| rows[row][variable]))
}
