use std::ops::RangeInclusive;

use crate::Error;

/// The highest embedding dimension.
pub const MAX_DIM: usize = 1000;
/// The most histogram bins on each axis.
pub const MAX_BINS: usize = 1024;
/// The most values in a matrix that a function returns or builds: 8 GiB.
pub const MAX_MATRIX_VALUES: usize = 1 << 30;
/// Searches of more rows than this take turns, so that only one index is in memory.
pub const SIDE_BY_SIDE: usize = 150_000;
/// The highest dimension that a search over dimensions may reach.
pub(crate) const MAX_SEARCHED_DIM: usize = 100;
/// Any positive count that a series can hold; lags and windows below this cannot overflow.
pub(crate) const POSITIVE: RangeInclusive<usize> = 1..=ntsa_neighbors::MAX_ROWS;

/// Passes a whole-number setting through, or names it and its range.
pub fn check_count(name: &'static str, value: usize, range: RangeInclusive<usize>) -> Result<usize, Error> {
    let (min, max) = (*range.start(), *range.end());
    if range.contains(&value) { Ok(value) } else { Err(Error::Count { name, value, min, max }) }
}

/// Passes a real setting through, or names it and its range. NaN is in no range.
pub fn check_real(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<f64, Error> {
    let (min, max) = (*range.start(), *range.end());
    if range.contains(&value) { Ok(value) } else { Err(Error::Real { name, value, min, max }) }
}

/// An empty vector with room for a matrix. One that is past the limit or does not fit in memory is an error.
pub fn room_for_matrix(rows: usize, columns: usize) -> Result<Vec<f64>, Error> {
    if rows.saturating_mul(columns) > MAX_MATRIX_VALUES {
        return Err(Error::MatrixTooLarge { rows, columns });
    }
    let mut values = Vec::new();
    values.try_reserve_exact(rows * columns).map_err(|_| Error::OutOfMemory { rows, columns })?;
    Ok(values)
}
