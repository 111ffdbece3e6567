use std::ops::Range;

use ntsa_embedding::{MAX_DIM, Samples, Series, internal::check_count};

use crate::Error;

/// What to forecast from, and what to forecast. A single series converts into one that is its own target.
///
/// All series must have the same length and groups.
#[derive(Debug, Clone)]
pub struct Data<'a> {
    /// The series that states are made of.
    pub variables: Vec<Series<'a>>,
    /// The series to forecast.
    pub targets: Vec<Series<'a>>,
}

impl<'a> Data<'a> {
    /// States made of `variables`, with the first as the target.
    pub fn new(variables: impl IntoIterator<Item = impl Into<Series<'a>>>) -> Self {
        let variables: Vec<Series> = variables.into_iter().map(Into::into).collect();
        Self { targets: variables.first().copied().into_iter().collect(), variables }
    }

    /// The same states, with these targets.
    #[must_use]
    pub fn with_targets(self, targets: impl IntoIterator<Item = impl Into<Series<'a>>>) -> Self {
        Self { targets: targets.into_iter().map(Into::into).collect(), ..self }
    }

    /// Checks everything, and returns the first variable, which stands for the length and the groups.
    pub(crate) fn check(&self, horizon: isize) -> Result<Series<'a>, Error> {
        check_count("the number of variables", self.variables.len(), 1..=MAX_DIM)?;
        check_count("the number of targets", self.targets.len(), 1..=usize::MAX)?;
        let first = self.variables[0];
        self.variables.iter().chain(&self.targets).try_for_each(|other| first.check_alongside(other))?;
        self.variables.iter().try_for_each(|&variable| Samples::new(variable).map(drop))?;
        self.check_horizon(horizon).map(|()| first)
    }

    pub(crate) fn check_horizon(&self, horizon: isize) -> Result<(), Error> {
        let len = self.variables[0].longest_group();
        if horizon.unsigned_abs() >= len { Err(Error::Horizon { horizon, len }) } else { Ok(()) }
    }
}

impl<'a, T: Into<Series<'a>>> From<T> for Data<'a> {
    fn from(series: T) -> Self {
        Self::new([series])
    }
}

/// The origins in `samples` whose state, reaching `span` back, and whose target both lie inside it.
pub(crate) fn origins_within(samples: Range<usize>, span: usize, horizon: isize) -> Range<usize> {
    let start = samples.start.saturating_add(span.max(horizon.min(0).unsigned_abs()));
    start..samples.end.saturating_sub(horizon.max(0).unsigned_abs()).max(start)
}

/// The rows in both; an empty range if there are none.
pub(crate) fn intersection(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Some rows of one group.
pub(crate) struct GroupPart {
    pub rows: Range<usize>,
    /// The group's number, and all its rows.
    pub number: usize,
    pub group: Range<usize>,
}

/// The parts of `range` that lie in each group that it touches.
pub(crate) fn by_group<'a>(series: Series<'a>, range: Range<usize>) -> impl Iterator<Item = GroupPart> + 'a {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let group = series.groups.around(start);
        let rows = start..group.end.min(range.end);
        start = rows.end;
        let (number, group) = (series.groups.index_of(rows.start), group.start..group.end.min(series.len()));
        (!rows.is_empty()).then_some(GroupPart { rows, number, group })
    })
}

/// The same rows as ascending ranges that neither touch nor overlap.
pub(crate) fn merged(ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        kept.end = if joins { kept.end.max(next.end) } else { kept.end };
        joins
    });
    ranges
}

/// Keeps up to `limit` rows, spread evenly. Similar lists keep the same rows, so their scores compare.
pub(crate) fn thinned(mut rows: Vec<usize>, limit: usize) -> Vec<usize> {
    if rows.len() > limit {
        // Multiples of the golden ratio, since a fixed stride could lock on to the signal's period.
        let (bar, first) = (u64::MAX / rows.len() as u64 * limit as u64, rows[0]);
        rows.retain(|&row| (row as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) < bar);
        rows.truncate(limit);
        rows.extend(rows.is_empty().then_some(first));
    }
    rows
}

/// Every row of `ranges`.
pub(crate) fn listed(ranges: &[Range<usize>]) -> Vec<usize> {
    let mut rows = Vec::with_capacity(ranges.iter().map(Range::len).sum());
    ranges.iter().for_each(|range| rows.extend(range.clone()));
    rows
}

/// The given ranges, checked, or else all `len` rows.
pub(crate) fn ranges_or_all(
    what: &'static str,
    given: Option<&[Range<usize>]>,
    len: usize,
) -> Result<Vec<Range<usize>>, Error> {
    let ranges = given.map_or_else(|| std::iter::once(0..len).collect(), <[_]>::to_vec);
    if let Some(range) = ranges.iter().find(|range| range.end > len) {
        return Err(Error::RangePastEnd { what, end: range.end, len });
    }
    if ranges.iter().all(Range::is_empty) { Err(Error::Empty { what }) } else { Ok(ranges) }
}
