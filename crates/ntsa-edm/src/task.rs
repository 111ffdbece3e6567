use std::sync::OnceLock;

use nalgebra::DMatrix;
use ntsa_embedding::MAX_MATRIX_VALUES;
use ntsa_neighbors::{Eligibility, Euclidean, Groups, NeighborTable, Points, Progress, StaticIndex};

use crate::{
    Error,
    cache::cached,
    data::thinned,
    error::{check_shape, check_size},
};

/// The states that forecasts learn from. Its search index is built on first use, and kept.
#[derive(Debug)]
pub struct Library<'a> {
    states: &'a Points<'a>,
    rows: Vec<usize>,
    index: OnceLock<StaticIndex>,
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
        Self { states, rows, index: OnceLock::new() }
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
        Self { states: self.states, rows: thinned(self.rows, limit), index: OnceLock::new() }
    }

    /// The rows that a forecast needs: one more than the dimension.
    pub(crate) fn needed(&self) -> usize {
        self.states.dim() + 1
    }

    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let (rows, dim, needed) = (self.rows.len(), self.states.dim(), self.needed());
        if rows < needed { Err(Error::SmallLibrary { rows, dim, needed }) } else { Ok(()) }
    }

    pub(crate) fn nearest(&self, queries: &Queries, k: usize) -> Result<NeighborTable, Error> {
        let index = cached(&self.index, || {
            StaticIndex::for_queries(self.states, &self.rows, queries.rows.len())
                .map(|built| built.observed_by(queries.progress.clone()))
        })?;
        Ok(index.nearest_batch(Euclidean, queries.states, queries.rows, k, &queries.eligibility())?)
    }
}

/// The states to forecast from.
#[derive(Debug, Clone)]
pub struct Queries<'a> {
    /// The points that `rows` refer to.
    pub states: &'a Points<'a>,
    /// The rows to forecast from.
    pub rows: &'a [usize],
    /// Library row `j` may serve query row `i` only if `|i - j| > theiler`. None for unrelated rows.
    pub theiler: Option<usize>,
    /// The window stops at the boundaries of these groups.
    pub groups: Groups<'a>,
    /// Progress and cancellation. Each query is one step.
    pub progress: Progress,
}

impl<'a> Queries<'a> {
    /// Queries that any library row may serve.
    pub fn new(states: &'a Points<'a>, rows: &'a [usize]) -> Self {
        Self { states, rows, theiler: None, groups: Groups::default(), progress: Progress::default() }
    }

    /// The rule that a predictor must follow.
    pub fn eligibility(&self) -> Eligibility<'a> {
        Eligibility { theiler: self.theiler, groups: self.groups, ..Eligibility::default() }
    }

    /// The error for when no query has enough eligible rows.
    pub(crate) fn starved(&self, library: &Library) -> Error {
        library.check_size().err().unwrap_or(Error::WindowTooWide {
            theiler: self.theiler.unwrap_or(0),
            queries: self.rows.len(),
            needed: library.needed(),
            rows: library.rows.len(),
        })
    }
}

/// A way to forecast, which [`scan`](crate::scan) can cross-validate.
pub trait Predictor: Sync {
    /// Returns a row for each query and a column for each target, with NaN for a query that is left out.
    ///
    /// Row `i` of `targets` belongs to row `i` of the library's states.
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error>;
}

/// What every predictor checks first.
pub(crate) fn check_task(library: &Library, targets: &DMatrix<f64>, queries: &Queries) -> Result<(), Error> {
    check_shape("the queries' dimension", library.states.dim(), queries.states.dim())?;
    check_size("queries × targets", &[queries.rows.len(), targets.ncols()], MAX_MATRIX_VALUES)?;
    if let Some(&last) = library.rows.last().filter(|&&last| last >= targets.nrows()) {
        return Err(Error::RangePastEnd { what: "the library", end: last + 1, len: targets.nrows() });
    }
    for target in columns(targets) {
        if let Some(&index) = library.rows.iter().find(|&&row| target[row].is_infinite()) {
            return Err(ntsa_embedding::Error::Infinite { index }.into());
        }
    }
    Ok(())
}

pub(crate) fn columns(matrix: &DMatrix<f64>) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
    (0..matrix.ncols()).map(|column| &matrix.as_slice()[column * matrix.nrows()..][..matrix.nrows()])
}

pub(crate) fn columns_mut(matrix: &mut DMatrix<f64>) -> impl Iterator<Item = &mut [f64]> {
    let rows = matrix.nrows().max(1);
    matrix.as_mut_slice().chunks_mut(rows)
}
