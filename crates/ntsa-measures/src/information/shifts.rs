//! Surrogates of the source: the same series, rotated in time within each group.
//!
//! A rotation keeps everything about the source but its timing. Groups on one calendar all move by the same
//! number of samples, since sites that share their weather are no independent evidence.

use ntsa_embedding::{Series, internal::stream};
use rand::RngExt;

/// The rotations of one test.
pub(super) struct Shifts<'a> {
    source: Series<'a>,
    /// The least shift in either direction. A shorter one would leave part of a point in place.
    least: usize,
    /// For each surrogate, the shift of the longest group. None is repeated.
    shifts: Vec<usize>,
    seed: u64,
}

impl<'a> Shifts<'a> {
    /// `wanted` rotations, or as many as there are, for points that span `span` samples.
    pub fn new(source: Series<'a>, span: usize, wanted: usize, seed: u64) -> Self {
        let least = span + 1;
        let choices = choices(source.longest_group(), least);
        let drawn = rand::seq::index::sample(&mut stream(seed, 0), choices, wanted.min(choices));
        Self { source, least, shifts: drawn.into_iter().map(|choice| least + choice).collect(), seed }
    }

    pub fn count(&self) -> usize {
        self.shifts.len()
    }

    /// The values of the `nth` surrogate.
    pub fn surrogate(&self, nth: usize) -> Vec<f64> {
        let Series { values, groups, .. } = self.source;
        let moves_as_one = groups.shares_calendar() || groups.boundaries().is_empty();
        let mut random = stream(self.seed, 1 + nth as u64);
        let mut rotated = values.to_vec();
        for group in self.source.group_ranges().filter(|group| !group.is_empty()) {
            let choices = choices(group.len(), self.least);
            let shift = if moves_as_one || choices == 0 {
                self.shifts[nth] % group.len()
            } else {
                self.least + random.random_range(0..choices)
            };
            rotated[group].rotate_right(shift);
        }
        rotated
    }
}

/// The number of rotations of `len` samples that move them `least` or more either way.
fn choices(len: usize, least: usize) -> usize {
    (len + 1).saturating_sub(2 * least)
}
