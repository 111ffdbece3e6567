use ntsa_embedding::internal::{check_count, check_real};

use crate::Error;

/// Beyond this, every slope is as good as zero.
const MAX_RIDGE: f64 = 1e12;

/// What S-map may do besides weighting by θ. By default nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct SmapOptions {
    /// A penalty on the slopes, which steadies them where states are noisy or collinear (Cenci et al. 2019).
    ///
    /// Each fit minimises the weighted mean of its squared errors plus `ridge · Σ (slope · s)²`, where `s` is
    /// that coordinate's standard deviation in the library. So it has no units: at θ = 0, a ridge of 1 halves
    /// the slope of a lone coordinate.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_zero"))]
    pub ridge: f64,
    /// Each fit uses only this many of the nearest eligible states, and `r̄` is their mean distance. The time
    /// then grows with queries × neighbours. It must exceed the number of coordinates.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub neighbours: Option<usize>,
}

impl SmapOptions {
    pub(super) fn check(self, dim: usize) -> Result<(), Error> {
        check_real("the ridge", self.ridge, 0.0..=MAX_RIDGE)?;
        if let Some(count) = self.neighbours {
            check_count("S-map's number of neighbours", count, dim + 1..=u32::MAX as usize)?;
        }
        Ok(())
    }
}

#[cfg(feature = "serde")]
fn is_zero(value: &f64) -> bool {
    *value == 0.0
}
