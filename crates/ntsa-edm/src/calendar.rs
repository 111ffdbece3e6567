//! Rows as times. Groups on one calendar share their times; otherwise each row is a time of its own.

use std::ops::Range;

use ntsa_embedding::Series;

use crate::data::{by_group, merged};

/// The times that some rows fall on, as ascending ranges that neither touch nor overlap.
pub(crate) struct Times(Vec<Range<usize>>);

impl Times {
    pub fn of_ranges(series: Series, rows: impl IntoIterator<Item = Range<usize>>) -> Self {
        if !series.groups.shares_calendar() {
            return Self(merged(rows));
        }
        let parts = rows.into_iter().flat_map(|range| by_group(series, range));
        Self(merged(parts.map(|part| {
            let first = series.groups.time_of(part.rows.start);
            first..first + part.rows.len()
        })))
    }

    pub fn of_rows(series: Series, rows: &[usize]) -> Self {
        let runs = rows.chunk_by(|&row, &next| row + 1 == next);
        Self::of_ranges(series, runs.map(|run| run[0]..run[0] + run.len()))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    /// Whether some time is in both.
    pub fn meets(&self, other: &Self) -> bool {
        Self(merged(self.0.iter().chain(&other.0).cloned())).count() < self.count() + other.count()
    }
}
