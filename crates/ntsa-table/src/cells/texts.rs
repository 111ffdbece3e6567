//! The text in a column that was read as numbers.

use super::labels::{Labels, NO_LABEL};

/// So many labels are compared one by one, which is quicker than hashing and enough for the months.
const FEW_LABELS: usize = 12;

/// Past so many cells with other labels the rest is not kept, so that remarks cost next to nothing.
const MAX_HASHED_CELLS: usize = 20_000;

/// Text may name seasons, or tell the rows of a long table apart. The labels may end before the column does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    pub labels: Labels,
    hashed_cells: usize,
}

impl Texts {
    pub fn record(&mut self, row: usize, cell: &[u8]) {
        // A column that starts with this many other cells holds no labels.
        let is_stray = self.labels.codes.is_empty() && row > MAX_HASHED_CELLS;
        if is_stray || self.hashed_cells >= MAX_HASHED_CELLS {
            return;
        }
        self.labels.codes.resize(row, NO_LABEL);
        match self.labels.names.iter().take(FEW_LABELS).position(|name| name.as_bytes() == cell) {
            Some(code) => self.labels.codes.push(code as u32),
            None if self.labels.push(cell).is_ok() => self.hashed_cells += 1,
            None => self.hashed_cells = MAX_HASHED_CELLS,
        }
    }
}
