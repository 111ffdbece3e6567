//! Several steps ahead, by feeding one-step forecasts of every variable back in.

use nalgebra::DMatrix;
use ntsa_embedding::MAX_MATRIX_VALUES;
use ntsa_neighbors::{Cancelled, Points};

use super::{Method, ahead::Step, setup::Setup};
use crate::{Error, Library, data::thinned, error::check_size, problem::overlap};

/// Earlier origins that are followed too, for the intervals.
const BACKTESTS: usize = 300;

impl Setup<'_> {
    /// Whether every sample is there that the states after `origin` will read.
    pub fn can_iterate(&self, origin: usize) -> bool {
        self.terms.iter().all(|term| {
            self.problem.variables[term.variable].values()[origin - term.lag..=origin]
                .iter()
                .all(|value| !value.is_nan())
        })
    }
}

pub(super) struct Iteration<'a> {
    /// At horizon 1.
    pub setup: &'a Setup<'a>,
    pub method: Method,
    pub starts: &'a [usize],
    pub steps: usize,
}

/// Origins that are followed together.
struct Paths<'a> {
    origins: &'a [usize],
    /// For each step so far, a row for each origin: the next value of each variable, then each target's goal.
    made: Vec<DMatrix<f64>>,
}

impl Iteration<'_> {
    pub fn run(&self, mut record: impl FnMut(usize, Step) -> Result<(), Cancelled>) -> Result<(), Error> {
        let Self { setup, .. } = *self;
        let (problem, series) = (&setup.problem, setup.problem.series());
        let variables = problem.variables.len();
        let mut goals = problem.goals.clone().insert_columns(0, variables, f64::NAN);
        for (variable, mut next) in problem.variables.iter().zip(goals.column_iter_mut()) {
            next.iter_mut().zip(&variable.values()[1..]).for_each(|(next, &value)| *next = value);
        }
        let states = problem.states(&setup.terms)?;
        let library = Library::with_targets(&states, setup.library_origins(), &goals);
        library.check_size()?;
        let earlier = library
            .rows()
            .iter()
            .copied()
            .filter(|&row| setup.options.interval.is_some() && setup.can_iterate(row));
        let earlier = thinned(earlier.collect(), BACKTESTS);
        check_size(
            "origins × steps × series",
            &[self.starts.len() + earlier.len(), self.steps, goals.ncols()],
            MAX_MATRIX_VALUES / 8,
        )?;

        let [mut future, mut past] =
            [self.starts, &earlier].map(|origins| Paths { origins, made: Vec::new() });
        // Each path's state is written over its origin's row, so that the window applies to it.
        let mut scratch = vec![0.0; series.len() * setup.terms.len()];
        let theiler = setup.inner_theiler();
        for horizon in 1..=self.steps {
            let windows =
                [setup.options.theiler.unwrap_or(0), theiler.max(overlap(setup.span, horizon as isize))];
            let [predicted, tested] = [(&mut future, windows[0]), (&mut past, windows[1])]
                .map(|(paths, window)| self.advance(paths, (&library, &goals), window, &mut scratch));
            let tested = tested?;
            let errors = |(at, target): (usize, &crate::transform::Adjusted)| {
                let is_known = |row: usize| {
                    row + horizon < series.groups.around(row).end
                        && setup.known.iter().any(|range| range.contains(&(row + horizon)))
                };
                let known = earlier.iter().zip(tested.column(at)).filter(|&(&row, _)| is_known(row));
                known.map(|(row, value)| value - target.raw.values[row + horizon]).collect()
            };
            record(horizon, (predicted?, problem.targets.iter().enumerate().map(errors).collect()))?;
        }
        Ok(())
    }

    /// Takes each path one step on, and returns the targets' forecasts in their own terms.
    fn advance(
        &self,
        paths: &mut Paths,
        (library, goals): (&Library, &DMatrix<f64>),
        window: usize,
        scratch: &mut [f64],
    ) -> Result<DMatrix<f64>, Error> {
        let Setup { problem, terms, options, .. } = self.setup;
        let (done, variables) = (paths.made.len(), problem.variables.len());
        for (path, &origin) in paths.origins.iter().enumerate() {
            for (coordinate, term) in scratch[origin * terms.len()..].iter_mut().zip(terms) {
                *coordinate = match done.checked_sub(term.lag + 1) {
                    Some(step) => paths.made[step][(path, term.variable)],
                    None => problem.variables[term.variable].values()[origin + done - term.lag],
                };
                // A linear fit can run away, and the path then ends.
                *coordinate =
                    if coordinate.abs() <= ntsa_neighbors::MAX_MAGNITUDE { *coordinate } else { f64::NAN };
            }
        }
        let states = Points::from_rows(scratch, terms.len())?;
        let mut made =
            self.method.predict(library, goals, &self.setup.inner_queries(&states, paths.origins, window))?;
        if let Some(before) = paths.made.last().filter(|_| options.transform.difference) {
            // The goal is the change since the origin.
            made.columns_range_mut(variables..)
                .zip_apply(&before.columns_range(variables..), |goal, before| *goal += before);
        }
        let restored = DMatrix::from_fn(paths.origins.len(), problem.targets.len(), |path, target| {
            let origin = paths.origins[path];
            problem.targets[target].restore(origin, origin + done + 1, made[(path, variables + target)])
        });
        paths.made.push(made);
        Ok(restored)
    }
}
