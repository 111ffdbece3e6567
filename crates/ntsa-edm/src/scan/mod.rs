//! Cross-validation over a grid of dimensions and lags.

mod evaluate;
mod layout;
mod options;
mod select;

pub use layout::MAX_SCORES;
use ntsa_embedding::{Term, internal::SIDE_BY_SIDE};
pub use options::ScanOptions;
use rayon::prelude::*;
pub(crate) use select::summarise;
pub use select::{Cell, Scores, select};

use crate::{Data, Error, Fold, error::check_size};
use evaluate::Evaluator;
use layout::{Layouts, count};

/// The most cells in a grid.
pub const MAX_CELLS: usize = 100_000;

/// The result of [`scan`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Scan {
    /// Every score.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub scores: Scores,
    /// What [`select`] makes of them; none if no cell could be scored.
    pub best: Option<Cell>,
    /// The mean score, on the best cell's folds, of the forecast that nothing changes. It needs a positive
    /// horizon.
    pub persistence: Option<f64>,
    /// The Theiler window of the best cell.
    pub theiler: usize,
    /// The horizon.
    pub horizon: isize,
}

/// Scores forecasts at every dimension and lag, on rows that the library did not hold.
///
/// The lags of one dimension share their rows, so their scores compare. Folds are laid within each group,
/// or on the calendar that the groups share, and scored together. The best score is optimistic, since it was
/// selected.
///
/// ```
/// use ntsa_edm::{ScanOptions, scan, select};
///
/// let henon = ntsa_systems::System::Henon.series(2000)?;
/// let best = select(&scan(&henon, &ScanOptions::default())?.scores)?;
/// assert_eq!((best.dim, best.lag), (2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn scan<'a>(data: impl Into<Data<'a>>, options: &ScanOptions) -> Result<Scan, Error> {
    run(&data.into(), options)
}

fn run(data: &Data, options: &ScanOptions) -> Result<Scan, Error> {
    let ScanOptions { dims, lags, horizon, .. } = options;
    if check_size("dimensions × lags", &[dims.len(), lags.len()], MAX_CELLS)? == 0 {
        return Err(Error::Empty { what: "the lists of dimensions and lags" });
    }
    let variables = data.variables.len();
    let mut layouts = Layouts::new(data.check(*horizon)?, *horizon, options.split, dims.len() * lags.len());
    dims.iter().try_for_each(|&dim| Term::delays(variables, dim, 1).map(drop))?;
    lags.iter().try_for_each(|&lag| Term::delays(1, 1, lag).map(drop))?;
    let grid = dims.iter().map(|&dim| layouts.for_dim(dim, lags)).collect::<Result<Vec<_>, _>>()?;
    let folds_of = |row: usize, column: usize| {
        grid[row][column].iter().filter(move |fold| count(&fold.train) > variables * dims[row])
    };

    // At dimension 1 the lag makes no difference, so the first stands for all.
    let distinct =
        |row: usize| (0..if dims[row] == 1 { 1 } else { lags.len() }).map(move |column| (row, column));
    let jobs: Vec<(usize, usize, &Fold)> = (0..dims.len())
        .flat_map(distinct)
        .flat_map(|(row, column)| folds_of(row, column).map(move |fold| (row, column, fold)))
        .collect();
    let evaluator = Evaluator::new(data, options, jobs.iter().map(|job| job.2))?;
    let is_large = jobs.iter().any(|job| count(&job.2.train).min(evaluator.train_rows) > SIDE_BY_SIDE);
    options.progress.begin("cross-validation", jobs.len());
    let score = |&(row, column, fold): &(usize, usize, &Fold)| {
        let score = evaluator.score(dims[row], lags[column], fold)?;
        options.progress.advance(1)?;
        Ok(score)
    };
    let results: Result<Vec<f64>, Error> = match is_large {
        true => jobs.iter().map(score).collect(),
        false => jobs.par_iter().with_max_len(1).map(score).collect(),
    };

    let mut scores = vec![vec![Vec::new(); lags.len()]; dims.len()];
    jobs.iter().zip(results?).for_each(|(&(row, column, _), score)| scores[row][column].push(score));
    let width = scores.iter().flatten().map(Vec::len).max().unwrap_or(0);
    for (row, &dim) in scores.iter_mut().zip(dims) {
        if dim == 1 {
            *row = vec![row[0].clone(); lags.len()];
        }
        row.iter_mut().for_each(|folds| folds.resize(width, f64::NAN));
    }
    let higher_is_better = options.metric.higher_is_better();
    let scores = Scores { dims: dims.clone(), lags: lags.clone(), scores, higher_is_better };
    let Ok(best) = select(&scores) else {
        return evaluator
            .into_window_error()
            .map_or(Ok(Scan { scores, best: None, persistence: None, theiler: 0, horizon: *horizon }), Err);
    };
    let place = |list: &[usize], value| list.iter().position(|&other| other == value).unwrap_or(0);
    let folds = folds_of(place(dims, best.dim), place(lags, best.lag));
    let theiler =
        folds.clone().filter_map(|fold| evaluator.window(best.dim, best.lag, fold)).max().unwrap_or(0);
    let unchanged =
        folds.filter(|_| *horizon > 0).map(|fold| evaluator.persistence(best.dim, best.lag, fold));
    let persistence = summarise(&unchanged.collect::<Result<Vec<_>, _>>()?).map(|(mean, ..)| mean);
    Ok(Scan { scores, best: Some(best), persistence, theiler, horizon: *horizon })
}
