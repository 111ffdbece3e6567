//! Splits rows into groups by a column of labels.

use std::collections::HashMap;
use std::ops::Range;

use crate::error::printable;
use crate::{Error, MAX_GROUPS};

/// The group of each row, numbered in order of first appearance.
pub(crate) struct Labels {
    pub column: usize,
    numbers: HashMap<Vec<u8>, u32>,
    names: Vec<String>,
    rows: Vec<u32>,
}

impl Labels {
    pub fn new(column: usize) -> Self {
        Self { column, numbers: HashMap::new(), names: Vec::new(), rows: Vec::new() }
    }

    pub fn push(&mut self, label: &[u8], line: u64, column: &str) -> Result<(), Error> {
        let number = match self.numbers.get(label) {
            Some(&number) => number,
            None if label.is_empty() => return Err(Error::NoGroup { line, column: column.into() }),
            None if self.names.len() == MAX_GROUPS => return Err(Error::TooManyGroups { limit: MAX_GROUPS }),
            None => {
                let number = self.names.len() as u32;
                self.numbers.insert(label.into(), number);
                self.names.push(printable(label));
                number
            }
        };
        self.rows.push(number);
        Ok(())
    }

    /// Stacks the groups one below another, each with its rows in the order of the file.
    pub fn stack(self) -> (Groups, RowOrder) {
        let mut order = Vec::new();
        if !self.rows.is_sorted() {
            order.extend(0..self.rows.len() as u32);
            order.sort_by_key(|&row| self.rows[row as usize]);
        }
        let order = RowOrder(order);
        let group = |row| self.rows[order.in_file(row)];
        let starts = (1..self.rows.len()).filter(|&row| group(row) != group(row - 1)).collect();
        (Groups { names: self.names, starts, rows: self.rows.len() }, order)
    }
}

/// The file's row for each stacked row. Empty if no row moved.
#[derive(Default)]
pub(crate) struct RowOrder(Vec<u32>);

impl RowOrder {
    pub fn in_file(&self, row: usize) -> usize {
        self.0.get(row).map_or(row, |&row| row as usize)
    }

    pub fn apply(&self, values: &mut Vec<f64>) {
        if !self.0.is_empty() && !values.is_empty() {
            *values = self.0.iter().map(|&row| values[row as usize]).collect();
        }
    }
}

/// Consecutive runs of rows. A table without a group column is one nameless run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    pub names: Vec<String>,
    /// The first row of every group but the first.
    pub starts: Vec<usize>,
    pub rows: usize,
}

impl Groups {
    pub fn containing(&self, row: usize) -> Option<usize> {
        (row < self.rows).then(|| self.starts.partition_point(|&start| start <= row))
    }

    pub fn range(&self, group: usize) -> Range<usize> {
        let start = group.checked_sub(1).map_or(0, |previous| self.starts[previous]);
        start..self.starts.get(group).copied().unwrap_or(self.rows)
    }

    /// Every row that has a row of its own group above it.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        (0..=self.starts.len()).flat_map(|group| self.range(group).skip(1))
    }
}
