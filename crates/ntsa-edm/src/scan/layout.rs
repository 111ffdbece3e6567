//! Which origins each fold of each cell holds.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use ntsa_embedding::Series;

use crate::{
    Error, Fold, MAX_FOLDS, Splitter, Stretch,
    data::{merged, origins_within},
    error::check_size,
};

/// Lays folds over the origins that can reach a given span back, once for each span.
pub(super) struct Layouts<'a> {
    series: Series<'a>,
    horizon: isize,
    splitter: &'a dyn Splitter,
    by_span: BTreeMap<usize, Arc<[Fold]>>,
}

impl<'a> Layouts<'a> {
    pub fn new(series: Series<'a>, horizon: isize, splitter: &'a dyn Splitter) -> Self {
        Self { series, horizon, splitter, by_span: BTreeMap::new() }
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

    /// Fold `f` of every group together, in origins.
    fn folds(&mut self, span: usize) -> Result<Arc<[Fold]>, Error> {
        let span = span.min(self.series.len());
        if let Some(folds) = self.by_span.get(&span) {
            return Ok(folds.clone());
        }
        let mut folds: Vec<Fold> = Vec::new();
        for group in self.series.group_ranges() {
            let origins = origins_within(group.clone(), span, self.horizon);
            if origins.is_empty() {
                continue;
            }
            let own = self.splitter.folds(Stretch {
                rows: origins.len(),
                samples: group.len(),
                horizon: self.horizon,
            })?;
            folds.resize(
                check_size("the number of folds", &[own.len().max(folds.len())], MAX_FOLDS)?,
                Fold::default(),
            );
            for (fold, own) in folds.iter_mut().zip(own) {
                fold.train.extend(placed(own.train, &origins)?);
                fold.validation.extend(placed(own.validation, &origins)?);
            }
        }
        Ok(self.by_span.entry(span).or_insert(folds.into()).clone())
    }
}

fn placed(rows: Vec<Range<usize>>, origins: &Range<usize>) -> Result<Vec<Range<usize>>, Error> {
    let rows = merged(rows);
    match rows.last() {
        Some(last) if last.end > origins.len() => {
            Err(Error::RangePastEnd { what: "a fold", end: last.end, len: origins.len() })
        }
        _ => Ok(rows.iter().map(|range| range.start + origins.start..range.end + origins.start).collect()),
    }
}

pub(super) fn count(ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(Range::len).sum()
}
