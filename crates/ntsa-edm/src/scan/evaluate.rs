//! The score of one fold of one cell.

use std::sync::Mutex;

use nalgebra::DMatrix;
use ntsa_embedding::Term;
use ntsa_neighbors::Points;

use super::options::ScanOptions;
use crate::{
    Data, Error, Fold, Library, Predictor,
    calendar::Times,
    columns::columns,
    data::{listed, merged},
    error::check_mask,
    predictor::Checked,
    problem::Problem,
    rules::{Reach, Rules},
};

pub(super) struct Evaluator<'a> {
    data: &'a Data<'a>,
    options: &'a ScanOptions<'a>,
    /// Fitted on everything. It serves every fold if nothing in it is fitted.
    whole: Problem<'a>,
    pub train_rows: usize,
    validation_rows: usize,
    narrowest_starved: Mutex<Option<StarvedFold>>,
}

/// A fold that its Theiler window left without any forecast.
struct StarvedFold {
    /// The window, the dimension and the first origin. The least is kept, whichever thread comes first.
    rank: (usize, usize, usize),
    error: Error,
}

impl<'a> Evaluator<'a> {
    pub fn new<'f>(
        data: &'a Data<'a>,
        options: &'a ScanOptions<'a>,
        mut folds: impl Iterator<Item = &'f Fold>,
    ) -> Result<Self, Error> {
        let len = data.variables[0].len();
        check_mask(options.mask, len)?;
        let evaluator = Self {
            data,
            options,
            whole: Problem::new(data, options.horizon, &options.transform, &merged(std::iter::once(0..len)))?,
            train_rows: options.train_rows.limit("train_rows")?,
            validation_rows: options.validation_rows.limit("validation_rows")?,
            narrowest_starved: Mutex::default(),
        };
        if options.theiler.is_none() && folds.any(|fold| evaluator.shares_times(fold)) {
            // Once now, or else each thread would work it out for itself.
            evaluator.whole.automatic_theiler();
        }
        Ok(evaluator)
    }

    fn rules(&self) -> Rules<'_> {
        Rules::new(&self.whole, self.options.mask, self.options.theiler, &self.options.progress)
    }

    /// Whether some time is both trained and validated on.
    fn shares_times(&self, fold: &Fold) -> bool {
        let times = |rows: &[_]| Times::of_ranges(self.whole.series(), rows.iter().cloned());
        times(&fold.train).meets(&times(&fold.validation))
    }

    pub fn window(&self, dim: usize, lag: usize, fold: &Fold) -> Option<usize> {
        let reach = Reach { span: (dim - 1) * lag, horizon: self.options.horizon };
        self.rules().window(reach, self.shares_times(fold))
    }

    pub fn score(&self, dim: usize, lag: usize, fold: &Fold) -> Result<f64, Error> {
        let rules = self.rules();
        self.judge(dim, lag, fold, |problem, states, origins| {
            let library =
                rules.library(states, listed(&fold.train), Some(&problem.goals)).thinned(self.train_rows);
            if library.check_size().is_err() {
                return Ok(None);
            }
            let queries = rules.queries(states, origins, self.window(dim, lag, fold));
            let goals = Checked(self.options.predictor).predict(&library, &problem.goals, &queries)?;
            if let Some(theiler @ 1..) = queries.theiler
                && goals.iter().all(|goal| goal.is_nan())
            {
                self.note(StarvedFold { rank: (theiler, dim, origins[0]), error: library.starved(&queries) });
            }
            Ok(Some(problem.restore(origins, goals)))
        })
    }

    fn note(&self, starved: StarvedFold) {
        if let Ok(mut narrowest) = self.narrowest_starved.lock()
            && narrowest.as_ref().is_none_or(|kept| starved.rank < kept.rank)
        {
            *narrowest = Some(starved);
        }
    }

    pub fn persistence(&self, dim: usize, lag: usize, fold: &Fold) -> Result<f64, Error> {
        self.judge(dim, lag, fold, |problem, _, origins| Ok(Some(problem.persistence(origins))))
    }

    /// Why nothing was scored, if the Theiler window is to blame.
    pub fn into_window_error(self) -> Option<Error> {
        self.narrowest_starved.into_inner().ok()?.map(|starved| starved.error)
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
