//! Steps ahead in bands that widen, since far steps are alike and each has few errors of its own.

use std::ops::RangeInclusive;

/// The bands that cover the steps from 1 to `steps`.
pub(super) fn bands(steps: usize) -> Vec<RangeInclusive<usize>> {
    let firsts = std::iter::successors(Some(1_usize), |first| Some(first + first.div_ceil(3)));
    let band = |first: usize| first..=steps.min(first + first.div_ceil(3) - 1);
    firsts.take_while(|&first| first <= steps).map(band).collect()
}

/// A value for each of some bands, which changes smoothly from step to step.
#[derive(Default)]
pub(super) struct ByStep {
    /// The middle of each band, and its value.
    points: Vec<(f64, f64)>,
}

impl ByStep {
    pub fn push(&mut self, band: &RangeInclusive<usize>, value: f64) {
        self.points.push(((band.start() + band.end()) as f64 / 2.0, value));
    }

    pub fn last_step(&self) -> Option<f64> {
        self.points.last().map(|&(step, _)| step)
    }

    /// Level beyond the first and the last band.
    pub fn at(&self, step: f64) -> Option<f64> {
        let after = self.points.partition_point(|&(middle, _)| middle < step);
        let (near, near_value) = *self.points.get(after.saturating_sub(1))?;
        Some(match self.points.get(after) {
            Some(&(far, far_value)) if after > 0 => {
                near_value + (far_value - near_value) * (step - near) / (far - near)
            }
            _ => near_value,
        })
    }
}
