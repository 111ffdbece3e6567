use nalgebra::DMatrix;
use ntsa_neighbors::{NeighborTable, Points};

use crate::{
    Error, Queries,
    columns::columns,
    data::thinned,
    error::{check_mask, check_shape},
    index::KeptIndex,
};

/// The states that forecasts learn from. Its search index is built on first use, and kept.
#[derive(Debug)]
pub struct Library<'a> {
    states: &'a Points<'a>,
    rows: Vec<usize>,
    index: KeptIndex,
}

impl<'a> Library<'a> {
    /// Those of `rows` whose state is complete. Order and repeats do not matter.
    pub fn new(states: &'a Points<'a>, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut rows: Vec<usize> = rows.into_iter().collect();
        rows.retain(|&row| states.is_complete(row));
        if !rows.is_sorted_by(|a, b| a < b) {
            rows.sort_unstable();
            rows.dedup();
        }
        Self { states, rows, index: KeptIndex::default() }
    }

    /// As [`new`](Self::new), without the rows that lack a value in some column of `targets`.
    pub fn with_targets(
        states: &'a Points<'a>,
        rows: impl IntoIterator<Item = usize>,
        targets: &DMatrix<f64>,
    ) -> Self {
        let mut rows: Vec<usize> = rows.into_iter().collect();
        for target in columns(targets) {
            rows.retain(|&row| target.get(row).is_some_and(|value| !value.is_nan()));
        }
        Self::new(states, rows)
    }

    /// Every row that `mask` allows and that has its state and targets. Too few for a forecast is an error.
    pub fn masked(
        states: &'a Points<'a>,
        targets: &DMatrix<f64>,
        mask: Option<&[bool]>,
    ) -> Result<Self, Error> {
        let len = states.rows().end;
        check_shape("the number of target rows", len, targets.nrows())?;
        check_mask(mask, len)?;
        let rows = states.rows().filter(|&row| mask.is_none_or(|mask| mask[row]));
        let library = Self::with_targets(states, rows, targets);
        library.check_size().map(|()| library)
    }

    /// The points that its rows refer to.
    pub fn states(&self) -> &'a Points<'a> {
        self.states
    }

    /// Its rows, ascending.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The same, with at most `limit` rows.
    pub(crate) fn thinned(self, limit: usize) -> Self {
        Self { states: self.states, rows: thinned(self.rows, limit), index: KeptIndex::default() }
    }

    /// The rows that a forecast needs: one more than the dimension.
    pub(crate) fn needed(&self) -> usize {
        self.states.dim() + 1
    }

    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let (rows, dim, needed) = (self.rows.len(), self.states.dim(), self.needed());
        if rows < needed { Err(Error::SmallLibrary { rows, dim, needed }) } else { Ok(()) }
    }

    /// The error for when no query has enough eligible rows.
    pub(crate) fn starved(&self, queries: &Queries) -> Error {
        self.check_size().err().unwrap_or(Error::WindowTooWide {
            theiler: queries.theiler.unwrap_or(0),
            queries: queries.rows.len(),
            needed: self.needed(),
            rows: self.rows.len(),
        })
    }

    pub(crate) fn nearest(&self, queries: &Queries, k: usize) -> Result<NeighborTable, Error> {
        self.index.nearest(self.states, &self.rows, queries, k)
    }
}
