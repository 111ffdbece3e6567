//! The scales on which an amount may be close to linear.

/// A rising map of samples that were divided by the model's unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Transform {
    None,
    /// The square root of the sample plus an offset, which keeps the slope finite at zero.
    Root(f64),
    /// The logarithm of the sample plus an offset.
    Log(f64),
}

impl Transform {
    /// The transforms that suit the samples: all three for an amount, and none for a series with a sign.
    pub fn candidates(samples: impl Iterator<Item = f64> + Clone) -> Vec<Self> {
        let mut positive: Vec<f64> = samples.clone().filter(|&x| x > 0.0).collect();
        if positive.is_empty() || samples.clone().any(|x| x < 0.0) {
            return vec![Self::None];
        }
        // An offset near the smallest usual amount keeps zeros and near-zeros from becoming outliers.
        let rank = positive.len() / 20;
        let small = positive.select_nth_unstable_by(rank, f64::total_cmp).1.max(1e-9);
        let has_zeros = samples.clone().any(|x| x == 0.0);
        let offset = if has_zeros { 0.5 * small } else { 0.1 * small };
        vec![Self::None, Self::Root(0.25 * offset), Self::Log(offset)]
    }

    /// The transformed sample. NaN stays NaN, and a negative amount counts as zero.
    pub fn apply(self, x: f64) -> f64 {
        let amount = if x < 0.0 { 0.0 } else { x };
        match self {
            Self::None => x,
            Self::Root(offset) => (amount + offset).sqrt(),
            Self::Log(offset) => (amount + offset).ln(),
        }
    }

    /// The inverse of [`apply`](Self::apply).
    pub fn undo(self, z: f64) -> f64 {
        match self {
            Self::None => z,
            Self::Root(offset) => z * z.abs() - offset,
            Self::Log(offset) => z.exp() - offset,
        }
    }

    /// The slope of [`apply`](Self::apply) at an amount.
    pub fn slope(self, x: f64) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Root(offset) => 0.5 / (x.max(0.0) + offset).sqrt(),
            Self::Log(offset) => 1.0 / (x.max(0.0) + offset),
        }
    }
}
