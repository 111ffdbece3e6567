//! Folds as lists of rows, and the best cell of a grid of scores.

use std::ops::Range;

use ntsa_edm::{Portion, Scores, Split, Splitter, Windows};
use ntsa_embedding::{MAX_MATRIX_VALUES, internal::check_count};
use numpy::{PyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::{
    arguments::{Whole, optional},
    errors::invalid,
    output::indices,
};

type Rows<'py> = Bound<'py, PyArray1<isize>>;
/// The rows to learn from and the rows to forecast, for each fold.
type Folds<'py> = Vec<(Rows<'py>, Rows<'py>)>;

#[pyfunction]
#[pyo3(signature = (n, *, expands, train_size, validation_size, stride, gap))]
pub fn moving_folds(
    py: Python<'_>,
    n: Whole,
    expands: bool,
    train_size: Whole,
    validation_size: Whole,
    stride: Option<Whole>,
    gap: Whole,
) -> PyResult<Folds<'_>> {
    let windows = Windows {
        train: Some(train_size.named("train_size")?),
        validation: Some(validation_size.named("validation_size")?),
        stride: optional(stride, "stride")?,
        gap: Some(gap.named("gap")?),
    };
    listed(py, n, if expands { Split::Expanding(windows) } else { Split::Sliding(windows) })
}

#[pyfunction]
pub fn holdout_folds(py: Python<'_>, n: Whole, train_ratio: f64, gap: Whole) -> PyResult<Folds<'_>> {
    listed(py, n, Split::Holdout { train: Portion::Share(train_ratio), gap: Some(gap.named("gap")?) })
}

fn listed(py: Python<'_>, n: Whole, split: Split) -> PyResult<Folds<'_>> {
    let rows = check_count("n", n.named("n")?, 1..=ntsa_neighbors::MAX_ROWS).map_err(invalid)?;
    let folds = split.folds(rows.into()).map_err(invalid)?;
    let total = folds.iter().flat_map(|fold| fold.train.iter().chain(&fold.validation)).map(Range::len).sum();
    check_count("the number of indices in all folds", total, 0..=MAX_MATRIX_VALUES).map_err(invalid)?;
    let rows = |ranges: &[Range<usize>]| indices(py, ranges[0].clone());
    Ok(folds.iter().map(|fold| (rows(&fold.train), rows(&fold.validation))).collect())
}

#[pyfunction]
pub fn select(
    scores: PyReadonlyArray3<f64>,
    dims: Vec<Whole>,
    lags: Vec<Whole>,
    higher_is_better: bool,
) -> PyResult<(usize, usize, f64)> {
    let scores = scores.as_array();
    let rows = scores.outer_iter().map(|row| row.outer_iter().map(|folds| folds.to_vec()).collect());
    let scores = Scores {
        dims: dims.into_iter().map(|dim| dim.named("E")).collect::<PyResult<_>>()?,
        lags: lags.into_iter().map(|lag| lag.named("tau")).collect::<PyResult<_>>()?,
        scores: rows.collect(),
        higher_is_better,
    };
    ntsa_edm::select(&scores).map(|best| (best.dim, best.lag, best.score)).map_err(invalid)
}
