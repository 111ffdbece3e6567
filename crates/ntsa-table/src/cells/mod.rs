//! The kinds of column in a draft, each of which can be filled cell by cell.

pub(crate) mod bad_cell;
pub(crate) mod dates;
pub(crate) mod labels;
pub(crate) mod numbers;
pub(crate) mod stamp;
mod texts;

use dates::Dates;
use labels::Labels;
use numbers::Numbers;

/// The cells of one column of a [`Draft`](crate::Draft).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cells {
    /// Numbers, perhaps with text among them.
    Numbers(Numbers),
    /// Dates, times of day, or both.
    Dates(Dates),
    /// Text.
    Labels(Labels),
    /// Something else, which is an error only if the column is used.
    Unusable {
        /// Why the column cannot be used.
        reason: String,
    },
}

impl Cells {
    /// `None` for a column that holds no cells of its own, and so fits any table.
    pub(crate) fn rows(&self) -> Option<usize> {
        match self {
            Self::Numbers(numbers) => Some(numbers.values.len()),
            Self::Dates(dates) => Some(dates.seconds.len()),
            Self::Labels(labels) => Some(labels.codes.len()),
            Self::Unusable { .. } => None,
        }
    }
}
