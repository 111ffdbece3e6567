//! Tells numbers, times and text apart.

use super::missing::Missing;
use super::number;

/// The broad type of a cell, which is all that finding the table needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    Missing,
    Number,
    Time,
    Text,
}

impl Kind {
    pub fn of(cell: &[u8], missing: &Missing) -> Self {
        if cell.is_empty() {
            Self::Empty
        } else if missing.matches_text(cell) {
            Self::Missing
        } else if number::is_number(cell) || number::truth(cell).is_some() {
            Self::Number
        } else if ntsa_table::is_time(cell) {
            Self::Time
        } else {
            Self::Text
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Time)
    }
}
