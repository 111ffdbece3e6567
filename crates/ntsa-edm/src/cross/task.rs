//! One direction of a cross map: the embedded variables, and the series that they estimate.

use ntsa_embedding::{LagOptions, Series, Term, complete_origins, optimal_lag};
use ntsa_neighbors::{Points, Progress};

use super::lookup::Manifold;
use crate::{
    Data, Error, Transform,
    data::{origins_within, thinned},
    error::check_mask,
    problem::Problem,
    rules::{Reach, Rules},
};

pub(super) struct Task<'a> {
    pub problem: Problem<'a>,
    mask: Option<&'a [bool]>,
    theiler: Option<usize>,
    pub progress: Progress,
}

/// The states of one embedding.
pub(super) struct Embedded<'a> {
    pub states: Points<'a>,
    /// The origins whose state is complete.
    pub origins: Vec<usize>,
    pub theiler: usize,
}

impl<'a> Task<'a> {
    pub fn new(
        data: &Data<'a>,
        transform: &Transform,
        mask: Option<&'a [bool]>,
        theiler: Option<usize>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let series = data.check(0)?;
        check_mask(mask, series.len())?;
        let everything = Vec::from_iter(series.group_ranges());
        let problem = Problem::new(data, 0, transform, &everything)?;
        Ok(Self { problem, mask, theiler, progress: progress.nested() })
    }

    fn rules(&self) -> Rules<'_> {
        Rules::new(&self.problem, self.mask, self.theiler, &self.progress)
    }

    /// The given lag, or that of the first variable.
    pub fn lag(&self, given: Option<usize>) -> Result<usize, Error> {
        let series = Series { values: self.problem.variables[0].values(), ..self.problem.series() };
        let search =
            || optimal_lag(series, &LagOptions { progress: self.progress.clone(), ..LagOptions::default() });
        Ok(given.map_or_else(|| search().map(|found| found.working_lag()), Ok)?)
    }

    pub fn embed(&self, terms: &[Term], horizon: isize) -> Result<Embedded<'_>, Error> {
        let adjusted = self
            .problem
            .variables
            .iter()
            .map(|variable| Series { values: variable.values(), ..variable.raw });
        let origins = complete_origins(&Vec::from_iter(adjusted), terms)?;
        let (states, span) =
            (self.problem.states(terms)?, terms.iter().map(|term| term.lag).max().unwrap_or(0));
        Ok(Embedded { states, origins, theiler: self.rules().inner_window(Reach { span, horizon }) })
    }

    /// The estimated series, `horizon` after each origin.
    pub fn goals(&self, horizon: isize) -> Vec<f64> {
        let values = self.problem.targets[0].values();
        let mut goals = vec![f64::NAN; values.len()];
        for origins in self.problem.series().group_ranges().map(|group| origins_within(group, 0, horizon)) {
            origins.for_each(|origin| goals[origin] = values[origin.wrapping_add_signed(horizon)]);
        }
        goals
    }

    /// `queries`, served by those of `rows` that the mask allows.
    pub fn manifold<'e>(
        &'e self,
        embedded: &'e Embedded,
        rows: &[usize],
        queries: &'e [usize],
    ) -> Manifold<'e> {
        let (rules, states) = (self.rules(), &embedded.states);
        let library = rules.library(states, rows.to_vec(), None);
        Manifold::new(library, rules.queries(states, queries, Some(embedded.theiler)))
    }
}

impl Embedded<'_> {
    /// At most `limit` of the origins before `end` that have a goal.
    pub fn with_goals(&self, goals: &[f64], end: usize, limit: usize) -> Vec<usize> {
        thinned(
            self.origins.iter().copied().filter(|&origin| origin < end && !goals[origin].is_nan()).collect(),
            limit,
        )
    }
}
