//! One row of cells, whether from a line of text or from a sheet.

use std::ops::Range;

use crate::cell::trim;

/// A row of cells. Readers refill one record, so that a row costs no allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub line: u64,
    /// The line began with a comment mark, which is not part of the cells.
    pub is_comment: bool,
    pub has_quotes: bool,
    pub bytes: Vec<u8>,
    /// Where each cell lies in `bytes`. Empty for a blank line.
    pub spans: Vec<Range<usize>>,
}

impl Record {
    pub fn reset(&mut self, line: u64) {
        (self.line, self.is_comment, self.has_quotes) = (line, false, false);
        self.bytes.clear();
        self.spans.clear();
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The cell without its padding; empty past the end of the row.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.spans.get(column).map_or(&[], |span| trim(&self.bytes[span.clone()]))
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|column| self.cell(column))
    }

    /// The number of cells up to the last one that holds something.
    pub fn used(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether the row holds nothing. A lone `""` is how pandas writes a missing sample, so it counts as a
    /// cell.
    pub fn is_blank(&self) -> bool {
        self.used() == 0 && !(self.has_quotes && self.len() == 1)
    }
}
