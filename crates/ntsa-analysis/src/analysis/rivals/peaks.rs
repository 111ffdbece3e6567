//! The peaks of a series, in order. Chaos leaves a rule from each peak to the next; a heartbeat or a train of random
//! pulses does not, however predictable the shape of one pulse is.

use super::excerpt::{Excerpt, quantile, summit};

/// A peak rises and falls by this share of the series' range, and by this many deviations of its noise.
const SHARE_OF_RANGE: f64 = 0.12;
const NOISE_DEVIATIONS: f64 = 5.0;
/// The share of the values that are left out of that range at either end.
const TAIL: f64 = 0.002;
/// The median size of a normal variable.
const NORMAL_QUARTILE: f64 = 0.6745;

/// The latest peaks, oldest first. A NaN stands for those that a gap may hide.
#[derive(Default)]
pub(super) struct Peaks {
    pub heights: Vec<f64>,
    /// The time since the peak before.
    pub intervals: Vec<f64>,
}

impl Peaks {
    pub fn find(excerpt: &Excerpt) -> Self {
        let width = (excerpt.lag / 2) | 1;
        let mean = |window: &[f64]| {
            let present = window.iter().filter(|value| !value.is_nan());
            present.clone().sum::<f64>() / present.count() as f64
        };
        let smooth: Vec<f64> = excerpt.values.windows(width).map(mean).collect();
        let range = quantile(smooth.iter().copied(), 1.0 - TAIL) - quantile(smooth.iter().copied(), TAIL);
        let noise = noise(&excerpt.values) / (width as f64).sqrt();
        let swing = (SHARE_OF_RANGE * range).max((NOISE_DEVIATIONS * noise).min(range / 3.0));

        let mut peaks = Self::default();
        let (mut last_time, mut lowest, mut highest) = (f64::NAN, f64::INFINITY, None::<usize>);
        for (time, &value) in smooth.iter().enumerate() {
            match highest {
                _ if value.is_nan() => (last_time, lowest, highest) = (f64::NAN, f64::INFINITY, None),
                Some(top) if value > smooth[top] => highest = Some(time),
                Some(top) if value < smooth[top] - swing => {
                    let (shift, height) = summit([smooth[top - 1], smooth[top], smooth[top + 1]]);
                    peaks.heights.push(if last_time.is_nan() { f64::NAN } else { height });
                    peaks.intervals.push(top as f64 + shift - last_time);
                    (last_time, lowest, highest) = (top as f64 + shift, value, None);
                }
                None if value > lowest + swing => highest = Some(time),
                None => lowest = lowest.min(value),
                Some(_) => {}
            }
        }
        peaks
    }
}

/// The standard deviation of white noise, from fourth differences, which a smooth curve hardly reaches.
pub(super) fn noise(values: &[f64]) -> f64 {
    const WEIGHTS: [f64; 5] = [1.0, -4.0, 6.0, -4.0, 1.0];
    let difference =
        |window: &[f64]| window.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum::<f64>().abs();
    let gain = WEIGHTS.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
    quantile(values.windows(WEIGHTS.len()).map(difference), 0.5) / (gain * NORMAL_QUARTILE)
}
