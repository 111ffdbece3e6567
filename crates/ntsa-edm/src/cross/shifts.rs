//! Copies of a series that are merely shifted in time, as a second kind of surrogate.
//!
//! A cycle whose period drifts, or is no whole number, leaves more behind than a seasonal surrogate keeps, and
//! any other series with that cycle then estimates the data better than the surrogates. But it estimates a
//! shifted copy just as well, which an effect does not. Wrapping the copies round would break their cycle,
//! so the ends are cut off instead, from the data too. Every group moves by the same offset, so whatever groups
//! on one calendar share at a time, they still share.

use ntsa_embedding::Series;

/// The longest shift is this share of the longest group, and at least this many samples.
const PART: usize = 6;
const LEAST_REACH: usize = 20;

pub(super) struct Shifts<'a> {
    series: Series<'a>,
    reach: usize,
    pub offsets: Vec<isize>,
}

impl<'a> Shifts<'a> {
    /// Up to `most` shifts, beyond `near` if there is room. None if the series is too short.
    pub fn new(series: Series<'a>, near: usize, most: usize) -> Option<Self> {
        let reach = (series.longest_group() / PART).max(LEAST_REACH);
        let all: Vec<isize> =
            (near.min(reach / 2) as isize + 1..=reach as isize).flat_map(|size| [size, -size]).collect();
        let count = most.min(all.len());
        let offsets = (0..count).map(|nth| all[nth * all.len() / count]).collect();
        (series.longest_group() >= 4 * reach).then_some(Self { series, reach, offsets })
    }

    /// Each group's middle, taken from `offset` later. It has the data's gaps, and the copy's own are bridged.
    pub fn copy(&self, offset: isize) -> Vec<f64> {
        let values = self.series.values;
        let mut copy = vec![f64::NAN; values.len()];
        for group in self.series.group_ranges() {
            let mut latest =
                values[group.clone()].iter().copied().find(|value| !value.is_nan()).unwrap_or(f64::NAN);
            for row in group.start + self.reach..group.end.saturating_sub(self.reach) {
                latest = Some(values[row.wrapping_add_signed(offset)])
                    .filter(|value| !value.is_nan())
                    .unwrap_or(latest);
                copy[row] = if values[row].is_nan() { f64::NAN } else { latest };
            }
        }
        copy
    }
}
