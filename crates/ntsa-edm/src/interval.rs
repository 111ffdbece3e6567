//! Prediction intervals from the errors of earlier forecasts.

use std::collections::VecDeque;

use ntsa_embedding::internal::check_real;

use crate::Error;

/// An interval rests on the errors of this many times, at most.
pub(crate) const REMEMBERED: usize = 1000;

pub(crate) fn check_level(level: f64) -> Result<f64, Error> {
    Ok(check_real("the interval's level", level, 0.01..=0.999)?)
}

/// The sizes of the latest errors.
#[derive(Debug, Clone, Default)]
pub(crate) struct RecentErrors {
    /// Each size, and whether it is the first of its time.
    by_age: VecDeque<(f64, bool)>,
    sorted: Vec<f64>,
    times: usize,
    latest_time: Option<usize>,
}

impl RecentErrors {
    /// Errors at one shared `time` must come together; one without has a time of its own. A missing error is
    /// passed over.
    pub fn push(&mut self, error: f64, time: Option<usize>) {
        if error.is_nan() {
            return;
        }
        let begins_time = time.is_none() || time != self.latest_time;
        if begins_time && self.times == REMEMBERED {
            self.forget_oldest_time();
        }
        self.sorted.insert(self.place(error.abs()), error.abs());
        self.by_age.push_back((error.abs(), begins_time));
        self.times += usize::from(begins_time);
        self.latest_time = time;
    }

    fn forget_oldest_time(&mut self) {
        while let Some((oldest, _)) = self.by_age.pop_front() {
            self.sorted.remove(self.place(oldest));
            if self.by_age.front().is_none_or(|&(_, begins_time)| begins_time) {
                break;
            }
        }
        self.times -= 1;
    }

    fn place(&self, size: f64) -> usize {
        self.sorted.partition_point(|&other| other < size)
    }

    /// The sizes, oldest first.
    #[cfg(feature = "online")]
    pub fn to_vec(&self) -> Vec<f64> {
        self.by_age.iter().map(|&(size, _)| size).collect()
    }

    /// The size that one more error like these stays within, with a chance of at least `level`. NaN if there
    /// are too few to say. Errors at one time may all be the same error, so it is the times that count.
    pub fn margin(&self, level: f64) -> f64 {
        if self.times == 0 {
            return f64::NAN;
        }
        let per_time = self.sorted.len() as f64 / self.times as f64;
        let rank = ((self.times + 1) as f64 * level * per_time).ceil() as usize;
        self.sorted.get(rank - 1).copied().unwrap_or(f64::NAN)
    }
}
