//! The training samples in standard units, with their time scale and their noise.

use crate::{Error, Site};

/// The fewest samples from which an attractor can be learnt.
const MIN_SAMPLES: usize = 300;
/// The fewest and most samples in a cycle. With fewer it is a map, and with more the windows cost too much.
const PERIODS: std::ops::RangeInclusive<f64> = 5.0..=2000.0;
/// The fewest cycles that the record must hold.
const MIN_CYCLES: f64 = 8.0;
/// The most noise, in standard deviations of the series.
const MAX_NOISE: f64 = 0.15;
/// The most samples that an estimate of the time scale or the noise reads.
const PROBES: usize = 5000;

/// The offset and scale of the series.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Units {
    pub mean: f64,
    pub deviation: f64,
}

impl Units {
    pub fn of(values: &[f64]) -> Self {
        let present = || values.iter().filter(|x| !x.is_nan());
        // Sums are taken in units of the largest value, so that squares neither overflow nor vanish.
        let largest = present().fold(0.0, |largest: f64, x| largest.max(x.abs()));
        let count = present().count() as f64;
        let mean = present().map(|x| x / largest).sum::<f64>() / count;
        let variance = present().map(|x| (x / largest - mean).powi(2)).sum::<f64>() / count;
        Self { mean: mean * largest, deviation: variance.sqrt() * largest }
    }

    pub fn standardise(self, x: f64) -> f64 {
        (x - self.mean) / self.deviation
    }

    pub fn restore(self, x: f64) -> f64 {
        x * self.deviation + self.mean
    }
}

/// A series that looks like a flow.
pub(super) struct Record {
    /// The sites' standardised samples, with a NaN after each site so that no window spans two.
    pub values: Vec<f64>,
    pub units: Units,
    /// The samples in a typical cycle.
    pub period: f64,
    /// The standard deviation of the noise. It is too high for a clean series that is sampled coarsely.
    pub noise: f64,
    /// How many samples in a row are present, up to and including each.
    streaks: Vec<usize>,
}

impl Record {
    pub fn new(sites: &[Site]) -> Result<Self, Error> {
        Site::check(sites)?;
        let unsuited = |reason: &str| Error::Unsuited(format!("the series {reason} for a model of a flow"));
        let mut values: Vec<f64> =
            sites.iter().flat_map(|site| site.target().iter().copied().chain([f64::NAN])).collect();
        let count = values.iter().filter(|x| !x.is_nan()).count();
        if count < MIN_SAMPLES {
            return Err(unsuited("is too short"));
        }
        let units = Units::of(&values);
        if !units.deviation.is_normal() {
            return Err(unsuited("varies too little"));
        }
        values.iter_mut().for_each(|x| *x = units.standardise(*x));
        let longest = (count as f64 / MIN_CYCLES).min(*PERIODS.end());
        let noise = noise(&values).ok_or_else(|| unsuited("has too many gaps"))?;
        if noise > MAX_NOISE {
            return Err(unsuited("is too noisy"));
        }
        let period = period(&values, noise, longest).ok_or_else(|| unsuited("has too few cycles"))?;
        if period < *PERIODS.start() {
            return Err(unsuited("is too rough"));
        }
        let extend = |streak: &mut usize, x: &f64| {
            *streak = if x.is_finite() { *streak + 1 } else { 0 };
            Some(*streak)
        };
        let streaks = values.iter().scan(0, extend).collect();
        Ok(Self { values, units, period, noise, streaks })
    }

    /// The ends of the complete windows of `span` samples that `ahead` more samples follow.
    pub fn rows(&self, span: usize, ahead: usize) -> impl Iterator<Item = usize> {
        let is_complete = move |&(_, &streak): &(usize, &usize)| streak >= span + ahead;
        self.streaks.iter().enumerate().filter(is_complete).map(move |(last, _)| last - ahead)
    }
}

/// At most `count` of `items`, spread evenly.
///
/// Each is taken from a different place in its share, since a fixed stride could keep step with a cycle.
pub(crate) fn spread(items: &[usize], count: usize) -> Vec<usize> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    if items.len() <= count {
        return items.to_vec();
    }
    let edge = |share: usize| (share as u64 * items.len() as u64 / count as u64) as usize;
    let place =
        |share: usize| ((share as f64 * GOLDEN).fract() * (edge(share + 1) - edge(share)) as f64) as usize;
    (0..count).map(|share| items[edge(share) + place(share)]).collect()
}

/// Evenly spaced windows of `values`, few enough to be read many times.
fn probes(values: &[f64], length: usize) -> impl Iterator<Item = &[f64]> {
    values.windows(length).step_by((values.len() / PROBES) | 1)
}

/// The period of the sine whose autocorrelation starts to fall as the series' does, if it is at most `longest`.
///
/// Only the start of the fall is read, since the rest is slowed by any switching between lobes.
pub(crate) fn period(values: &[f64], noise: f64, longest: f64) -> Option<f64> {
    const CORRELATION: f64 = 0.95;
    let lags_per_period = std::f64::consts::TAU / CORRELATION.acos();
    let threshold = (2.0 * (1.0 - CORRELATION)).sqrt();
    let mut previous = 0.0;
    for lag in 1..=(longest / lags_per_period).ceil() as usize {
        let changes = probes(values, lag + 1).map(|window| window[lag] - window[0]).filter(|x| x.is_finite());
        let (sum, count) = changes.fold((0.0, 0.0), |(sum, count), x| (sum + x * x, count + 1.0));
        let change = f64::max(sum / count - 2.0 * noise * noise, 0.0).sqrt();
        if change >= threshold {
            return Some(lags_per_period * (lag as f64 - (change - threshold) / (change - previous)));
        }
        previous = change;
    }
    None
}

/// The noise, from the median sixth difference, which a smooth curve hardly reaches.
pub(crate) fn noise(values: &[f64]) -> Option<f64> {
    const SIXTH_DIFFERENCE: [f64; 7] = [1.0, -6.0, 15.0, -20.0, 15.0, -6.0, 1.0];
    const NORMAL_QUARTILE: f64 = 0.6745;
    let gain = SIXTH_DIFFERENCE.iter().map(|c| c * c).sum::<f64>().sqrt();
    let size = |window: &[f64]| window.iter().zip(SIXTH_DIFFERENCE).map(|(x, c)| x * c).sum::<f64>().abs();
    let mut sizes: Vec<f64> =
        probes(values, SIXTH_DIFFERENCE.len()).map(size).filter(|x| x.is_finite()).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).map(|median| median / (gain * NORMAL_QUARTILE))
}
