//! Chooses S-map's θ.

use nalgebra::DMatrix;

use crate::{
    Error, Library, Predictor, Score, Smap, SmapOptions,
    data::thinned,
    rules::{Reach, Rules},
};

/// The values of θ that are tried when none is given.
pub const THETAS: [f64; 12] = [0.0, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0];

/// Enough rows to choose θ by, however large the library is.
const LIBRARY_ROWS: usize = 10_000;
const QUERIES: usize = 500;

/// The one of [`THETAS`] with the lowest leave-one-out error.
pub(super) fn best_theta(
    library: Library,
    goals: &DMatrix<f64>,
    rules: &Rules,
    reach: Reach,
    smap: SmapOptions,
) -> Result<f64, Error> {
    // In a thinned library the same number of neighbours would reach farther.
    let library = if smap.neighbours.is_some() { library } else { library.thinned(LIBRARY_ROWS) };
    let rows = thinned(library.rows().to_vec(), QUERIES);
    let (queries, observed) = (rules.inner_queries(library.states(), &rows, reach), goals.select_rows(&rows));
    let (mut best, mut lowest) = (0.0, f64::INFINITY);
    for theta in THETAS {
        let predicted = Smap { theta }.with(smap).predict(&library, goals, &queries)?;
        let error = Score::Rmse.of(predicted.as_slice(), observed.as_slice());
        if error < lowest {
            (best, lowest) = (theta, error);
        }
    }
    Ok(best)
}
