use fearless_simd::prelude::*;

mod sealed {
    pub trait Sealed {
        const IS_MAXIMUM: bool;
    }
}

/// A way to measure distance: [`Euclidean`] or [`Maximum`]. The trait is sealed.
pub trait Norm: sealed::Sealed + Copy + Send + Sync + 'static {
    /// The distance between two points, over the coordinates that both have.
    fn distance(self, a: &[f64], b: &[f64]) -> f64 {
        finish::<Self>(reduced::<Self>(a, b))
    }
}

/// The square root of the sum of squared differences.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Euclidean;

/// The largest absolute difference, also called the Chebyshev norm.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Maximum;

impl sealed::Sealed for Euclidean {
    const IS_MAXIMUM: bool = false;
}
impl sealed::Sealed for Maximum {
    const IS_MAXIMUM: bool = true;
}
impl Norm for Euclidean {}
impl Norm for Maximum {}

pub(crate) const fn is_maximum<N: Norm>() -> bool {
    N::IS_MAXIMUM
}

/// The reduced distance: the form that is cheap to compare, which for [`Euclidean`] is the square.
///
/// Coordinates are added in order and without fused multiply-add, so every CPU gets the same bits.
#[inline(always)]
pub(crate) fn reduced<N: Norm>(a: &[f64], b: &[f64]) -> f64 {
    let gaps = a.iter().zip(b).map(|(a, b)| a - b);
    gaps.fold(0.0, |sum, gap| if N::IS_MAXIMUM { gap.abs().max(sum) } else { sum + gap * gap })
}

/// One step of [`reduced`], on every lane.
#[inline(always)]
pub(crate) fn extend<S: Simd, N: Norm, V: SimdFloat<S>>(sum: V, gap: V) -> V {
    if N::IS_MAXIMUM { gap.abs().max(sum) } else { sum + gap * gap }
}

#[inline(always)]
pub(crate) fn finish<N: Norm>(reduced: f64) -> f64 {
    if N::IS_MAXIMUM { reduced } else { reduced.sqrt() }
}

/// The lowest reduced distance that finishes at `distance` or more.
pub(crate) fn reaching<N: Norm>(distance: f64) -> f64 {
    if N::IS_MAXIMUM {
        return distance;
    }
    let mut square = distance * distance;
    while square > 0.0 && square.next_down().sqrt() >= distance {
        square = square.next_down();
    }
    while square.sqrt() < distance {
        square = square.next_up();
    }
    square
}
