//! One row of cells, whether from a line of text or from a sheet.

use std::ops::Range;

use crate::cell::{failure, trim};

/// A row of cells. Readers refill one record, so that a row costs no allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub line: u64,
    /// The line began with a comment mark, which is not part of the cells.
    pub is_comment: bool,
    /// That mark is a `#` with no space after it, so it may belong to the first cell after all.
    pub has_bare_hash: bool,
    pub has_quotes: bool,
    /// A formula in the row has empty text for its saved value.
    pub has_blank_formula: bool,
    pub bytes: Vec<u8>,
    /// Where each cell lies in `bytes`. Empty for a blank line.
    pub spans: Vec<Range<usize>>,
}

impl Record {
    pub fn reset(&mut self, line: u64) {
        (self.line, self.is_comment, self.has_bare_hash, self.has_quotes) = (line, false, false, false);
        self.has_blank_formula = false;
        self.bytes.clear();
        self.spans.clear();
    }

    /// Makes a row of a comment, with the `#` back in its first cell.
    pub fn restore_hash(&mut self) {
        (self.is_comment, self.has_bare_hash) = (false, false);
        self.bytes.insert(0, b'#');
        for (column, span) in self.spans.iter_mut().enumerate() {
            *span = span.start + usize::from(column > 0)..span.end + 1;
        }
    }

    /// Whether the row is a line of dashes, such as underlines a header.
    pub fn is_rule(&self) -> bool {
        self.cells().any(|cell| failure::is_run_of(b'-', cell))
            && self.cells().all(|cell| cell.iter().all(|&byte| byte == b'-'))
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The cell without its padding; empty past the end of the row.
    #[inline(always)]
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
