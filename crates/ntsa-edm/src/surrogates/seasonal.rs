//! Takes the mean cycle out of a series, and puts it back into a surrogate of the rest.

use crate::transform::phase;

/// With fewer samples at some phase, its spread is too uncertain to keep.
const FOR_A_SPREAD: usize = 8;

pub(super) struct Season {
    period: f64,
    /// The mean and the standard deviation at each phase.
    moments: Vec<(f64, f64)>,
}

impl Season {
    /// Leaves `values`, which were sampled at `times`, with no mean and the same spread at every phase.
    pub fn take_out(period: f64, times: &[usize], values: &mut [f64]) -> Self {
        let moments = moments(period, times, values);
        for (&time, value) in times.iter().zip(values) {
            let (mean, spread) = moments[phase(time, period)];
            *value = if spread > 0.0 { (*value - mean) / spread } else { 0.0 };
        }
        Self { period, moments }
    }

    /// Gives `values` exactly the data's cycle. A chance cycle of their own would blur it, and the data would
    /// then stand out from their surrogates for that alone.
    pub fn restore(&self, times: &[usize], values: &mut [f64]) {
        Self::take_out(self.period, times, values);
        for (&time, value) in times.iter().zip(values) {
            let (mean, spread) = self.moments[phase(time, self.period)];
            *value = mean + spread * *value;
        }
    }
}

fn moments(period: f64, times: &[usize], values: &[f64]) -> Vec<(f64, f64)> {
    // The count, the mean and the sum of squares about it, by Welford's rule.
    let mut sums = vec![(0, 0.0, 0.0); period.round() as usize];
    for (&time, value) in times.iter().zip(values) {
        let (count, mean, squares) = &mut sums[phase(time, period)];
        let step = value - *mean;
        *count += 1;
        *mean += step / *count as f64;
        *squares += step * (value - *mean);
    }
    let pooled = sums.iter().map(|sum| sum.2).sum::<f64>() / values.len() as f64;
    let by_phase = sums.iter().all(|sum| sum.0 >= FOR_A_SPREAD);
    let variance = |count: usize, squares: f64| if by_phase { squares / count as f64 } else { pooled };
    sums.into_iter().map(|(count, mean, squares)| (mean, variance(count, squares).sqrt())).collect()
}
