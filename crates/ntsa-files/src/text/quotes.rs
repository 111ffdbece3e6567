//! Tells a quote that opens a cell of several lines from a ditto mark or a stray one.
//!
//! CSV lets a quoted cell run over any number of lines, so one careless `"` would swallow the rows up to the
//! next. A quote is taken as plain text if what it would swallow is rows, or if it is not properly closed.

use crate::cell::{number, trim};
use crate::separator::Separator;

/// This many lines of values, all of one width, are a table rather than a remark.
const ROWS_OF_A_TABLE: usize = 3;

fn cells(line: &[u8], separator: Separator) -> impl Iterator<Item = &[u8]> {
    line.split(move |&byte| separator == Separator::Byte(byte)).map(trim)
}

fn is_value(cell: &[u8]) -> bool {
    number::is_number(cell) || ntsa_table::is_time(cell)
}

/// How many ditto marks the line has, if it is a row of `width` cells with no other quotes.
pub(super) fn ditto_marks(line: &[u8], separator: Separator, width: usize) -> usize {
    let marks = cells(line, separator).filter(|cell| cell == b"\"").count();
    let is_row = marks == memchr::memchr_iter(b'"', line).count() && cells(line, separator).count() == width;
    if is_row { marks } else { 0 }
}

/// A quote that its own line leaves open.
pub(super) struct OpenQuote<'a> {
    line: &'a [u8],
    separator: Separator,
    /// The line's width, if it may be a whole row: it has a ditto mark, or is as wide as the row above.
    row_width: Option<usize>,
    /// The width and the number of the latest lines of values.
    run_width: usize,
    run_length: usize,
}

impl<'a> OpenQuote<'a> {
    pub fn new(line: &'a [u8], separator: Separator, width_above: usize) -> Self {
        let width = cells(line, separator).count();
        let (has_ditto, is_as_wide) = (ditto_marks(line, separator, width) > 0, width == width_above);
        let is_row = if width > 1 { has_ditto || is_as_wide } else { has_ditto && is_as_wide };
        Self { line, separator, row_width: is_row.then_some(width), run_width: 0, run_length: 0 }
    }

    /// Whether the quote is plain text, given the next line below it. `None` if that line does not tell.
    pub fn is_stray(&mut self, below: &[u8]) -> Option<bool> {
        let cells_below = || cells(below, self.separator);
        let width = cells_below().count();
        let has_value_in_place = cells(self.line, self.separator)
            .zip(cells_below())
            .any(|(above, cell)| is_value(cell) && (is_value(above) || matches!(above, b"" | b"\"" | b"NA")));
        if self.row_width == Some(width) && has_value_in_place {
            return Some(true);
        }
        if width > 1
            && self.row_width.is_none()
            && ditto_marks(below, self.separator, width) > 0
            && cells_below().any(is_value)
        {
            return Some(true);
        }
        if let Some(after) = after_closing_quote(below) {
            let ends_cell = |byte: &u8| self.separator == Separator::Byte(*byte);
            return Some(!after.iter().find(|&&byte| byte != b' ').is_none_or(ends_cell));
        }
        let earlier = if width == self.run_width { self.run_length } else { 0 };
        self.run_length = if cells_below().any(is_value) { earlier + 1 } else { 0 };
        self.run_width = width;
        let is_table = self.run_length >= ROWS_OF_A_TABLE && self.row_width.is_none_or(|row| row == width);
        is_table.then_some(true)
    }
}

/// What follows the first quote that is not doubled.
fn after_closing_quote(mut line: &[u8]) -> Option<&[u8]> {
    loop {
        line = &line[memchr::memchr(b'"', line)? + 1..];
        match line.strip_prefix(b"\"") {
            Some(rest) => line = rest,
            None => return Some(line),
        }
    }
}
