//! The errors of earlier forecasts, and the margins of intervals that follow from them.

use nalgebra::DMatrix;
use ntsa_neighbors::Groups;

use super::{result::Forecast, setup::Setup};
use crate::{
    Error, Library, Predictor,
    columns::{columns, columns_mut},
    data::thinned,
    interval::{REMEMBERED, RecentErrors},
};

/// Of many groups on one calendar, this many give their error at each time, which bounds the work.
const ERRORS_PER_TIME: usize = 10;

/// Forecasts that have met their observations.
pub(crate) struct Backtest {
    pub origins: Vec<usize>,
    /// A row for each origin and a column for each target; NaN where there is none.
    pub errors: DMatrix<f64>,
}

/// One error, and the first time at which a forecast may use it.
#[derive(Clone, Copy)]
struct Known {
    from: usize,
    origin: usize,
    error: f64,
}

impl Backtest {
    /// Leave-one-out forecasts from all over the library.
    pub(super) fn of_library(setup: &Setup, library: &Library) -> Result<Self, Error> {
        let (problem, origins) = (&setup.problem, thinned(library.rows().to_vec(), REMEMBERED));
        let queries = setup.rules().inner_queries(library.states(), &origins, setup.reach());
        let goals = setup.predictor().predict(library, &problem.goals, &queries)?;
        Ok(Self { errors: problem.restore(&origins, goals) - problem.observed(&origins), origins })
    }

    /// The margin of each forecast, from these errors and from those of its own that are known at its origin.
    pub(super) fn margins_along(&self, setup: &Setup, made: &Forecast, level: f64) -> DMatrix<f64> {
        let own = Self { origins: made.origins.clone(), errors: &made.predicted - &made.observed };
        let wait = setup.problem.horizon.max(1).unsigned_abs();
        self.margins(Some(&own), setup.problem.series().groups, &made.origins, wait, level)
    }

    /// The margin at each of `origins`. An error is known `wait` samples after its own origin.
    pub fn margins(
        &self,
        own: Option<&Self>,
        groups: Groups,
        origins: &[usize],
        wait: usize,
        level: f64,
    ) -> DMatrix<f64> {
        let mut by_time = Vec::from_iter(0..origins.len());
        by_time.sort_by_key(|&at| groups.time_of(origins[at]));
        let mut margins = DMatrix::zeros(origins.len(), self.errors.ncols());
        for (target, margins) in columns_mut(&mut margins).enumerate() {
            let mut coming = self.in_order_known(own, target, groups, wait).into_iter().peekable();
            let mut recent = RecentErrors::default();
            for &at in &by_time {
                let now = groups.time_of(origins[at]);
                while let Some(known) = coming.next_if(|known| known.from <= now) {
                    recent.push(known.error, groups.shares_calendar().then_some(known.from));
                }
                margins[at] = recent.margin(level);
            }
        }
        margins
    }

    fn in_order_known(&self, own: Option<&Self>, target: usize, groups: Groups, wait: usize) -> Vec<Known> {
        let dated = |(origin, error)| Known { from: groups.time_of(origin) + wait, origin, error };
        let own = own.into_iter().flat_map(|own| own.errors_of(target)).map(dated);
        if !groups.shares_calendar() {
            // Nothing says when one group was sampled against another, so the library counts as the past.
            let from_the_start = |(origin, error)| Known { from: 0, origin, error };
            return self.errors_of(target).map(from_the_start).chain(own).collect();
        }
        let mut all: Vec<Known> = own.chain(self.errors_of(target).map(dated)).collect();
        all.sort_by_key(|known| (known.from, known.origin));
        all.dedup_by_key(|known| known.origin);
        let mut kept = Vec::new();
        for together in all.chunk_by(|a, b| a.from == b.from) {
            // The groups take turns.
            let stride = together.len().div_ceil(ERRORS_PER_TIME);
            kept.extend(together.iter().skip(together[0].from % stride).step_by(stride));
        }
        kept
    }

    fn errors_of(&self, target: usize) -> impl Iterator<Item = (usize, f64)> {
        let errors = columns(&self.errors).nth(target).unwrap_or_default();
        self.origins.iter().copied().zip(errors.iter().copied()).filter(|(_, error)| !error.is_nan())
    }
}
