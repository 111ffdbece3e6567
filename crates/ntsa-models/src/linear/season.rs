//! The fixed shape of a season: a sum of harmonics, each shrunk by how much it varies from cycle to cycle.

use std::f64::consts::TAU;

use super::stretch::Stretch;

const MOST_HARMONICS: usize = 14;
/// A period that is long or fractional is tabulated at this many phases.
const PHASES: usize = 512;
const PASSES: usize = 4;
/// Departures are clipped at this many times their mean size.
const CLIP: f64 = 2.5;
/// A harmonic loses this many times the power that noise would give it.
const SHRINKAGE: f64 = 1.5;
/// Noise gives a harmonic this many times its expected power about once in a thousand.
const SIGNIFICANT: f64 = 7.0;

/// The season's departure from the level, through one period.
#[derive(Debug, Clone)]
pub(super) struct Season {
    pub period: f64,
    shape: Vec<f64>,
    /// Whether any harmonic stands out from the noise.
    pub is_present: bool,
}

/// A sample's departure from the mean of the period around it, less the harmonics fitted so far.
struct Departure {
    value: f64,
    phase: usize,
    cycle: usize,
}

impl Season {
    /// Fits the harmonics one at a time, over a few passes, with outlying departures clipped.
    pub fn fit(stretches: &[Stretch], period: f64) -> Self {
        let is_short_and_whole = period.fract() == 0.0 && period <= PHASES as f64;
        let phases = if is_short_and_whole { period as usize } else { PHASES };
        let mut season = Self { period, shape: vec![0.0; phases], is_present: false };
        let mut departures = season.departures(stretches);
        let cycles = departures.last().map_or(0, |last| last.cycle + 1);
        let count = departures.len() as f64;
        if cycles < 2 {
            return season;
        }
        let circle: Vec<[f64; 2]> =
            (0..phases).map(|i| (TAU * i as f64 / phases as f64).sin_cos().into()).collect();
        let harmonics = ((period / 2.0) as usize).min(MOST_HARMONICS).min(departures.len() / 3);
        let mut amplitudes = vec![[0.0; 2]; harmonics];
        let mut limit = f64::INFINITY;
        // A wave's mean square is a half, except at two samples a cycle.
        let norm = |k: usize| if 2.0 * k as f64 == period { count } else { count / 2.0 };
        let project = |departures: &[Departure], k: usize, limit: f64| {
            let mut sums = vec![[0.0; 2]; cycles];
            for d in departures {
                let (value, wave) = (d.value.max(-limit).min(limit) / norm(k), circle[k * d.phase % phases]);
                sums[d.cycle][0] += value * wave[0];
                sums[d.cycle][1] += value * wave[1];
            }
            sums
        };
        for _ in 0..PASSES {
            for (k, amplitude) in (1..).zip(&mut amplitudes) {
                let step =
                    project(&departures, k, limit).iter().fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
                *amplitude = [amplitude[0] + step[0], amplitude[1] + step[1]];
                departures.iter_mut().for_each(|d| d.value -= dot(step, circle[k * d.phase % phases]));
            }
            limit = CLIP * departures.iter().map(|d| d.value.abs()).sum::<f64>() / count;
        }
        for (k, &amplitude) in (1..).zip(&amplitudes) {
            let scatter: f64 = project(&departures, k, 1.5 * limit).iter().map(|&sum| dot(sum, sum)).sum();
            let noise = scatter * cycles as f64 / (cycles - 1) as f64;
            season.is_present |= dot(amplitude, amplitude) > SIGNIFICANT * noise + 1e-20;
            let kept = (1.0 - SHRINKAGE * noise / dot(amplitude, amplitude)).max(0.0);
            for (phase, value) in season.shape.iter_mut().enumerate() {
                *value += kept * dot(amplitude, circle[k * phase % phases]);
            }
        }
        season
    }

    /// The season's value at a time.
    pub fn at(&self, time: usize) -> f64 {
        self.shape[self.part(time, self.shape.len())]
    }

    /// The nearest of `parts` evenly spaced phases to a time.
    pub fn part(&self, time: usize, parts: usize) -> usize {
        if parts as f64 == self.period {
            return time % parts;
        }
        ((time as f64 / self.period).fract() * parts as f64 + 0.5) as usize % parts
    }

    fn departures(&self, stretches: &[Stretch]) -> Vec<Departure> {
        let span = self.period.round() as usize;
        let mut departures = Vec::new();
        let mut first_cycle = 0;
        for stretch in stretches.iter().filter(|stretch| stretch.values.len() >= span) {
            let length = stretch.values.len();
            let mut totals = vec![(0.0, 0.0)];
            for (i, x) in stretch.values.iter().enumerate() {
                let (sum, count) = totals[i];
                totals.push(if x.is_nan() { (sum, count) } else { (sum + x, count + 1.0) });
            }
            let mean_from =
                |i: usize| (totals[i + span].0 - totals[i].0) / (totals[i + span].1 - totals[i].1);
            let last = length - span;
            let reach = span.min(last);
            let slope_from = |i: usize| (mean_from(i + reach) - mean_from(i)) / reach as f64;
            for (i, x) in stretch.values.iter().enumerate() {
                // Near the ends the window cannot be centred, so its mean is carried along the local slope.
                let from = i.saturating_sub(span / 2).min(last);
                let offset = (i - from) as f64 - (span - 1) as f64 / 2.0;
                let slope = slope_from(from.saturating_sub(reach / 2).min(last - reach));
                let value = x - mean_from(from) - if slope.is_finite() { slope * offset } else { 0.0 };
                if value.is_finite() {
                    let phase = self.part(stretch.time(i), self.shape.len());
                    departures.push(Departure { value, phase, cycle: first_cycle + i / span });
                }
            }
            first_cycle += length.div_ceil(span);
        }
        departures
    }
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
