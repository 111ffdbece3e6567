//! S-map: a linear fit for each query, weighted towards the library states near it.
//!
//! [`frame`] prepares the library once, [`moments`] sums each query's normal equations, and [`solve`] solves
//! them, or starts again from the rows where they are ill conditioned. [`nearest`] fits to a few rows instead.

mod frame;
mod moments;
mod nearest;
mod options;
mod solve;

use frame::Frame;
use nalgebra::DMatrix;
use ntsa_embedding::{
    MAX_MATRIX_VALUES,
    internal::{check_count, check_real},
};
pub use options::SmapOptions;
use rayon::prelude::*;

use crate::{Error, Library, Prediction, Predictor, Queries, error::check_size, predictor::check_task};

/// The most coordinates in a state for S-map, and the most targets.
pub const MAX_SMAP_DIM: usize = 100;
/// Beyond this, only the nearest state has any weight.
const MAX_THETA: f64 = 1e6;
const QUERIES_PER_TASK: usize = 64;

/// S-map as a [`Predictor`] (Sugihara 1994).
///
/// Each query weights every eligible library row by `w = exp(-θ r / r̄)`, where `r̄` is their mean distance, and
/// solves the least-squares problem with rows `w · (1, state)` and right side `w · target`. At θ = 0 that is one
/// linear model for all, so skill that rises with θ is evidence of nonlinearity.
///
/// A query needs one more eligible row than it has coordinates. A rank-deficient problem gets the solution of
/// least norm, in centred and scaled coordinates. The time grows with queries × library rows, unless
/// it is given a number of neighbours through [`with`](Self::with).
///
/// ```
/// use ntsa_edm::{DMatrix, Library, Points, Queries, Smap};
///
/// let x: Vec<f64> = (0..100).map(f64::from).collect();
/// let states = Points::from_rows(&x, 1)?;
/// let squares = DMatrix::from_iterator(100, 1, x.iter().map(|x| x * x));
/// let fit = Smap { theta: 20.0 }.fit(&Library::new(&states, 0..100), &squares, &Queries::new(&states, &[50]))?;
/// assert!((fit.coefficients[0][(0, 1)] - 100.0).abs() < 1e-6);
/// # Ok::<(), ntsa_edm::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Smap {
    /// How strongly near states are preferred; 0 or more.
    pub theta: f64,
}

/// [`Smap`] with a ridge or a number of neighbours, from [`Smap::with`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TunedSmap {
    theta: f64,
    options: SmapOptions,
}

/// The local linear fits of [`Smap::fit`]. A query that was left out is NaN.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LocalFits {
    /// A row for each query and a column for each target.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub predicted: DMatrix<f64>,
    /// For each target, a row for each query: the intercept, then the slope along each coordinate.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub coefficients: Vec<DMatrix<f64>>,
}

impl Smap {
    /// The same, with a ridge or a number of neighbours.
    pub fn with(self, options: SmapOptions) -> TunedSmap {
        TunedSmap { theta: self.theta, options }
    }

    /// As [`Predictor::predict`], with the coefficients of each fit.
    pub fn fit(
        self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<LocalFits, Error> {
        self.with(SmapOptions::default()).fit(library, targets, queries)
    }
}

impl TunedSmap {
    /// As [`Predictor::predict`], with the coefficients of each fit.
    pub fn fit(
        self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<LocalFits, Error> {
        check_real("theta", self.theta, 0.0..=MAX_THETA)?;
        check_task(library, targets, queries)?;
        let dim = check_count("S-map's number of coordinates", library.states().dim(), 1..=MAX_SMAP_DIM)?;
        let width = check_count("S-map's number of targets", targets.ncols(), 1..=MAX_SMAP_DIM)? * (dim + 2);
        self.options.check(dim)?;
        let len = queries.rows.len();
        let mut fits =
            vec![f64::NAN; check_size("queries × coefficients", &[len, width], MAX_MATRIX_VALUES)?];
        if library.check_size().is_ok() {
            let frame = Frame::new(library, targets, queries.groups);
            match self.options.neighbours.filter(|&count| count < library.rows().len()) {
                Some(count) => nearest::fit(self, count, &frame, library, queries, &mut fits, width)?,
                None => self.fit_to_all(&frame, queries, &mut fits, width)?,
            }
        }
        let value =
            |query: usize, target: usize, part: usize| fits[query * width + target * (dim + 2) + part];
        let coefficients =
            |target| DMatrix::from_fn(len, dim + 1, |query, part| value(query, target, part + 1));
        Ok(LocalFits {
            predicted: DMatrix::from_fn(len, targets.ncols(), |query, target| value(query, target, 0)),
            coefficients: (0..targets.ncols()).map(coefficients).collect(),
        })
    }

    fn fit_to_all(
        self,
        frame: &Frame,
        queries: &Queries,
        fits: &mut [f64],
        width: usize,
    ) -> Result<(), Error> {
        let tasks =
            queries.rows.par_chunks(QUERIES_PER_TASK).zip(fits.par_chunks_mut(QUERIES_PER_TASK * width));
        tasks.try_for_each(|(rows, fits)| {
            let batch = frame.batch(queries, rows);
            let sums = moments::sum(frame, &batch, self.theta, &queries.progress)?;
            for ((query, sums), fit) in batch.iter().zip(sums).zip(fits.chunks_mut(width)) {
                solve::fit(frame, query, &sums, self, fit);
                queries.progress.check()?;
            }
            queries.progress.advance(rows.len())
        })?;
        Ok(())
    }
}

impl Predictor for TunedSmap {
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        Ok(self.fit(library, targets, queries)?.predicted)
    }

    fn predict_in_detail(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        let made = self.fit(library, targets, queries)?;
        Ok(Prediction::new(made.predicted).with_coefficients(made.coefficients))
    }
}

impl Predictor for Smap {
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        Ok(self.fit(library, targets, queries)?.predicted)
    }

    fn predict_in_detail(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        self.with(SmapOptions::default()).predict_in_detail(library, targets, queries)
    }
}
