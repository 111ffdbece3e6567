//! One step of forecasting from the ends of the groups.
//!
//! On a shared calendar, what lies past the end of one group may be in the library, from a group that went on
//! for longer. A window hides it, but only from the groups that need one: the others keep their latest rows.

use std::collections::BTreeMap;

use nalgebra::DMatrix;
use ntsa_neighbors::Points;

use super::{backtest::Backtest, setup::Setup};
use crate::{Error, Library, Predictor, rules::Reach};

/// The forecasts at one horizon, in the targets' own terms.
pub(super) struct Step {
    /// A row for each group.
    pub predicted: DMatrix<f64>,
    /// The same forecasts made at earlier origins, if intervals were asked for.
    pub backtest: Option<Backtest>,
}

/// A library, for queries at the ends of the groups.
pub(super) struct PastEnd<'a> {
    setup: &'a Setup<'a>,
    library: &'a Library<'a>,
    goals: &'a DMatrix<f64>,
    /// The time of the library's latest target, if the groups share a calendar.
    latest_time: Option<usize>,
}

impl<'a> PastEnd<'a> {
    pub fn new(setup: &'a Setup<'a>, library: &'a Library<'a>, goals: &'a DMatrix<f64>) -> Self {
        let groups = setup.problem.series().groups;
        let times = library.rows().iter().map(|&row| groups.time_of(setup.problem.target_row(row)));
        let latest_time = if groups.shares_calendar() { times.max() } else { None };
        Self { setup, library, goals, latest_time }
    }

    /// Forecasts of the goals from the states at `origins`, whose targets lie `steps` after those origins.
    pub fn predict(&self, states: &Points, origins: &[usize], steps: usize) -> Result<DMatrix<f64>, Error> {
        let mut by_window: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, &origin) in origins.iter().enumerate() {
            by_window.entry(self.window(origin, steps)).or_default().push(at);
        }
        let mut predicted = DMatrix::zeros(origins.len(), self.goals.ncols());
        for (window, places) in by_window {
            let rows: Vec<usize> = places.iter().map(|&at| origins[at]).collect();
            let queries = self.setup.rules().queries(states, &rows, Some(window));
            let made = self.setup.predictor().predict(self.library, self.goals, &queries)?;
            for (&at, row) in places.iter().zip(made.row_iter()) {
                predicted.set_row(at, &row);
            }
        }
        Ok(predicted)
    }

    fn window(&self, origin: usize, steps: usize) -> usize {
        let (rules, reach) = (self.setup.rules(), self.setup.reach());
        let later_times =
            self.latest_time.map_or(0, |latest| latest.saturating_sub(rules.groups.time_of(origin)));
        let horizon = reach.horizon.max(steps.min(later_times) as isize);
        rules.window(Reach { horizon, ..reach }, later_times > 0).unwrap_or(0)
    }
}
