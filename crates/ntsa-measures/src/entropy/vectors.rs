//! Which delay vectors a series holds.

use std::ops::Range;

use ntsa_embedding::{Error, MAX_MATRIX_VALUES};

/// Samples in groups, and the lag at which vectors are read from them.
pub(super) struct Vectors<'a> {
    pub values: &'a [f64],
    pub groups: &'a [Range<usize>],
    pub lag: usize,
}

impl Vectors<'_> {
    /// For each sample, how many values a vector that starts there can have before a gap or its group's end.
    /// The count stops at 255.
    pub fn lengths(&self) -> Vec<u8> {
        let mut lengths = vec![0_u8; self.values.len()];
        for group in self.groups {
            let (values, lengths) = (&self.values[group.clone()], &mut lengths[group.clone()]);
            for (at, value) in values.iter().enumerate().rev() {
                let rest = lengths.get(at + self.lag).copied().unwrap_or(0);
                lengths[at] = if value.is_nan() { 0 } else { rest.saturating_add(1) };
            }
        }
        lengths
    }

    /// Fails unless there are two vectors of `dim` values to compare, and room for a table of them all.
    pub fn check(&self, lengths: &[u8], dim: usize) -> Result<usize, Error> {
        let found = lengths.iter().filter(|&&length| usize::from(length) >= dim).count();
        check_enough(self.values.len(), dim, self.lag, found)?;
        if lengths.len().saturating_mul(dim) > MAX_MATRIX_VALUES {
            return Err(Error::MatrixTooLarge { rows: lengths.len(), columns: dim });
        }
        Ok(found)
    }
}

/// Fails if a series of `len` samples has fewer than two vectors, and says whether its length is to blame.
pub(super) fn check_enough(len: usize, dim: usize, lag: usize, found: usize) -> Result<(), Error> {
    let needed = (dim - 1).saturating_mul(lag).saturating_add(2);
    if len < needed {
        Err(Error::TooShort { purpose: "an entropy at this dimension and lag", len, needed })
    } else if found < 2 {
        Err(Error::TooFewVectors { dim, lag, found, needed: 2 })
    } else {
        Ok(())
    }
}
