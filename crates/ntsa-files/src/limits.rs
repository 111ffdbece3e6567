//! The sizes past which a file is refused.

/// The largest text or `.npy` input, in bytes (4 GiB).
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The largest workbook, in bytes (256 MiB). It is compressed, and is held in memory while it is read.
pub const MAX_WORKBOOK_BYTES: u64 = 256 << 20;

/// The longest line of text, in bytes (4 MiB).
pub const MAX_LINE_BYTES: usize = 4 << 20;

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 20_000;

/// The most cells in a table, counted after absent times are filled in. Each takes 8 bytes.
pub const MAX_CELLS: usize = 250_000_000;

/// The most rows that are added for absent times.
pub const MAX_FILLED_ROWS: usize = 10_000_000;

/// The most groups in a table.
pub const MAX_GROUPS: usize = 1_000_000;

/// Refuses a table of this shape if it is past [`MAX_COLUMNS`] or [`MAX_CELLS`].
pub(crate) fn check_shape(rows: usize, columns: usize) -> Result<(), crate::Error> {
    if columns > MAX_COLUMNS {
        return Err(crate::Error::TooManyColumns { columns, limit: MAX_COLUMNS });
    }
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(crate::Error::TooManyCells { rows, columns, limit: MAX_CELLS });
    }
    Ok(())
}
