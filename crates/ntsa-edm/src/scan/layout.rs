//! Which origins each fold of each cell holds.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use ntsa_embedding::Series;

use crate::{
    Error, Fold, MAX_FOLDS, Splitter, Stretch,
    calendar::Times,
    data::{by_group, intersection, merged, origins_within},
    error::check_size,
};

/// The most scores, which is cells × folds, in a scan.
pub const MAX_SCORES: usize = 10_000_000;

/// Lays folds over the origins that can reach a given span back, once for each span.
pub(super) struct Layouts<'a> {
    series: Series<'a>,
    horizon: isize,
    splitter: &'a dyn Splitter,
    /// The cells of the grid, each of which gets a score for every fold.
    cells: usize,
    by_span: BTreeMap<usize, Arc<[Fold]>>,
}

impl<'a> Layouts<'a> {
    pub fn new(series: Series<'a>, horizon: isize, splitter: &'a dyn Splitter, cells: usize) -> Self {
        Self { series, horizon, splitter, cells, by_span: BTreeMap::new() }
    }

    /// The folds for each of `lags`. They share the rows of the longest lag, unless that would leave under
    /// half of what dimension 1 has; such a lag is on its own.
    pub fn for_dim(&mut self, dim: usize, lags: &[usize]) -> Result<Vec<Arc<[Fold]>>, Error> {
        let size = |folds: Arc<[Fold]>| folds.iter().map(|fold| count(&fold.validation)).sum::<usize>();
        let full = size(self.folds(0)?);
        let mut descending = lags.to_vec();
        descending.sort_unstable_by(|a, b| b.cmp(a));
        let mut shared = 0;
        for lag in descending {
            if 2 * size(self.folds((dim - 1) * lag)?) >= full {
                shared = lag;
                break;
            }
        }
        lags.iter().map(|&lag| self.folds((dim - 1) * lag.max(shared))).collect()
    }

    /// The folds, in origins.
    fn folds(&mut self, span: usize) -> Result<Arc<[Fold]>, Error> {
        let span = span.min(self.series.len());
        if let Some(folds) = self.by_span.get(&span) {
            return Ok(folds.clone());
        }
        let folds = if self.series.groups.shares_calendar() {
            self.on_calendar(span)?
        } else {
            self.in_each_group(span)?
        };
        Ok(self.by_span.entry(span).or_insert(folds.into()).clone())
    }

    /// Fold `f` of every group together.
    fn in_each_group(&self, span: usize) -> Result<Vec<Fold>, Error> {
        let mut folds: Vec<Fold> = Vec::new();
        for group in self.series.group_ranges() {
            let origins = origins_within(group.clone(), span, self.horizon);
            let own = self.split(origins.len(), group.len())?;
            folds.resize(own.len().max(folds.len()), Fold::default());
            let to_origins = |rows: Range<usize>| origins.start + rows.start..origins.start + rows.end;
            for (fold, own) in folds.iter_mut().zip(own) {
                fold.train.extend(own.train.into_iter().map(to_origins));
                fold.validation.extend(own.validation.into_iter().map(to_origins));
            }
        }
        Ok(folds)
    }

    /// Folds of the times at which any group has an origin, so that each time has one role in all groups.
    fn on_calendar(&self, span: usize) -> Result<Vec<Fold>, Error> {
        let Self { series, horizon, .. } = *self;
        let origins_of = |group| origins_within(group, span, horizon);
        let times = Times::of_ranges(series, series.group_ranges().map(origins_of));
        let to_origins = |positions: Vec<Range<usize>>| {
            let times = positions.into_iter().flat_map(|positions| times.at_positions(positions));
            let rows = times.flat_map(|times| series.groups.rows_at(times, series.len()));
            let parts = rows.flat_map(|rows| by_group(series, rows));
            merged(parts.map(|part| intersection(&part.rows, &origins_of(part.group))))
        };
        let folds = self.split(times.count(), Times::of_ranges(series, series.group_ranges()).count())?;
        let place =
            |fold: Fold| Fold { train: to_origins(fold.train), validation: to_origins(fold.validation) };
        Ok(folds.into_iter().map(place).collect())
    }

    /// The splitter's folds of so many rows, checked, with their ranges merged.
    fn split(&self, rows: usize, samples: usize) -> Result<Vec<Fold>, Error> {
        if rows == 0 {
            return Ok(Vec::new());
        }
        let folds = self.splitter.folds(Stretch { rows, samples, horizon: self.horizon })?;
        check_size("the number of folds", &[folds.len()], MAX_FOLDS)?;
        check_size("dimensions × lags × folds", &[self.cells, folds.len()], MAX_SCORES)?;
        let checked = |ranges: Vec<Range<usize>>| {
            let ranges = merged(ranges);
            match ranges.last() {
                Some(last) if last.end > rows => {
                    Err(Error::RangePastEnd { what: "a fold", end: last.end, len: rows })
                }
                _ => Ok(ranges),
            }
        };
        let check =
            |fold: Fold| Ok(Fold { train: checked(fold.train)?, validation: checked(fold.validation)? });
        folds.into_iter().map(check).collect()
    }
}

pub(super) fn count(ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(Range::len).sum()
}
