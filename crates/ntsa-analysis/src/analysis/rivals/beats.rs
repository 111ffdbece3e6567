//! The steepest edges of a series, as beats. Their rhythm shows where the autocorrelation does not: in narrow
//! pulses whose timing varies by more than their width, or beside a burst of movement.

use super::excerpt::Excerpt;
use crate::analysis::statistics::{changes, quantile};

/// The steepest edge of a typical one of this many blocks sets the scale, and a beat has this share of it.
const BLOCKS: usize = 9;
const SHARE_OF_STEEPEST: f64 = 0.55;
const FEWEST_INTERVALS: usize = 8;
/// An interval within this share of the median is one beat, and not a missed or an extra one.
const ONE_BEAT: f64 = 0.45;

pub(super) struct Beats {
    /// The mean interval, in values of the excerpt.
    pub period: f64,
    /// The range that the middle 60% of the intervals cover, as a share of their median.
    pub jitter: f64,
}

impl Beats {
    /// The most regular of the rises and the falls, over a short step and a longer one.
    pub fn find(excerpt: &Excerpt) -> Option<Self> {
        let steps = [excerpt.lag.div_ceil(6), excerpt.lag.div_ceil(2)];
        let tries = steps.into_iter().flat_map(|steps| [1.0, -1.0].map(|sign| (steps, sign)));
        let found = tries.filter_map(|(steps, sign)| Self::of_edges(&changes(&excerpt.values, steps), sign));
        found.min_by(|a, b| a.jitter.total_cmp(&b.jitter))
    }

    fn of_edges(changes: &[f64], sign: f64) -> Option<Self> {
        let steepest = |block: &[f64]| block.iter().map(|change| sign * change).fold(f64::NAN, f64::max);
        let bar = SHARE_OF_STEEPEST
            * quantile(changes.chunks(changes.len().div_ceil(BLOCKS).max(1)).map(steepest), 0.5);
        let (mut intervals, mut last_beat, mut has_turned) = (Vec::new(), None, false);
        for (time, change) in changes.iter().map(|change| sign * change).enumerate() {
            if change.is_nan() {
                (last_beat, has_turned) = (None, false);
            } else if change <= 0.0 {
                has_turned = true;
            } else if has_turned && change > bar {
                intervals.extend(last_beat.map(|last: usize| (time - last) as f64));
                (last_beat, has_turned) = (Some(time), false);
            }
        }
        if intervals.len() < FEWEST_INTERVALS {
            return None;
        }
        let [short, median, long] = [0.2, 0.5, 0.8].map(|share| quantile(intervals.iter().copied(), share));
        intervals.retain(|interval| (interval / median - 1.0).abs() < ONE_BEAT);
        // Whole samples hide any jitter that is smaller than one.
        let jitter = (long - short).max(0.5) / median;
        Some(Self { period: intervals.iter().sum::<f64>() / intervals.len() as f64, jitter })
    }
}
