//! Columns as they come, before any is taken for time or for groups.

use crate::cells::Cells;
use crate::cells::dates::Dates;
use crate::cells::labels::Labels;
use crate::cells::numbers::Numbers;
use crate::place::{LineNumbers, Numbering};
use crate::reshape::missing::MissingRules;

/// Columns as they come from a file or a data frame. [`Draft::arrange`] makes a [`Table`](crate::Table) of
/// them, and reports whatever is wrong.
///
/// A column with an empty name is called by its position, counted from 1.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Draft {
    pub(crate) columns: Vec<(String, Cells)>,
    /// The positions of the columns that are series whatever they hold, ascending.
    pub(crate) declared_series: Vec<usize>,
    pub(crate) index: Option<Vec<f64>>,
    pub(crate) numbering: Numbering,
    pub(crate) empty_rows: Vec<EmptyRows>,
    pub(crate) missing: MissingRules,
    pub(crate) notes: Vec<String>,
}

/// A run of empty rows that a reader left out. In a table without times they may be missing samples.
#[derive(Clone, Copy, Debug, Default)]
pub struct EmptyRows {
    /// The row of the draft that follows them.
    pub before_row: usize,
    /// Rows with no cells at all, which are missing samples only in a single series.
    pub blank_lines: usize,
    /// Rows of empty cells.
    pub bare_rows: usize,
}

impl Draft {
    /// A draft with no columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column of numbers. NaN is a missing sample; an infinity is an error once the column is used.
    pub fn with_numbers(self, name: impl Into<String>, values: Vec<f64>) -> Self {
        self.with_column(name, Cells::Numbers(Numbers::from(values)))
    }

    /// Adds a column that is a series whatever it holds, such as one of a bare matrix. It is never taken for
    /// time or for row numbers, it stays if all of it is missing, it has no say in what the others are, and
    /// it is not searched for sentinels.
    pub fn with_series(mut self, name: impl Into<String>, values: Vec<f64>) -> Self {
        self.declared_series.push(self.columns.len());
        self.with_numbers(name, values)
    }

    /// Adds a column of dates, as seconds since 1970 on the local clock, which is `utc_offset_seconds` ahead
    /// of UTC if that is known. NaN is a missing time.
    pub fn with_dates(
        self,
        name: impl Into<String>,
        seconds: Vec<f64>,
        utc_offset_seconds: Option<i32>,
    ) -> Self {
        self.with_column(name, Cells::Dates(Dates::from_seconds(seconds, utc_offset_seconds)))
    }

    /// Adds a column of text: each row's code is an index into `names`, or `None` for a missing label.
    ///
    /// Text that spells dates, such as `2024-01-31`, is read as dates, as it would be in a file.
    pub fn with_labels(self, name: impl Into<String>, names: Vec<String>, codes: Vec<Option<u32>>) -> Self {
        self.with_column(name, Cells::Labels(Labels::from_codes(names, &codes)))
    }

    /// Adds a column that cannot be read, such as one of complex numbers. Using it gives `reason`.
    pub fn with_unusable(self, name: impl Into<String>, reason: String) -> Self {
        self.with_column(name, Cells::Unusable { reason })
    }

    /// Adds a column that was filled cell by cell.
    pub fn with_column(mut self, name: impl Into<String>, cells: Cells) -> Self {
        self.columns.push((name.into(), cells));
        self
    }

    /// Sets a data frame's unnamed index of numbers. It is no series and has no position among the columns.
    ///
    /// It is the time, under the name `index`, only as a last resort: there is no other time column and there
    /// are no groups, it is not simply 0, 1, 2 and so on, and it lies on an even grid with fewer gaps than
    /// single steps. If it descends it must also look like years, since a frame that was reversed on purpose
    /// has descending row numbers. Otherwise it is ignored.
    pub fn with_index(mut self, values: Vec<f64>) -> Self {
        self.index = Some(values);
        self
    }

    /// Makes messages say `row 7`, counted from 0, where they would say `line 8`.
    pub fn counting_from_zero(mut self) -> Self {
        self.numbering.counts_from_zero = true;
        self
    }

    /// Says on which line of a file each row stands.
    pub fn with_lines(mut self, lines: LineNumbers) -> Self {
        self.numbering.lines = lines;
        self
    }

    /// Says where empty rows were left out.
    pub fn with_empty_rows(mut self, mut empty_rows: Vec<EmptyRows>) -> Self {
        empty_rows.sort_by_key(|run| run.before_row);
        self.empty_rows = empty_rows;
        self
    }

    /// Sets the numbers that stand for a missing sample. They apply to series alone: 9999 is a fine time.
    pub fn with_missing_values(mut self, values: Vec<f64>) -> Self {
        self.missing.values = values;
        self
    }

    /// Adds sentences to the table's [notes](crate::Table::notes).
    pub fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.notes.extend(notes);
        self
    }
}
