//! From two series to points of their joint space.

use std::{cmp::Ordering, ops::Range};

use ntsa_embedding::{Error, Groups, Samples, Series, internal::room_for_matrix};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    TransferEntropy,
    MutualInformation,
}

/// A series in units of its standard deviation, so that one radius suits both series.
pub(super) fn standardised(series: Series) -> Result<Vec<f64>, Error> {
    let unit = Samples::new(series)?.unit();
    let mut values: Vec<f64> = series.values.iter().map(|value| value / unit).collect();
    if series.is_centred() {
        series.group_ranges().for_each(|group| centre_on_median(&mut values[group]));
    }
    let pooled = Samples::new(&values)?;
    Ok(pooled.values().iter().map(|value| (value - pooled.mean()) / pooled.deviation()).collect())
}

/// Counts less their mean would have a fraction that names their group, and both series would share that
/// information. Counts less their lower median stay whole numbers.
fn centre_on_median(values: &mut [f64]) {
    let mut present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    if let Some(last) = present.len().checked_sub(1) {
        let (_, &mut median, _) = present.select_nth_unstable_by(last / 2, f64::total_cmp);
        values.iter_mut().for_each(|value| *value -= median);
    }
}

/// Which samples make up a point.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    pub measure: Measure,
    pub dim: usize,
    pub lag: usize,
    pub delay: usize,
}

impl Layout {
    /// Samples from the oldest value of a point to the newest.
    pub fn span(&self) -> usize {
        (self.dim - 1).saturating_mul(self.lag).saturating_add(self.delay)
    }

    /// Each coordinate as a series and how far back it is read: the target's past if it plays a part, then
    /// the source's state, then the target.
    fn terms<'a>(&self, source: &'a [f64], target: &'a [f64]) -> Vec<(&'a [f64], usize)> {
        let state = |values: &'a [f64], newest: usize| {
            (0..self.dim).map(move |at| (values, at.saturating_mul(self.lag).saturating_add(newest)))
        };
        let past = (self.measure == Measure::TransferEntropy).then(|| state(target, 1));
        past.into_iter().flatten().chain(state(source, self.delay)).chain([(target, 0)]).collect()
    }
}

/// The complete points, sorted by their first coordinate and then by the others.
pub(super) struct States {
    pub layout: Layout,
    pub len: usize,
    /// Coordinate by coordinate.
    pub values: Vec<f64>,
    pub coordinates: usize,
}

impl States {
    pub fn new(source: &[f64], target: &[f64], groups: Groups, layout: Layout) -> Result<Self, Error> {
        let terms = layout.terms(source, target);
        let point = |time: usize| terms.iter().map(move |&(values, back)| values[time - back]);
        let times = groups.ranges(target.len()).flat_map(|group| group.skip(layout.span()));
        let mut times: Vec<usize> = times.filter(|&time| !point(time).any(f64::is_nan)).collect();
        let mut values = room_for_matrix(times.len(), terms.len())?;
        times.sort_unstable_by(|&a, &b| point(a).partial_cmp(point(b)).unwrap_or(Ordering::Equal));
        for &(series, back) in &terms {
            values.extend(times.iter().map(|time| series[time - back]));
        }
        Ok(Self { layout, len: times.len(), values, coordinates: terms.len() })
    }

    pub fn column(&self, coordinate: usize) -> &[f64] {
        &self.values[coordinate * self.len..][..self.len]
    }

    /// The rows of each set of identical points.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::with_capacity(self.len);
        let is_repeat = |row| self.values.chunks(self.len).all(|column| column[row] == column[row - 1]);
        for row in 0..self.len {
            match runs.last_mut() {
                Some(run) if is_repeat(row) => run.end += 1,
                _ => runs.push(row..row + 1),
            }
        }
        runs
    }
}
