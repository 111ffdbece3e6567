use fearless_simd::dispatch;
use ntsa_embedding::{Error, Samples, Series, internal::check_count};
use ntsa_neighbors::internal::level;

use super::line::slope;

/// The work grows with the interval, and cannot be cancelled.
const LONGEST_INTERVAL: usize = 10_000;
/// The fewest running sums to keep side by side, so that short intervals fill the vectors too.
const FEWEST_SUMS: usize = 32;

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
    let point = |interval: usize| match dispatch!(level(), _ => mean_step(series, interval)) {
        None => Err(format!("gaps leave no two samples that are {interval} apart")),
        Some(0.0) => Err(format!("the series repeats exactly at an interval of {interval}")),
        Some(step) => Ok((-(interval as f64).ln(), (step / (interval as f64).powi(2)).ln())),
    };
    Ok(slope((1..=max_interval).map(point).collect::<Result<Vec<_>, _>>()?))
}

/// The mean absolute step of each curve that has a step, averaged over those curves.
#[inline(always)]
fn mean_step(series: Series, interval: usize) -> Option<f64> {
    // The width is a multiple of the interval, so each running sum belongs to one curve.
    let width = FEWEST_SUMS.next_multiple_of(interval);
    let (mut sums, mut counts) = (vec![0.0; width], vec![0.0; width]);
    for group in series.group_ranges().filter(|group| group.len() > interval) {
        let values = &series.values[group];
        for (earlier, later) in values.chunks(width).zip(values[interval..].chunks(width)) {
            for ((sum, count), (from, to)) in sums.iter_mut().zip(&mut counts).zip(earlier.iter().zip(later))
            {
                let step = (to - from).abs();
                *sum += if step.is_nan() { 0.0 } else { step };
                *count += if step.is_nan() { 0.0 } else { 1.0 };
            }
        }
    }
    let of_curve = |values: &[f64], start: usize| values[start..].iter().step_by(interval).sum::<f64>();
    let (mut total, mut curves) = (0.0, 0.0);
    for start in 0..interval {
        let steps = of_curve(&counts, start);
        if steps > 0.0 {
            total += of_curve(&sums, start) / steps;
            curves += 1.0;
        }
    }
    (curves > 0.0).then(|| total / curves)
}
