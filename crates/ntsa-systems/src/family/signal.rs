//! The parts from which specimens are built.

use std::f64::consts::TAU;

use libm::{cos, exp, pow, sincos, tanh};

use super::dice::Dice;
use super::{Nature, Specimen};

const FEWEST_SAMPLES_PER_CYCLE: f64 = 6.0;
const MOST_SAMPLES_PER_CYCLE: f64 = 100.0;
/// Nothing can be said of a record with fewer cycles.
const FEWEST_CYCLES: f64 = 12.0;

/// Draws a clean specimen of a given length.
pub(super) type Source = fn(&mut Dice, usize) -> Specimen;

/// A specimen with no measurement noise, of which only the nature is known.
pub(super) fn specimen(kind: &'static str, nature: Nature, values: Vec<f64>) -> Specimen {
    Specimen { kind, nature, values, noise: 0.0, exponents: Vec::new(), period: None, change: None }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The standard deviation.
pub(super) fn spread(values: &[f64]) -> f64 {
    let centre = mean(values);
    (values.iter().map(|value| (value - centre) * (value - centre)).sum::<f64>() / values.len() as f64).sqrt()
}

/// Shifted and scaled to mean 0 and variance 1.
pub(super) fn standard(values: Vec<f64>) -> Vec<f64> {
    let (centre, unit) = (mean(&values), spread(&values).max(f64::MIN_POSITIVE));
    values.into_iter().map(|value| (value - centre) / unit).collect()
}

pub(super) fn add(values: &mut [f64], weight: f64, others: &[f64]) {
    for (value, other) in values.iter_mut().zip(others) {
        *value += weight * other;
    }
}

/// Samples in a cycle: at least `fewest`, if a record of `len` then still holds enough cycles.
pub(super) fn cycle_length(dice: &mut Dice, len: usize, fewest: f64) -> f64 {
    let most = (len as f64 / FEWEST_CYCLES).clamp(FEWEST_SAMPLES_PER_CYCLE, MOST_SAMPLES_PER_CYCLE);
    dice.log_between(fewest.min(0.7 * most).max(FEWEST_SAMPLES_PER_CYCLE), most)
}

pub(super) fn white(dice: &mut Dice, len: usize) -> Vec<f64> {
    (0..len).map(|_| dice.normal()).collect()
}

/// White noise through `order` low-pass filters, each with a memory of `timescale` samples.
pub(super) fn smooth(dice: &mut Dice, len: usize, timescale: f64, order: usize) -> Vec<f64> {
    let pole = exp(-1.0 / timescale);
    let warm_up = (timescale * (4 + 2 * order) as f64) as usize;
    let mut values = white(dice, warm_up + len);
    for _ in 0..order {
        for at in 1..values.len() {
            values[at] += pole * values[at - 1];
        }
    }
    standard(values.split_off(warm_up))
}

/// Gaussian noise in a band around `period`, whose swings keep their size for about `memory` samples.
pub(super) fn band(dice: &mut Dice, len: usize, period: f64, memory: f64) -> Vec<f64> {
    let order = dice.whole(1, 6);
    let [even, odd] = [(); 2].map(|()| smooth(dice, len, memory / (order as f64).sqrt(), order));
    let carried = |at: usize| {
        let (sine, cosine) = sincos(TAU * at as f64 / period);
        even[at] * cosine + odd[at] * sine
    };
    standard((0..len).map(carried).collect())
}

/// Gaussian noise whose power falls as frequency to the `slope`, from 0 to 2: a sum of red noises.
pub(super) fn power_law(dice: &mut Dice, len: usize, slope: f64) -> Vec<f64> {
    let mut values = vec![0.0; len];
    let mut timescale = 0.3;
    while timescale < len as f64 {
        let (pole, weight) = (exp(-1.0 / timescale), pow(timescale, (slope - 1.0) / 2.0));
        let gain = (1.0 - pole * pole).sqrt();
        let mut red = dice.normal();
        for value in &mut values {
            red = pole * red + gain * dice.normal();
            *value += weight * red;
        }
        timescale *= 5.0;
    }
    standard(values)
}

/// Bends the scale, keeping the order of the values.
pub(super) fn distort(dice: &mut Dice, values: Vec<f64>) -> Vec<f64> {
    let values = standard(values);
    // A spiky series is bent less, or its largest spike would be all that is left.
    let reach = values.iter().fold(3.0, |reach, value| value.abs().max(reach));
    let strength = dice.between(0.3, 1.0) * 3.0 / reach;
    let bend = dice.pick::<fn(f64) -> f64>(&[exp, |x| -exp(-x), tanh, |x| x + x * x * x]);
    values.into_iter().map(|value| bend(strength * value)).collect()
}

/// The shape of one cycle, as a sum of harmonics.
pub(super) struct Waveform(Vec<Harmonic>);

struct Harmonic {
    size: f64,
    shift: f64,
}

impl Waveform {
    /// Up to `most` harmonics, of which the first is the largest.
    pub(super) fn draw(dice: &mut Dice, most: usize) -> Self {
        let decay = dice.between(0.7, 2.5);
        let harmonic = |nth: usize| Harmonic {
            size: if nth == 1 { 1.0 } else { dice.between(0.3, 1.2) * pow(nth as f64, -decay) },
            shift: dice.between(0.0, TAU),
        };
        let mut harmonics: Vec<_> = (1..=most).map(harmonic).collect();
        harmonics.truncate(dice.whole(1, most));
        Self(harmonics)
    }

    /// The value at a phase, counted in cycles.
    pub(super) fn at(&self, phase: f64) -> f64 {
        let angle = TAU * phase.fract();
        self.0.iter().zip(1..).map(|(wave, nth)| wave.size * cos(f64::from(nth) * angle + wave.shift)).sum()
    }
}

/// A bell-shaped part of a pulse. Its place and width are shares of the pulse's length.
#[derive(Clone, Copy)]
pub(super) struct Wave {
    pub(super) place: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

/// A shape that is repeated at given times.
pub(super) struct Pulse {
    pub(super) waves: Vec<Wave>,
    /// In samples.
    pub(super) length: f64,
}

impl Pulse {
    /// One tall wave, and up to `most - 1` others.
    pub(super) fn draw(dice: &mut Dice, length: f64, most: usize) -> Self {
        let mut waves = vec![Wave { place: 0.3, width: dice.log_between(0.02, 0.12), height: 1.0 }];
        for _ in 1..dice.whole(most.min(2), most) {
            let (place, width) = (dice.between(0.0, 0.8), dice.log_between(0.02, 0.12));
            waves.push(Wave { place, width, height: dice.sign() * dice.between(0.15, 0.6) });
        }
        Self { waves, length }
    }

    /// Adds the pulse, `size` times as tall, from the time `start` in samples.
    pub(super) fn add_to(&self, values: &mut [f64], start: f64, size: f64) {
        /// A bell is below rounding this many widths from its centre.
        const REACH: f64 = 8.0;
        /// A narrower wave could fall between two samples, which a recorder's filter prevents.
        const NARROWEST: f64 = 0.6;
        for wave in &self.waves {
            let (centre, width) =
                (start + wave.place * self.length, (wave.width * self.length).max(NARROWEST));
            let (first, end) = ((centre - REACH * width) as usize, (centre + REACH * width + 1.0) as usize);
            for (at, value) in values.iter_mut().enumerate().take(end).skip(first) {
                let distance = (at as f64 - centre) / width;
                *value += size * wave.height * exp(-0.5 * distance * distance);
            }
        }
    }
}

/// Where the series peaks, having risen by `swing` before and fallen by as much after.
pub(super) fn peaks(values: &[f64], swing: f64) -> Vec<usize> {
    let mut found = Vec::new();
    let (mut direction, mut extreme) = (-1.0, 0);
    for (at, value) in values.iter().enumerate() {
        let gain = direction * (value - values[extreme]);
        if gain > 0.0 {
            extreme = at;
        } else if gain < -swing {
            if direction > 0.0 {
                found.push(extreme);
            }
            (direction, extreme) = (-direction, at);
        }
    }
    found
}

/// The mean distance from each peak to the `nth` after it, if there are enough of them.
pub(super) fn mean_interval(peaks: &[usize], nth: usize) -> Option<f64> {
    let intervals: Vec<f64> = peaks.windows(nth + 1).map(|run| (run[nth] - run[0]) as f64).collect();
    (intervals.len() >= 3).then(|| mean(&intervals))
}
