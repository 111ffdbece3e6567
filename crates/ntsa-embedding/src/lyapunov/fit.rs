//! Finds the straight stretch of a divergence curve.

use super::curves::Curves;

/// By this rise, pairs have turned to the direction of fastest growth. All levels are in nats.
const TURNED: f64 = 0.5;
/// This far below the curve's top, the first pairs reach the attractor's size and bend it.
const BENDING: f64 = 1.4;
/// The rate of parting varies around a cycle, so the fit must cover one.
const LAGS_PER_CYCLE: usize = 4;
const LEAST_RISE: f64 = 0.8;
/// The most by which the slopes of the two halves may differ, as a share of the whole slope. Noise that
/// spreads by a power of time bends more.
const MAX_BEND: f64 = 0.65;

/// The rate at which neighbours part, in nats.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LyapunovExponent {
    /// The slope of Rosenstein's curve, for each sample.
    pub per_sample: f64,
    /// The same for each unit of time, if the time between samples was given.
    pub per_time: Option<f64>,
    /// The slope of Kantz's curve over the same steps, for each sample. It should be about the same.
    pub kantz_per_sample: f64,
    /// The first and last step of the fit.
    pub step_range: [usize; 2],
}

pub(super) fn find(
    steps: &[usize],
    Curves { rosenstein, kantz }: &Curves,
    dim: usize,
    lag: usize,
    dt: Option<f64>,
) -> Option<LyapunovExponent> {
    // For this long, a pair still shares coordinates with the states that made it a pair.
    let span = (dim - 1) * lag;
    let curve = &rosenstein[..rosenstein.iter().take_while(|level| !level.is_nan()).count()];
    let top = curve.iter().copied().reduce(f64::max)?;
    let first = (0..curve.len()).find(|&at| steps[at] >= span && curve[at] >= curve[0] + TURNED)?;
    let last = curve.iter().position(|&level| level > top - BENDING)?.checked_sub(1)?;
    if last < first + 2 || steps[last] - steps[first] < LAGS_PER_CYCLE * (lag - 1) {
        return None;
    }
    let slope = |curve: &[f64], first: usize, last: usize| {
        let middle = (steps[first] + steps[last]) as f64 / 2.0;
        let offsets = (first..=last).map(|at| (steps[at] as f64 - middle, curve[at]));
        offsets.clone().map(|(x, y)| x * y).sum::<f64>() / offsets.map(|(x, _)| x * x).sum::<f64>()
    };
    let per_sample = slope(curve, first, last);
    let bend = slope(curve, first, (first + last) / 2) - slope(curve, (first + last).div_ceil(2), last);
    let is_straight =
        per_sample * (steps[last] - steps[first]) as f64 >= LEAST_RISE && bend.abs() <= MAX_BEND * per_sample;
    is_straight.then(|| LyapunovExponent {
        per_sample,
        per_time: dt.map(|dt| per_sample / dt),
        kantz_per_sample: slope(kantz, first, last),
        step_range: [steps[first], steps[last]],
    })
}
