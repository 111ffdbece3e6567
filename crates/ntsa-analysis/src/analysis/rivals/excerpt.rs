//! The part of a series that the rival explanations are tried on.

use ntsa_embedding::Samples;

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
        let mean = |block: &[f64]| {
            let standard = block
                .iter()
                .filter(|value| !value.is_nan())
                .map(|value| (value - samples.mean()) / samples.deviation());
            standard.clone().sum::<f64>() / standard.count() as f64
        };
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

    /// The change to each value over so many steps.
    pub fn changes(&self, steps: usize) -> Vec<f64> {
        self.values.iter().zip(self.values.iter().skip(steps)).map(|(early, late)| late - early).collect()
    }

    /// The same excerpt of its changes, in which a trend or a wandering level hardly shows.
    pub fn differenced(&self) -> Self {
        let steps = if self.values.len() < FEW_VALUES { 1 } else { self.lag.div_ceil(6) };
        let mut values = self.changes(steps);
        let Moments { mean, variance, .. } = Moments::of(values.iter().copied());
        values.iter_mut().for_each(|value| *value = (*value - mean) / variance.sqrt());
        Self { values, longest: self.longest.saturating_sub(steps), ..*self }
    }
}

/// The count, the mean and the central moments of the values that are there.
pub(super) struct Moments {
    pub count: usize,
    pub mean: f64,
    pub variance: f64,
    pub skewness: f64,
    pub kurtosis: f64,
}

impl Moments {
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let present = values.filter(|value| value.is_finite());
        let (sum, count) = present.clone().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
        let mean = sum / count as f64;
        let [mut squares, mut cubes, mut fourths] = [0.0; 3];
        for offset in present.map(|value| value - mean) {
            squares += offset.powi(2);
            cubes += offset.powi(3);
            fourths += offset.powi(4);
        }
        let [variance, third, fourth] = [squares, cubes, fourths].map(|sum| sum / count as f64);
        Self {
            count,
            mean,
            variance,
            skewness: third / variance.powf(1.5),
            kurtosis: fourth / variance.powi(2),
        }
    }

    /// Of the changes over `steps` values.
    pub fn of_changes(values: &[f64], steps: usize) -> Self {
        Self::of(values.iter().zip(values.iter().skip(steps)).map(|(early, late)| late - early))
    }

    pub fn mean_square(&self) -> f64 {
        self.variance + self.mean * self.mean
    }
}

/// The value that this share of the finite `values` lie below; NaN if there are none.
pub(super) fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut finite: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
    let Some(last) = finite.len().checked_sub(1) else { return f64::NAN };
    *finite.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1
}

/// How far the top of the parabola through three evenly spaced heights lies from the middle one, and its height.
pub(super) fn summit([before, own, after]: [f64; 3]) -> (f64, f64) {
    let bend = 2.0 * own - before - after;
    let shift =
        if bend > 0.0 { ((after - before) / (2.0 * bend)).clamp(-0.5, 0.5) } else { return (0.0, own) };
    (shift, own + shift * (after - before) / 4.0)
}
