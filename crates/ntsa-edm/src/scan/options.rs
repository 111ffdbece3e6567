use ntsa_embedding::Sampling;
use ntsa_neighbors::Progress;

use crate::{Metric, Predictor, Score, Simplex, Split, Splitter, Transform, Windows};

/// Settings of [`scan`](crate::scan).
#[derive(Clone)]
pub struct ScanOptions<'a> {
    /// The dimensions to try, for each variable; 1 to 10 by default.
    pub dims: Vec<usize>,
    /// The lags to try; 1 to 10 by default.
    pub lags: Vec<usize>,
    /// How far ahead the target lies; 1 by default.
    pub horizon: isize,
    /// The folds; sliding by default. [`Split::suited_to`] is the better choice for short series.
    pub split: &'a dyn Splitter,
    /// [`Simplex`] by default.
    pub predictor: &'a dyn Predictor,
    /// [`Score::Rho`] by default.
    pub metric: &'a dyn Metric,
    /// The Theiler window. By default none, unless a fold validates on its training times: then the automatic
    /// one, and at least `(dim - 1) * lag + |horizon|`.
    pub theiler: Option<usize>,
    /// What to take out of the series, fitted on each fold's training rows.
    pub transform: Transform,
    /// Which origins may be library rows; all by default.
    pub mask: Option<&'a [bool]>,
    /// Training rows to use in each fold; all by default.
    pub train_rows: Sampling,
    /// Validation rows to use in each fold; all by default.
    pub validation_rows: Sampling,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for ScanOptions<'_> {
    fn default() -> Self {
        Self {
            dims: (1..=10).collect(),
            lags: (1..=10).collect(),
            horizon: 1,
            split: &Split::Sliding(Windows { train: None, validation: None, stride: None, gap: None }),
            predictor: &Simplex,
            metric: &Score::Rho,
            theiler: None,
            transform: Transform::default(),
            mask: None,
            train_rows: Sampling::All,
            validation_rows: Sampling::All,
            progress: Progress::default(),
        }
    }
}
