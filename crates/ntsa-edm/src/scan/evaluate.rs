//! The score of one fold of one cell.

use std::sync::Mutex;

use nalgebra::DMatrix;
use ntsa_embedding::Term;
use ntsa_neighbors::Points;

use super::{ScanOptions, layout::overlaps};
use crate::{
    Data, Error, Fold, Library, Queries,
    data::{listed, merged},
    error::{check_mask, check_shape},
    problem::{Problem, overlap},
    task::columns,
};

pub(super) struct Evaluator<'a> {
    data: &'a Data<'a>,
    options: &'a ScanOptions<'a>,
    /// Fitted on everything. It serves every fold if nothing in it is fitted.
    whole: Problem<'a>,
    automatic_theiler: usize,
    pub train_rows: usize,
    validation_rows: usize,
    /// The narrowest window that left a fold without any forecast, and the error that says so.
    obstacle: Mutex<Option<([usize; 3], Error)>>,
}

impl<'a> Evaluator<'a> {
    pub fn new<'f>(
        data: &'a Data<'a>,
        options: &'a ScanOptions<'a>,
        mut folds: impl Iterator<Item = &'f Fold>,
    ) -> Result<Self, Error> {
        let len = data.variables[0].len();
        let everything = &merged(std::iter::once(0..len));
        check_mask(options.mask, len)?;
        let whole = Problem::new(data, options.horizon, &options.transform, everything)?;
        let needs_window = options.theiler.is_none() && folds.any(overlaps);
        Ok(Self {
            data,
            options,
            automatic_theiler: if needs_window { whole.theiler(everything) } else { 0 },
            whole,
            train_rows: options.train_rows.limit("train_rows")?,
            validation_rows: options.validation_rows.limit("validation_rows")?,
            obstacle: Mutex::default(),
        })
    }

    pub fn theiler(&self, dim: usize, lag: usize, fold: &Fold) -> usize {
        let automatic = || self.automatic_theiler.max(overlap((dim - 1) * lag, self.options.horizon));
        self.options.theiler.unwrap_or_else(|| if overlaps(fold) { automatic() } else { 0 })
    }

    pub fn score(&self, dim: usize, lag: usize, fold: &Fold) -> Result<f64, Error> {
        let ScanOptions { predictor, mask, progress, .. } = self.options;
        self.judge(dim, lag, fold, |problem, states, origins| {
            let mut train = listed(&fold.train);
            mask.inspect(|mask| train.retain(|&row| mask[row]));
            let library = Library::with_targets(states, train, &problem.goals).thinned(self.train_rows);
            if library.check_size().is_err() {
                return Ok(None);
            }
            let theiler = self.theiler(dim, lag, fold);
            let (groups, progress) = (problem.series().groups, progress.nested());
            let window = Some(theiler).filter(|&theiler| theiler > 0 || overlaps(fold));
            let queries = Queries { states, rows: origins, theiler: window, groups, progress };
            let goals = predictor.predict(&library, &problem.goals, &queries)?;
            check_shape("the number of forecasts", origins.len(), goals.nrows())?;
            check_shape("the number of forecast targets", problem.targets.len(), goals.ncols())?;
            if let (true, Ok(mut obstacle)) =
                (theiler > 0 && goals.iter().all(|goal| goal.is_nan()), self.obstacle.lock())
            {
                let rank = [theiler, dim, origins[0]];
                if obstacle.as_ref().is_none_or(|(kept, _)| rank < *kept) {
                    *obstacle = Some((rank, queries.starved(&library)));
                }
            }
            Ok(Some(problem.restore(origins, goals)))
        })
    }

    pub fn persistence(&self, dim: usize, lag: usize, fold: &Fold) -> Result<f64, Error> {
        self.judge(dim, lag, fold, |problem, _, origins| Ok(Some(problem.persistence(origins))))
    }

    /// Why nothing was scored, if the Theiler window is to blame.
    pub fn into_obstacle(self) -> Option<Error> {
        self.obstacle.into_inner().ok()?.map(|(_, error)| error)
    }

    /// Scores what `forecast` says about the fold's complete validation origins.
    fn judge(
        &self,
        dim: usize,
        lag: usize,
        fold: &Fold,
        forecast: impl Fn(&Problem, &Points, &[usize]) -> Result<Option<DMatrix<f64>>, Error>,
    ) -> Result<f64, Error> {
        let ScanOptions { horizon, ref transform, metric, .. } = *self.options;
        let refitted;
        let mut problem = &self.whole;
        if transform.is_fitted(&problem.series()) {
            let back = ((dim - 1) * lag).max(horizon.min(0).unsigned_abs());
            let samples =
                fold.train.iter().map(|rows| rows.start - back..rows.end + horizon.max(0).unsigned_abs());
            refitted = Problem::new(self.data, horizon, transform, &merged(samples))?;
            problem = &refitted;
        }
        let states = problem.states(&Term::delays(self.data.variables.len(), dim, lag)?)?;
        let complete = Library::with_targets(&states, listed(&fold.validation), &problem.goals)
            .thinned(self.validation_rows);
        let origins = complete.rows();
        if origins.is_empty() {
            return Ok(f64::NAN);
        }
        let Some(predicted) = forecast(problem, &states, origins)? else { return Ok(f64::NAN) };
        let [mut predicted, mut observed] =
            [predicted, problem.observed(origins)].map(|values| problem.centred(origins, values));
        if predicted.iter().fold(false, |found, value| found | value.is_nan()) {
            let kept: Vec<usize> = (0..origins.len())
                .filter(|&at| columns(&predicted).all(|column| !column[at].is_nan()))
                .collect();
            (predicted, observed) = (predicted.select_rows(&kept), observed.select_rows(&kept));
        }
        if predicted.is_empty() { Ok(f64::NAN) } else { metric.score(&predicted, &observed) }
    }
}
