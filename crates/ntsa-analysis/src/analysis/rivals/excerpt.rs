//! The part of a series that the rival explanations are tried on.

use ntsa_embedding::Samples;

use crate::analysis::statistics::{Moments, changes, mean_present};

/// A longer lag is shortened to about this by averaging neighbouring samples.
const LONGEST_LAG: usize = 12;
/// The most values that are kept, so that the cost does not grow with the length.
const MOST_VALUES: usize = 20_000;
/// With fewer values, a long lag comes from a trend and not from fine sampling.
const FEW_VALUES: usize = 2000;

/// The latest samples, in standard deviations from their mean. A NaN follows each group but the last.
pub(super) struct Excerpt {
    pub values: Vec<f64>,
    /// The samples that each value is the mean of.
    pub stride: usize,
    /// The lag, in values.
    pub lag: usize,
    /// The length of the longest group, in values.
    pub longest: usize,
}

impl Excerpt {
    pub fn of(samples: &Samples, lag: usize) -> Self {
        // A series that is slow for its length is left whole: its roughness is all there is to go by.
        let stride = (lag / LONGEST_LAG).min(samples.series().longest_group() / (MOST_VALUES / 10)).max(1);
        let standard = |value: &f64| (value - samples.mean()) / samples.deviation();
        let mean = |block: &[f64]| mean_present(block.iter().map(standard));
        let (mut values, mut longest) = (Vec::new(), 0);
        let mut groups: Vec<_> = samples.series().group_ranges().collect();
        while let Some(rows) = groups.pop().filter(|_| values.len() < MOST_VALUES) {
            if samples.values()[rows.clone()].iter().all(|value| value.is_nan()) {
                continue;
            }
            values.extend((!values.is_empty()).then_some(f64::NAN));
            let before = values.len();
            let blocks =
                samples.values()[rows].rchunks_exact(stride).map(mean).skip_while(|value| value.is_nan());
            values.extend(blocks.take(MOST_VALUES - before));
            longest = longest.max(values.len() - before);
        }
        values.reverse();
        Self { values, stride, lag: lag.div_ceil(stride), longest }
    }

    /// The same excerpt of its changes, in which a trend or a wandering level hardly shows.
    pub fn differenced(&self) -> Self {
        let steps = if self.values.len() < FEW_VALUES { 1 } else { self.lag.div_ceil(6) };
        let mut values = changes(&self.values, steps);
        let Moments { mean, variance, .. } = Moments::of(values.iter().copied());
        values.iter_mut().for_each(|value| *value = (*value - mean) / variance.sqrt());
        Self { values, longest: self.longest.saturating_sub(steps), ..*self }
    }
}
