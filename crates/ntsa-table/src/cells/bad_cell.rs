//! A cell that is kept to be quoted in an error, should its column be used.

use crate::error::Error;
use crate::place::Place;
use crate::text::excerpt;

/// Why a cell gives no sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It holds text.
    Text,
    /// It would be a number, if its column had the other decimal mark.
    OtherDecimalMark,
    /// It holds an infinity.
    Infinite,
    /// It can be read as two different numbers.
    Ambiguous,
}

impl Fault {
    /// The error for a cell with this fault.
    pub fn at(self, place: Place, column: &str, cell: &[u8]) -> Error {
        let (column, text) = (column.to_owned(), excerpt(cell));
        match self {
            Self::Text => Error::NotANumber { place, column, text },
            Self::OtherDecimalMark => Error::OtherDecimalMark { place, column, text },
            Self::Infinite => Error::Infinite { place, column, text },
            Self::Ambiguous => Error::AmbiguousNumber { place, column, text },
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BadCell {
    /// Counted as in the draft.
    pub row: usize,
    pub text: String,
    pub fault: Fault,
}

impl BadCell {
    pub fn new(row: usize, cell: &[u8], fault: Fault) -> Self {
        Self { row, text: excerpt(cell), fault }
    }
}
