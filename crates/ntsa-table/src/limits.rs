//! The sizes past which a table is refused.

use crate::error::Error;

/// The most columns that a reader takes from a file.
pub const MAX_COLUMNS: usize = 20_000;

/// The most cells that a table may reach by reading, filling in absent times or joining. Each takes 8 bytes.
pub const MAX_CELLS: usize = 250_000_000;

/// The most rows that are added for absent times.
pub const MAX_FILLED_ROWS: usize = 10_000_000;

/// The most groups in a table.
pub const MAX_GROUPS: usize = 1_000_000;

/// More absent rows than this for each row present points to a mistyped time or step, not to a gap.
const MAX_ABSENT_PER_ROW: usize = 20;

/// The most rows that are added for absent times, where so many are present.
pub(crate) fn max_absent_rows(present: usize) -> usize {
    MAX_ABSENT_PER_ROW.saturating_mul(present).clamp(1000, MAX_FILLED_ROWS)
}

/// Refuses a table of this shape if it is past [`MAX_COLUMNS`] or [`MAX_CELLS`].
///
/// # Errors
///
/// [`Error::TooManyColumns`] or [`Error::TooManyCells`].
#[inline]
pub fn check_shape(rows: usize, columns: usize) -> Result<(), Error> {
    if columns > MAX_COLUMNS {
        return Err(Error::TooManyColumns { columns, limit: MAX_COLUMNS });
    }
    check_cells(rows, columns)
}

/// Columns that are in memory already may be any number, but may not grow past [`MAX_CELLS`].
#[inline]
pub(crate) fn check_cells(rows: usize, columns: usize) -> Result<(), Error> {
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(Error::TooManyCells { rows, columns, limit: MAX_CELLS });
    }
    Ok(())
}
