//! How messages point at a row of the source.

use std::fmt;

/// Where a cell stands in the source of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of a file or a row of a sheet, counted from 1.
    Line(u64),
    /// A row of a data frame, counted from 0.
    Row(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Row(row) => write!(formatter, "row {row}"),
        }
    }
}

/// The line of each row, stored only where it is not the line after the previous row's.
#[derive(Clone, Debug, Default)]
pub struct LineNumbers(Vec<(usize, u64)>);

impl LineNumbers {
    /// Records that `row`, which lies below every row recorded so far, stands on `line`.
    pub fn jump(&mut self, row: usize, line: u64) {
        self.0.push((row, line));
    }

    fn of(&self, row: usize) -> u64 {
        let jumps = self.0.partition_point(|&(first, _)| first <= row);
        let (first, line) = self.0[..jumps].last().copied().unwrap_or((0, 1));
        line.saturating_add(row.saturating_sub(first) as u64)
    }
}

/// How the rows of a draft are numbered in messages.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering {
    pub lines: LineNumbers,
    pub counts_from_zero: bool,
}

impl Numbering {
    pub fn place(&self, row: usize) -> Place {
        if self.counts_from_zero { Place::Row(row) } else { Place::Line(self.lines.of(row)) }
    }
}
