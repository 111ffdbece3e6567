use fearless_simd::{dispatch, f64x8, prelude::*};
use ntsa_embedding::{Error, Samples, Series, internal::check_count};
use ntsa_neighbors::internal::level;

use super::line::slope;

/// The work grows with the interval, and cannot be cancelled.
const LONGEST_INTERVAL: usize = 10_000;
const LANES: usize = 8;

/// The result of [`higuchi_dimension`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Higuchi {
    /// The dimension.
    pub value: Option<f64>,
    /// Why it is missing.
    pub reason: Option<String>,
}

/// The fractal dimension of the series' graph (Higuchi 1988): 1 if it is smooth, and 2 for white noise.
///
/// Taking every `k`th sample gives `k` curves, one for each start. `L(k)` is the mean over them of the mean
/// absolute step, divided by `k²`. The dimension is minus the slope of `ln L` against `ln k`, for `k` from 1
/// to `max_interval`; 10 is usual. No step ends in a gap or joins two groups. A period below `max_interval`
/// bends the line, and can give values above 2.
///
/// ```
/// let line: Vec<f64> = (0..100).map(f64::from).collect();
/// let dimension = ntsa_measures::scaling::higuchi_dimension(&line, 10)?.value.unwrap();
/// assert!((dimension - 1.0).abs() < 1e-12);
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn higuchi_dimension<'a>(series: impl Into<Series<'a>>, max_interval: usize) -> Result<Higuchi, Error> {
    check_count("max_interval", max_interval, 2..=LONGEST_INTERVAL)?;
    Ok(match dimension(Samples::new(series.into())?.series(), max_interval) {
        Ok(value) => Higuchi { value, reason: None },
        Err(reason) => Higuchi { value: None, reason: Some(reason) },
    })
}

fn dimension(series: Series, max_interval: usize) -> Result<Option<f64>, String> {
    let (len, needed) = (series.longest_group(), 2 * max_interval);
    if len < needed {
        return Err(format!(
            "intervals up to {max_interval} need {needed} samples in a row, and there are {len}"
        ));
    }
    let mut curves = Vec::with_capacity(max_interval);
    let point = |interval: usize| match mean_step(series, interval, &mut curves) {
        None => Err(format!("gaps leave no two samples that are {interval} apart")),
        Some(0.0) => Err(format!("the series repeats exactly at an interval of {interval}")),
        Some(step) => Ok((-(interval as f64).ln(), (step / (interval as f64).powi(2)).ln())),
    };
    Ok(slope((1..=max_interval).map(point).collect::<Result<Vec<_>, _>>()?))
}

/// The steps of the curve that has one start.
#[derive(Clone, Copy, Default)]
struct Curve {
    length: f64,
    steps: f64,
}

/// The mean absolute step of each curve that has a step, averaged over those curves.
fn mean_step(series: Series, interval: usize, curves: &mut Vec<Curve>) -> Option<f64> {
    curves.clear();
    curves.resize(interval, Curve::default());
    for group in series.group_ranges().filter(|group| group.len() > interval) {
        dispatch!(level(), simd => add_steps(simd, &series.values[group], curves));
    }
    curves.retain(|curve| curve.steps > 0.0);
    let total: f64 = curves.iter().map(|curve| curve.length / curve.steps).sum();
    (!curves.is_empty()).then(|| total / curves.len() as f64)
}

/// Adds each step of one group to its curve. There are as many curves as the interval is long.
///
/// Walking along each curve would fill no vector. Instead the steps are cut into blocks of one vector. Blocks
/// that lie a whole interval of blocks apart have the same curve in each lane, so they are summed together.
#[inline(always)]
fn add_steps<S: Simd>(simd: S, values: &[f64], curves: &mut [Curve]) {
    let interval = curves.len();
    let (later, last_steps) = values[interval..].as_chunks::<LANES>();
    let earlier = &values.as_chunks::<LANES>().0[..later.len()];
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let mut next = 0;
    let mut add_to_next = |next: &mut usize, length: f64, steps: f64| {
        curves[*next].length += length;
        curves[*next].steps += steps;
        *next = if *next + 1 == interval { 0 } else { *next + 1 };
    };
    for first in 0..interval.min(later.len()) {
        let (mut lengths, mut steps, mut block) = (zero, zero, first);
        while block < later.len() {
            let step = (f64x8::simd_from(simd, later[block]) - f64x8::simd_from(simd, earlier[block])).abs();
            let is_present = step.simd_ge(zero);
            lengths += is_present.select(step, zero);
            steps += is_present.select(one, zero);
            block += interval;
        }
        for (length, steps) in <[f64; LANES]>::from(lengths).into_iter().zip(<[f64; LANES]>::from(steps)) {
            add_to_next(&mut next, length, steps);
        }
    }
    let done = later.len() * LANES;
    next = done % interval;
    for (to, from) in last_steps.iter().zip(&values[done..]) {
        let step = (to - from).abs();
        let (length, steps) = if step.is_nan() { (0.0, 0.0) } else { (step, 1.0) };
        add_to_next(&mut next, length, steps);
    }
}
