//! Forecasts of library rows from the rest of the library. They choose θ, and start the intervals off.

use nalgebra::DMatrix;

use super::{Forecast, Method, THETAS, setup::Setup};
use crate::{
    Error, Library, Score,
    data::thinned,
    interval::{REMEMBERED, RecentErrors},
    task::columns,
};

/// Enough rows to choose θ by, however large the library is.
const THETA_LIBRARY: usize = 10_000;
const THETA_QUERIES: usize = 500;

impl Setup<'_> {
    /// The method, with θ chosen if it was left out.
    pub fn settled_method(&self) -> Result<Method, Error> {
        let Method::Smap { theta: None } = self.options.method else { return Ok(self.options.method) };
        let states = self.problem.states(&self.terms)?;
        let library = self.library(&states)?.thinned(THETA_LIBRARY);
        let rows = thinned(library.rows().to_vec(), THETA_QUERIES);
        let queries = self.inner_queries(&states, &rows, self.inner_theiler());
        let observed = self.problem.goals.select_rows(&rows);
        let mut best = (f64::INFINITY, Method::Smap { theta: Some(0.0) });
        for method in THETAS.map(|theta| Method::Smap { theta: Some(theta) }) {
            let predicted = method.predict(&library, &self.problem.goals, &queries)?;
            let error = Score::Rmse.of(predicted.as_slice(), observed.as_slice());
            best = if error < best.0 { (error, method) } else { best };
        }
        Ok(best.1)
    }

    /// For each target, the errors of leave-one-out forecasts from all over the library.
    pub fn library_errors(&self, method: Method, library: &Library) -> Result<Vec<RecentErrors>, Error> {
        let rows = thinned(library.rows().to_vec(), REMEMBERED);
        let queries = self.inner_queries(library.states(), &rows, self.inner_theiler());
        let predicted = self.problem.restore(&rows, method.predict(library, &self.problem.goals, &queries)?);
        Ok(by_target(&(predicted - self.problem.observed(&rows))))
    }
}

/// The errors in each column.
pub(super) fn by_target(errors: &DMatrix<f64>) -> Vec<RecentErrors> {
    columns(errors).map(|errors| errors.iter().copied().collect()).collect()
}

/// The margin of each forecast, from `recent` and from its own errors that are known at its origin.
pub(super) fn margins(mut recent: Vec<RecentErrors>, made: &Forecast, level: f64) -> DMatrix<f64> {
    let (origins, horizon, errors) = (&made.origins, made.settings.horizon, &made.predicted - &made.observed);
    let (wait, mut known) = (horizon.max(1).unsigned_abs(), 0);
    let mut margins = errors.clone();
    for (at, &origin) in origins.iter().enumerate() {
        while origins[known] + wait <= origin {
            recent.iter_mut().zip(errors.row(known)).for_each(|(recent, &error)| recent.push(error));
            known += 1;
        }
        margins
            .row_mut(at)
            .iter_mut()
            .zip(&recent)
            .for_each(|(margin, recent)| *margin = recent.margin(level));
    }
    margins
}
