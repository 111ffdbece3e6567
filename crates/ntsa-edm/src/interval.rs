//! Prediction intervals from the errors of earlier forecasts.

use std::collections::VecDeque;

use ntsa_embedding::internal::check_real;

use crate::Error;

/// The errors that an interval rests on, at most.
pub(crate) const REMEMBERED: usize = 1000;

pub(crate) fn check_level(level: f64) -> Result<f64, Error> {
    Ok(check_real("the interval's level", level, 0.01..=0.999)?)
}

/// The sizes of the latest errors.
#[derive(Debug, Clone, Default)]
pub(crate) struct RecentErrors {
    by_age: VecDeque<f64>,
    sorted: Vec<f64>,
}

impl RecentErrors {
    /// A missing error is passed over.
    pub fn push(&mut self, error: f64) {
        if error.is_nan() {
            return;
        }
        let place = |sorted: &[f64], size: f64| sorted.partition_point(|&other| other < size);
        if let Some(oldest) = (self.by_age.len() == REMEMBERED).then(|| self.by_age.pop_front()).flatten() {
            self.sorted.remove(place(&self.sorted, oldest));
        }
        self.sorted.insert(place(&self.sorted, error.abs()), error.abs());
        self.by_age.push_back(error.abs());
    }

    /// The sizes, oldest first.
    #[cfg(feature = "online")]
    pub fn to_vec(&self) -> Vec<f64> {
        self.by_age.iter().copied().collect()
    }

    /// The size that one more error like these stays within, with a chance of at least `level`. NaN if there
    /// are too few to say.
    pub fn margin(&self, level: f64) -> f64 {
        let rank = ((self.sorted.len() + 1) as f64 * level).ceil() as usize;
        self.sorted.get(rank - 1).copied().unwrap_or(f64::NAN)
    }
}

impl FromIterator<f64> for RecentErrors {
    fn from_iter<I: IntoIterator<Item = f64>>(errors: I) -> Self {
        let mut recent = Self::default();
        errors.into_iter().for_each(|error| recent.push(error));
        recent
    }
}
