//! Several steps ahead, by feeding one-step forecasts of every variable back in.

use nalgebra::DMatrix;
use ntsa_embedding::MAX_MATRIX_VALUES;
use ntsa_neighbors::{Cancelled, MAX_MAGNITUDE, Points};

use super::{
    backtest::Backtest,
    past_end::{PastEnd, Step},
    setup::Setup,
};
use crate::{Error, Predictor, data::thinned, error::check_size, problem::Problem};

/// Earlier origins that are followed too, for the intervals.
const BACKTESTS: usize = 300;

/// Whether every sample is there that the states after `origin` will read.
pub(super) fn can_iterate(setup: &Setup, origin: usize) -> bool {
    setup.terms.iter().all(|term| {
        let values = &setup.problem.variables[term.variable].values()[origin - term.lag..=origin];
        values.iter().all(|value| !value.is_nan())
    })
}

/// Follows `starts` for so many steps, and records each with its horizon. `setup` must be at horizon 1.
pub(super) fn iterate(
    setup: &Setup,
    starts: &[usize],
    steps: usize,
    mut record: impl FnMut(usize, Step) -> Result<(), Cancelled>,
) -> Result<(), Error> {
    let (problem, rules) = (&setup.problem, setup.rules());
    let goals = next_values_and_goals(problem);
    let states = problem.states(&setup.terms)?;
    let library = setup.library_for(&states, &goals);
    library.check_size()?;
    let has_intervals = setup.options.interval.is_some();
    let earlier = library.rows().iter().copied().filter(|&row| has_intervals && can_iterate(setup, row));
    let earlier = thinned(earlier.collect(), BACKTESTS);
    let sizes = [starts.len() + earlier.len(), steps, goals.ncols()];
    check_size("origins × steps × series", &sizes, MAX_MATRIX_VALUES / 8)?;

    let past_end = PastEnd::new(setup, &library, &goals);
    let mut future = Paths { setup, origins: starts, made: Vec::new() };
    let mut past = Paths { setup, origins: &earlier, made: Vec::new() };
    let mut scratch = vec![0.0; problem.series().len() * setup.terms.len()];
    for horizon in 1..=steps {
        let predicted = future.advance(&mut scratch, |states| past_end.predict(states, starts, horizon))?;
        let mut backtest = None;
        if !earlier.is_empty() {
            // Even a given window must hide the whole stretch that a path has covered.
            let window = rules.inner_window(setup.reach()).max(setup.span + horizon);
            let tested = past.advance(&mut scratch, |states| {
                setup.predictor().predict(&library, &goals, &rules.queries(states, &earlier, Some(window)))
            })?;
            backtest = Some(against_observations(problem, &earlier, horizon, &tested));
        }
        record(horizon, Step { predicted, backtest })?;
    }
    Ok(())
}

/// A column with the next value of each variable, and then the problem's own goals.
fn next_values_and_goals(problem: &Problem) -> DMatrix<f64> {
    let mut goals = problem.goals.clone().insert_columns(0, problem.variables.len(), f64::NAN);
    for (variable, mut next) in problem.variables.iter().zip(goals.column_iter_mut()) {
        next.iter_mut().zip(&variable.values()[1..]).for_each(|(next, &value)| *next = value);
    }
    goals
}

/// The errors of those forecasts whose targets lie in the library's samples.
fn against_observations(
    problem: &Problem,
    origins: &[usize],
    horizon: usize,
    predicted: &DMatrix<f64>,
) -> Backtest {
    let error = |path: usize, target: usize| {
        let row = origins[path] + horizon;
        let is_known = row < problem.series().groups.around(origins[path]).end
            && problem.known.iter().any(|range| range.contains(&row));
        if is_known { predicted[(path, target)] - problem.targets[target].raw.values[row] } else { f64::NAN }
    };
    Backtest { origins: origins.to_vec(), errors: DMatrix::from_fn(origins.len(), predicted.ncols(), error) }
}

/// Origins that are followed together.
struct Paths<'a> {
    setup: &'a Setup<'a>,
    origins: &'a [usize],
    /// For each step so far, a row for each origin: the next value of each variable, then each target's goal.
    made: Vec<DMatrix<f64>>,
}

impl Paths<'_> {
    /// Takes each path one step on, and returns the targets' forecasts in their own terms.
    fn advance(
        &mut self,
        scratch: &mut [f64],
        predict: impl FnOnce(&Points) -> Result<DMatrix<f64>, Error>,
    ) -> Result<DMatrix<f64>, Error> {
        let Setup { problem, terms, options, .. } = self.setup;
        let (done, variables) = (self.made.len(), problem.variables.len());
        // Each path's state is written over its origin's row, so that the window applies to it.
        for (path, &origin) in self.origins.iter().enumerate() {
            for (coordinate, term) in scratch[origin * terms.len()..].iter_mut().zip(terms) {
                let value = match done.checked_sub(term.lag + 1) {
                    Some(step) => self.made[step][(path, term.variable)],
                    None => problem.variables[term.variable].values()[origin + done - term.lag],
                };
                // A linear fit can run away, and the path then ends.
                *coordinate = if value.abs() <= MAX_MAGNITUDE { value } else { f64::NAN };
            }
        }
        let mut made = predict(&Points::from_rows(scratch, terms.len())?)?;
        if let Some(before) = self.made.last().filter(|_| options.transform.difference) {
            // The goal is the change since the origin.
            made.columns_range_mut(variables..)
                .zip_apply(&before.columns_range(variables..), |goal, before| *goal += before);
        }
        let restored = DMatrix::from_fn(self.origins.len(), problem.targets.len(), |path, target| {
            let origin = self.origins[path];
            problem.targets[target].restore(origin, origin + done + 1, made[(path, variables + target)])
        });
        self.made.push(made);
        Ok(restored)
    }
}
