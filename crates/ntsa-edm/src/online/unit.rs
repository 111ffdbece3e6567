//! The unit in which a stream's states are indexed.
//!
//! Squared distances vanish below 1e-160, and the index tells nothing apart above 1e20. A batch is rescaled
//! once, but a stream shows its size only as it comes. The unit is a power of two, so it changes no rounding.

use std::collections::VecDeque;

/// A sample suits a unit if it is within this factor of it.
const SUITED: f64 = 1e12;
/// No sample may be more than this many units, or its square would overflow.
const LARGEST: f64 = 1e140;

#[derive(Debug)]
pub(super) struct Unit {
    size: f64,
    /// The samples other than zero that have suited it, and those that have not.
    suited: usize,
    unsuited: usize,
}

impl Default for Unit {
    fn default() -> Self {
        Self { size: 1.0, suited: 0, unsuited: 0 }
    }
}

impl Unit {
    /// The unit for the typical one of `samples`, so that a stray huge one does not squash the rest.
    pub fn of(samples: &VecDeque<f64>) -> Self {
        let mut sizes: Vec<f64> =
            samples.iter().map(|sample| sample.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let Some(&largest) = sizes.last() else { return Self::default() };
        let size = sizes[sizes.len() / 2].max(2.0 * largest / LARGEST).max(f64::MIN_POSITIVE);
        let exponent_bits = f64::INFINITY.to_bits();
        Self { size: f64::from_bits(size.to_bits() & exponent_bits), suited: sizes.len(), unsuited: 0 }
    }

    /// Takes note of a sample, among `kept` in all, and says whether it is time for another unit. That is seldom
    /// enough for the cost of a new index not to matter.
    pub fn is_outgrown_by(&mut self, sample: f64, kept: usize) -> bool {
        let size = sample.abs() / self.size;
        if (1.0 / SUITED..=SUITED).contains(&size) {
            self.suited += 1;
        } else if sample.abs() > 0.0 {
            self.unsuited += 1;
        }
        size > LARGEST || 4 * self.unsuited > self.suited.min(kept)
    }

    pub fn measure(&self, state: &[f64]) -> Vec<f64> {
        state.iter().map(|value| value / self.size).collect()
    }
}
