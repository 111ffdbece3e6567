//! The default rule for the lag.
//!
//! 1. Candidate: the first real minimum of AMI, if it comes within two decorrelation times; otherwise the
//!    decorrelation time. "Real" is judged on a steadier curve than the reported one: fewer bins, outliers
//!    clipped, and smoothed.
//! 2. A series that steps like a map gets lag 1 instead, if false neighbours bear that out.

use super::{
    Lag, LagCriterion, LagOptions, ami::Binned, autocorrelation, first_minimum::first_dip, lowest, roughness,
};
use crate::{Error, Samples};

/// Every lag up to this one is measured; later ones are spaced by this fraction of themselves.
const DENSE_LAGS: usize = 48;
/// A minimum must stay the lowest value for this many times its lag.
const HOLDS_FOR: f64 = 1.5;

pub(super) fn choose(samples: &Samples, options: &LagOptions) -> Result<Lag, Error> {
    let half = (samples.series().longest_group() / 2).max(1);
    let allowed = samples.max_lag(options.max_lag.or(Some(half)), "a lag in this range")?;
    let decorrelation = samples.time_scale().decorrelation;
    let latest = decorrelation.map_or(half, |time| 2 * time + 1);
    let reach = (latest * 3 / 2 + 1).max(12).min(allowed);
    let next = |&lag: &usize| (lag < reach).then(|| (lag + 1.max(lag / DENSE_LAGS * 2)).min(reach));
    let lags: Vec<usize> = std::iter::successors(Some(1), next).collect();

    options.progress.begin("mutual information", 2 * lags.len());
    let reported = Binned::new(samples, options.bins, samples.min..=samples.max)?;
    let ami = reported.information(&lags, &options.progress)?.ami;
    let steady =
        smoothed(&lags, &steady_bins(samples, options.bins)?.information(&lags, &options.progress)?.ami);

    let minimum = real_minimum(&lags, &steady).filter(|&lag| lag <= latest).map(|lag| {
        let plain = first_dip(&ami).map(|at| lags[at]);
        plain.filter(|plain| plain.abs_diff(lag) <= (lag / 4).max(1)).unwrap_or(lag)
    });
    let candidate = match (minimum, decorrelation) {
        (_, Some(1)) => Some((1, LagCriterion::Uncorrelated)),
        (Some(lag), _) => Some((lag, LagCriterion::AmiMinimum)),
        (None, time) => {
            time.filter(|&time| time <= allowed).map(|time| (time, LagCriterion::AutocorrelationTime))
        }
    };
    let rival = candidate.map(|(lag, _)| lag);
    let map_like = rival != Some(1) && roughness::needs_lag_one(samples, rival, &options.progress)?;
    let found = if map_like { Some((1, LagCriterion::MapLike)) } else { candidate };
    Ok(Lag::new(found, lags, ami, &autocorrelation::of_samples(samples, reach)))
}

/// About 20 samples to a cell, over the range that holds 99% of them.
fn steady_bins<'a>(samples: &'a Samples, most: usize) -> Result<Binned<'a>, Error> {
    let bins = (samples.present / 20).isqrt().clamp(6, 32).min(most);
    let sorted = samples.sorted_sample();
    let tail = sorted.len() / 200;
    let range = match &sorted[tail..sorted.len() - tail] {
        [low, .., high] if low < high => *low..=*high,
        _ => samples.min..=samples.max,
    };
    Binned::new(samples, bins, range)
}

/// The mean over lags within an eighth of each one, taking as many from either side.
fn smoothed(lags: &[usize], curve: &[f64]) -> Vec<f64> {
    let around = |at: usize| {
        let near = |other: &&usize| other.abs_diff(lags[at]) <= lags[at] / 8;
        let side = lags[..at]
            .iter()
            .rev()
            .take_while(near)
            .count()
            .min(lags[at + 1..].iter().take_while(near).count());
        crate::samples::mean(&curve[at - side..=at + side])
    };
    (0..lags.len()).map(around).collect()
}

/// The first lag whose value is the lowest so far and stays so for a while.
fn real_minimum(lags: &[usize], curve: &[f64]) -> Option<usize> {
    let holds = |&at: &usize| {
        let until = ((lags[at] as f64 * HOLDS_FOR) as usize).max(lags[at] + 1);
        let end = lags.partition_point(|&lag| lag < until);
        end < lags.len() && lowest(&curve[..=end]) == Some(at)
    };
    (1..lags.len()).find(holds).map(|at| lags[at])
}
