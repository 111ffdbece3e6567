use crate::{Error, error::check_shape};

/// Cross-validation scores over a grid of dimensions and lags.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Scores {
    /// The dimension of each row of the grid.
    pub dims: Vec<usize>,
    /// The lag of each column.
    pub lags: Vec<usize>,
    /// Indexed `[dim][lag][fold]`, and padded with NaN to the largest number of folds.
    pub scores: Vec<Vec<Vec<f64>>>,
    /// Whether a higher score is a better one.
    pub higher_is_better: bool,
}

/// One cell of the grid, summarised over its scored folds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Cell {
    /// Its dimension.
    pub dim: usize,
    /// Its lag.
    pub lag: usize,
    /// The mean score.
    pub score: f64,
    /// The standard error of that mean; none with a single fold.
    pub standard_error: Option<f64>,
    /// The folds that were scored.
    pub folds: usize,
}

impl Scores {
    /// Every cell that has a score, in order of dimension and then lag.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.dims.iter().zip(&self.scores).flat_map(|(&dim, row)| {
            self.lags.iter().zip(row).filter_map(move |(&lag, folds)| {
                let (score, deviation, folds) = summarise(folds)?;
                Some(Cell {
                    dim,
                    lag,
                    score,
                    standard_error: deviation.map(|d| d / (folds as f64).sqrt()),
                    folds,
                })
            })
        })
    }
}

/// The mean, the sample standard deviation and the number of the finite values.
pub(crate) fn summarise(values: &[f64]) -> Option<(f64, Option<f64>, usize)> {
    let values = values.iter().filter(|value| value.is_finite());
    let (first, count) = (*values.clone().next()?, values.clone().count());
    let mean = first + values.clone().map(|value| (value - first) / count as f64).sum::<f64>();
    let norm = values.fold(0.0_f64, |norm, value| norm.hypot(value - mean));
    Some((mean, (count > 1).then(|| norm / (count as f64 - 1.0).sqrt()), count))
}

/// The cell with the best mean score after one standard error is held against it.
///
/// The first in order of dimension and then lag wins a tie. A cell with one fold has no standard error, so
/// it ranks below every cell with more.
///
/// ```
/// use ntsa_edm::{Scores, select};
///
/// // Lag 1 has the higher mean, but lag 2 is the safer choice.
/// let scores = vec![vec![vec![0.99, 0.63], vec![0.80, 0.78]]];
/// assert_eq!(select(&Scores { dims: vec![3], lags: vec![1, 2], scores, higher_is_better: true })?.lag, 2);
/// # Ok::<(), ntsa_edm::Error>(())
/// ```
pub fn select(scores: &Scores) -> Result<Cell, Error> {
    check_shape("the number of rows of scores", scores.dims.len(), scores.scores.len())?;
    scores
        .scores
        .iter()
        .try_for_each(|row| check_shape("the scores in a row", scores.lags.len(), row.len()))?;
    let sign = if scores.higher_is_better { 1.0 } else { -1.0 };
    let merit = |cell: &Cell| (cell.folds > 1, sign * cell.score - cell.standard_error.unwrap_or(0.0));
    let best = scores.cells().reduce(|best, cell| if merit(&cell) > merit(&best) { cell } else { best });
    best.ok_or(Error::NothingScored { cells: scores.dims.len() * scores.lags.len() })
}
