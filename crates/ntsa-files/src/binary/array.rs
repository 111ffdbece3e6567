//! Splits an array of NumPy or MATLAB into series.

use ntsa_table::{MAX_COLUMNS, check_shape};

use crate::Error;
use crate::cell::Missing;
use crate::expansion::Expansion;

/// An array with fewer rows than this, and ten times as many columns, can only hold a series in each row.
/// So can one with more columns than a table may have, such as 64 channels of EEG.
const MIN_ROWS: usize = 20;

/// How the stored values fall into series.
pub(super) struct Shape {
    samples: usize,
    series: usize,
    /// The series take turns, value by value.
    is_interleaved: bool,
    has_series_in_rows: bool,
}

/// One or more series of the same length, which is not 0.
pub(super) struct Array {
    pub columns: Vec<Vec<f64>>,
    has_series_in_rows: bool,
}

impl Shape {
    pub fn of(lengths: &[u64], is_stored_by_row: bool) -> Result<Self, Error> {
        let axes: Vec<_> =
            lengths.iter().map(|&length| length as usize).filter(|&length| length != 1).collect();
        let (rows, columns) = match axes[..] {
            [] => (1, 1),
            [rows] => (rows, 1),
            [rows, columns] => (rows, columns),
            _ => {
                let found = format!("an array of shape {lengths:?}");
                return Err(Error::Unsupported { found, advice: "reshape it to samples by channels" });
            }
        };
        let is_no_table = rows < MIN_ROWS || columns > MAX_COLUMNS;
        let has_series_in_rows = is_no_table && columns >= MIN_ROWS.max(rows.saturating_mul(10));
        let (samples, series) = if has_series_in_rows { (columns, rows) } else { (rows, columns) };
        check_shape(samples, series)?;
        if samples * series == 0 {
            return Err(Error::Empty);
        }
        let is_interleaved = series > 1 && is_stored_by_row != has_series_in_rows;
        Ok(Self { samples, series, is_interleaved, has_series_in_rows })
    }

    pub fn cells(&self) -> usize {
        self.samples * self.series
    }

    /// The columns grow as the values arrive, since the shape of a truncated file is a false promise.
    pub fn fill(
        self,
        expansion: &Expansion,
        mut next_value: impl FnMut() -> Result<f64, Error>,
    ) -> Result<Array, Error> {
        let mut columns = vec![Vec::new(); self.series];
        let (passes, run) = if self.is_interleaved { (self.samples, 1) } else { (1, self.samples) };
        for _ in 0..passes {
            for column in &mut columns {
                for _ in 0..run {
                    expansion.add_cells(1)?;
                    column.push(next_value()?);
                }
            }
        }
        Ok(Array { columns, has_series_in_rows: self.has_series_in_rows })
    }
}

impl Array {
    pub fn samples(&self) -> usize {
        self.columns[0].len()
    }

    /// What to tell the user if the rows were taken for series.
    pub fn note(&self, subject: &str) -> Option<String> {
        let (rows, values) = (self.columns.len(), self.samples());
        self.has_series_in_rows
            .then(|| format!("{subject} has {rows} rows of {values} values; each row was read as a series"))
    }

    /// `--missing inf` applies to an array as it does to text.
    pub fn blank_named_infinities(&mut self, missing: &Missing) {
        for value in self.columns.iter_mut().flatten().filter(|value| value.is_infinite()) {
            if missing.matches_text(if *value < 0.0 { b"-inf" } else { b"inf" }) {
                *value = f64::NAN;
            }
        }
    }
}

pub(super) fn not_numbers(contents: &str) -> Error {
    Error::Unsupported {
        found: format!("an array of {contents}"),
        advice: "save a plain array of floats or integers",
    }
}
