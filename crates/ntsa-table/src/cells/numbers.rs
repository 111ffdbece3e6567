//! A column of numbers.

use super::bad_cell::{BadCell, Fault};
use super::texts::Texts;

/// A column of numbers, in which a bad cell is an error only once the column is used.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    /// NaN where a sample is missing. Infinite where a cell is bad, which marks it at no cost in memory.
    pub(crate) values: Vec<f64>,
    /// How many cells hold text.
    pub(crate) texts: usize,
    pub(crate) first_bad: Option<BadCell>,
    pub(crate) kept_texts: Texts,
}

impl Numbers {
    /// Adds a sample, or NaN for a missing one.
    #[inline]
    pub fn push(&mut self, value: f64) {
        if value.is_infinite() {
            self.push_bad(Fault::Infinite, value.to_string().as_bytes());
        } else {
            self.values.push(value);
        }
    }

    /// Adds a cell that gives no sample.
    pub fn push_bad(&mut self, fault: Fault, cell: &[u8]) {
        self.texts += usize::from(matches!(fault, Fault::Text | Fault::OtherDecimalMark));
        if fault == Fault::Text {
            self.kept_texts.record(self.values.len(), cell);
        }
        self.first_bad.get_or_insert_with(|| BadCell::new(self.values.len(), cell, fault));
        self.values.push(f64::INFINITY);
    }
}

impl From<Vec<f64>> for Numbers {
    fn from(values: Vec<f64>) -> Self {
        let infinite = values.iter().position(|value| value.is_infinite());
        let first_bad =
            infinite.map(|row| BadCell::new(row, values[row].to_string().as_bytes(), Fault::Infinite));
        Self { values, first_bad, ..Self::default() }
    }
}
