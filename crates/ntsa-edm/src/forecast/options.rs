use std::{ops::Range, sync::Arc};

use ntsa_embedding::Term;
use ntsa_neighbors::Progress;

use super::method::Method;
use crate::{Predictor, SmapOptions, Transform};

/// Settings of [`forecast`](crate::forecast).
#[derive(Debug, Clone)]
pub struct ForecastOptions {
    /// Coordinates of each variable in a state; by default chosen by skill within the library.
    pub dim: Option<usize>,
    /// The lag between them; by default chosen with `dim`.
    pub lag: Option<usize>,
    /// Any list of (variable, lag), in place of `dim` and `lag`.
    pub terms: Option<Vec<Term>>,
    /// How far ahead the target lies; 1 by default. It may be zero or negative.
    pub horizon: isize,
    /// The samples to learn from; all by default. A library state and its target lie inside one range.
    pub library: Option<Vec<Range<usize>>>,
    /// The origins to forecast from; all by default. Their states may reach back before a range.
    pub predict: Option<Vec<Range<usize>>>,
    /// Which origins may be library rows; all by default.
    pub mask: Option<Vec<bool>>,
    /// The Theiler window. By default 0 if no query's time is in the library; otherwise the automatic one,
    /// and at least `(dim - 1) * lag + |horizon|`.
    pub theiler: Option<usize>,
    /// What to take out of the series first.
    pub transform: Transform,
    /// Simplex by default.
    pub method: Method,
    /// The ridge and the neighbours of [`Method::Smap`].
    pub smap: SmapOptions,
    /// Your own way to forecast, in place of `method`. A dimension or lag that is left out is still the one
    /// that suits simplex.
    pub predictor: Option<Arc<dyn Predictor + Send>>,
    /// The share of observations, such as 0.9, that prediction intervals should hold. By default there are none.
    pub interval: Option<f64>,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for ForecastOptions {
    fn default() -> Self {
        Self {
            dim: None,
            lag: None,
            terms: None,
            horizon: 1,
            library: None,
            predict: None,
            mask: None,
            theiler: None,
            transform: Transform::default(),
            method: Method::Simplex,
            smap: SmapOptions::default(),
            predictor: None,
            interval: None,
            progress: Progress::default(),
        }
    }
}
