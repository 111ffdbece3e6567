//! The units that a column is modelled in.

use super::scale::Scale;

/// Amounts less skewed than this are left as they are.
const LEAST_SKEW: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Plain,
    Root,
    Log,
}

/// A root or log, if any, and then standard units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform {
    pub shape: Shape,
    /// Whether no value was negative.
    is_amount: bool,
    /// Added to amounts that can be zero.
    offset: f64,
    /// Roots and logs are taken of no less than this.
    floor: f64,
    scale: Scale,
}

impl Transform {
    /// The plain transform, and then those worth trying on these values.
    pub fn candidates(values: impl Iterator<Item = f64> + Clone) -> Vec<Self> {
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let least_positive = values.clone().filter(|&x| x > 0.0).fold(f64::INFINITY, f64::min);
        let scale = Scale::of(values.clone());
        let plain = Self { shape: Shape::Plain, is_amount: least >= 0.0, offset: 0.0, floor: 0.0, scale };
        if !plain.is_amount || plain.skew(values.clone()) < LEAST_SKEW {
            return vec![plain];
        }
        // One stray tiny value must not stretch the logs of all the zeros.
        let offset = if least > 0.0 { 0.0 } else { least_positive.max(0.01 * scale.unit()) };
        let bent = |shape| {
            let bent = Self { shape, offset, floor: (0.5 * least).max(offset), ..plain };
            Self { scale: Scale::of(values.clone().map(|x| bent.bend(x))), ..bent }
        };
        vec![plain, bent(Shape::Root), bent(Shape::Log)]
    }

    /// The third moment of the transformed values.
    pub fn skew(&self, values: impl Iterator<Item = f64>) -> f64 {
        let cubes = values.filter(|x| !x.is_nan()).map(|x| self.apply(x).powi(3));
        let (sum, count) = cubes.fold((0.0, 0.0_f64), |(sum, count), cube| (sum + cube, count + 1.0));
        sum / count.max(1.0)
    }

    fn lift(&self, value: f64) -> f64 {
        if value + self.offset < self.floor { self.floor } else { value + self.offset }
    }

    fn bend(&self, value: f64) -> f64 {
        match self.shape {
            Shape::Plain => value,
            Shape::Root => self.lift(value).sqrt(),
            Shape::Log => self.lift(value).ln(),
        }
    }

    pub fn apply(&self, value: f64) -> f64 {
        self.scale.standard(self.bend(value))
    }

    pub fn restore(&self, standard: f64) -> f64 {
        let bent = self.scale.restore(standard);
        let value = match self.shape {
            Shape::Plain => bent,
            Shape::Root => bent * bent.abs() - self.offset,
            Shape::Log => bent.exp() - self.offset,
        };
        value.clamp(if self.is_amount { 0.0 } else { f64::MIN }, f64::MAX)
    }

    /// The change in the data for each standard unit, near `value`.
    pub fn stretch(&self, value: f64) -> f64 {
        self.scale.unit()
            * match self.shape {
                Shape::Plain => 1.0,
                Shape::Root => 2.0 * self.lift(value).sqrt(),
                Shape::Log => self.lift(value),
            }
    }
}
