//! A series in the form that the projections work on.

use crate::Samples;

/// The settings are chosen on this many samples, from the middle.
const EXCERPT: usize = 10_000;

/// The unbroken runs of a series in standard deviations, with one NaN after each.
pub(super) struct Record {
    pub values: Vec<f64>,
    /// The series' row for each value that is present.
    rows: Vec<usize>,
}

impl Record {
    pub fn new(samples: &Samples) -> Self {
        let (mut values, mut rows) = (Vec::new(), Vec::new());
        for group in samples.series().group_ranges() {
            let mut start = group.start;
            for run in samples.values()[group].split(|value| value.is_nan()) {
                if !run.is_empty() {
                    values.extend(run.iter().map(|value| (value - samples.mean()) / samples.deviation()));
                    values.push(f64::NAN);
                    rows.extend(start..start + run.len());
                }
                start += run.len() + 1;
            }
        }
        Self { values, rows }
    }

    pub fn excerpt(&self) -> &[f64] {
        let margin = self.values.len().saturating_sub(EXCERPT) / 2;
        &self.values[margin..self.values.len() - margin]
    }

    /// Each row of the series, and by how much `cleaned` differs there.
    pub fn changes(&self, cleaned: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        let present = self.values.iter().zip(cleaned).filter(|(value, _)| !value.is_nan());
        self.rows.iter().copied().zip(present.map(|(value, cleaned)| cleaned - value))
    }
}
