//! The rival that the series is a cycle, which may wander: its period, and how alike its cycles are.

use ntsa_embedding::autocorrelation;

use super::excerpt::Excerpt;
use crate::analysis::statistics::{Moments, mean_present, quantile, summit};

/// A period must fit this many times into the longest group.
const FEWEST_CYCLES: usize = 4;
/// The first peak of the autocorrelation that has this share of the best one's height is the period.
const NEARLY_BEST: f64 = 0.75;
/// A cycle is matched with the next at shifts within this share of the period.
const SLACK: f64 = 0.25;
/// The cycles that are matched, and the most shifts and the most values that each match tries.
const MATCHES: usize = 64;
const MOST_SHIFTS: usize = 160;
const MOST_COMPARED: usize = 200;

pub(super) struct Cycle {
    /// In values of the excerpt.
    pub period: f64,
    /// The correlation one period later, above the mean correlation at shorter lags.
    pub strength: f64,
    /// The best correlation many cycles later, in the same terms.
    pub endurance: f64,
    /// Half the mean squared difference at that lag: the variance of the noise if the series repeats exactly.
    pub far_mismatch: f64,
    /// The median squared difference between a cycle and the next, at their best alignment: 1 if unrelated.
    pub mismatch: f64,
    /// The typical change in length from one cycle to another, as a share of the period.
    pub jitter: f64,
    /// The scatter of the cycles' sizes, as a share of their mean. It is about 0.5 for a band of Gaussian noise.
    pub unevenness: f64,
}

impl Cycle {
    /// None if the autocorrelation has no peak.
    pub fn find(excerpt: &Excerpt) -> Option<Self> {
        let (values, reach) = (&excerpt.values[..], excerpt.longest / 2);
        let heights = heights(values, reach)?;
        let top = |lags: std::ops::Range<usize>| {
            let inside = lags.start.max(2)..lags.end.min(reach);
            let lag = inside
                .filter(|&lag| !heights[lag].is_nan())
                .max_by(|&a, &b| heights[a].total_cmp(&heights[b]))?;
            let (shift, height) = summit([heights[lag - 1], heights[lag], heights[lag + 1]]);
            Some((lag as f64 + shift, height))
        };
        let longest = excerpt.longest / FEWEST_CYCLES;
        let is_peak = |&lag: &usize| heights[lag] > heights[lag - 1] && heights[lag] >= heights[lag + 1];
        let peaks = || (2..longest).filter(is_peak).filter_map(|lag| Some((lag, top(lag..lag + 1)?.1)));
        let best = peaks().map(|(_, height)| height).fold(0.0, f64::max);
        let (first, _) = peaks().find(|&(_, height)| height > 0.0 && height >= NEARLY_BEST * best)?;
        // Noise puts small peaks on the flank of a broad one.
        let (mut period, strength) = top(first..first + first / 3 + 1)?;

        // While the cycle holds its phase, a later peak tells the period more finely.
        for cycles in std::iter::successors(Some(2.0), |cycles| Some(2.0 * cycles)) {
            let around = |offset: f64| ((cycles + offset) * period).round() as usize;
            let later = top(around(-SLACK)..around(SLACK) + 1).filter(|_| around(SLACK) < reach);
            let Some((lag, _)) = later.filter(|&(_, height)| height >= NEARLY_BEST * strength) else { break };
            period = lag / cycles;
        }
        let (far_lag, endurance) = top(reach / 2..reach)?;
        let mismatch_at = |lag: usize| -Moments::of_changes(values, lag).mean_square() / 2.0;
        let nearest = far_lag.round() as usize;
        let far_mismatch = (-summit([nearest - 1, nearest, nearest + 1].map(mismatch_at)).1).max(0.0);
        let (mismatch, jitter) = matches(values, period);
        let cycle_length = (period.round() as usize).max(2);
        let sizes =
            values.chunks_exact(cycle_length).map(|cycle| Moments::of(cycle.iter().copied()).variance.sqrt());
        let sizes = Moments::of(sizes.collect::<Vec<_>>().into_iter());
        Some(Self {
            period,
            strength,
            endurance,
            far_mismatch,
            mismatch,
            jitter,
            unevenness: sizes.variance.sqrt() / sizes.mean,
        })
    }
}

/// The autocorrelation up to `reach`, less its mean at shorter lags, which takes out what a slow drift adds.
fn heights(values: &[f64], reach: usize) -> Option<Vec<f64>> {
    let correlation = autocorrelation(values, reach).ok()?;
    let (mut sum, mut count) = (0.0, 0.0);
    let height = |(lag, &biased): (usize, &f64)| {
        let own = biased * values.len() as f64 / (values.len() - lag) as f64;
        if own.is_finite() && lag > 0 {
            (sum, count) = (sum + own, count + 1.0);
        }
        own - f64::max(sum / count, 0.0)
    };
    Some(correlation.iter().enumerate().map(height).collect())
}

/// The mismatch and the jitter.
fn matches(values: &[f64], period: f64) -> (f64, f64) {
    let length = (period.round() as usize).max(4);
    let [least, most] = [-SLACK, SLACK].map(|slack| (period * (1.0 + slack)).round() as usize);
    let starts = values.len().saturating_sub(length + most + 1);
    let best_match = |start: usize| {
        let mismatch = |shift: usize| {
            let pairs = values[start..start + length].iter().zip(&values[start + shift..]);
            let squares = pairs
                .step_by(length.div_ceil(MOST_COMPARED))
                .map(|(early, late)| (late - early).powi(2) / 2.0);
            mean_present(squares)
        };
        let shifts =
            (least..=most).step_by((most - least) / MOST_SHIFTS + 1).map(|shift| (shift, mismatch(shift)));
        let (shift, _) = shifts.filter(|(_, own)| own.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (nudge, depth) = summit([shift - 1, shift, shift + 1].map(|shift| -mismatch(shift)));
        Some(((-depth).max(0.0), shift as f64 + nudge))
    };
    let found: Vec<_> = (0..starts).step_by((starts / MATCHES).max(1)).filter_map(best_match).collect();
    let shift = |share: f64| quantile(found.iter().map(|&(_, shift)| shift), share);
    (quantile(found.iter().map(|&(mismatch, _)| mismatch), 0.5), (shift(0.8) - shift(0.2)) / period)
}
