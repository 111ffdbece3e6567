//! Saves a forecaster as plain data, and rebuilds its library from that.

use ntsa_neighbors::MAX_MAGNITUDE;

use super::{
    forecaster::{OnlineForecaster, OnlineOptions},
    unit::Unit,
};
use crate::{Error, interval::REMEMBERED};

/// More samples than any stream will see, and few enough that row numbers cannot overflow.
const MAX_FORGOTTEN: usize = usize::MAX / 2;

/// All that an [`OnlineForecaster`] needs to carry on. Lists run from oldest to newest.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct OnlineState {
    /// Its settings.
    pub options: OnlineOptions,
    /// The samples that it still learns from; none for a missing one.
    pub samples: Vec<Option<f64>>,
    /// The number of samples before those.
    pub forgotten: usize,
    /// The forecasts that await their observations; none for an origin without one.
    pub pending: Vec<Option<f64>>,
    /// The sizes of the errors that its intervals rest on.
    pub errors: Vec<f64>,
    /// The targets of a repeated state are summed in two parts, and these rows end the older parts. They decide
    /// only how those sums round.
    pub turning_rows: Vec<usize>,
}

impl OnlineForecaster {
    /// Its state, from which [`restore`](Self::restore) makes a forecaster that continues with the same bits.
    ///
    /// ```
    /// use ntsa_edm::{OnlineForecaster, OnlineOptions};
    ///
    /// let mut original = OnlineForecaster::new(OnlineOptions::new(2, 1))?;
    /// for sample in ntsa_systems::System::Henon.series(100)? {
    ///     original.push(sample)?;
    /// }
    /// let mut restored = OnlineForecaster::restore(original.snapshot())?;
    /// assert_eq!(restored.push(0.5)?, original.push(0.5)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> OnlineState {
        let unless_missing = |&value: &f64| (!value.is_nan()).then_some(value);
        OnlineState {
            options: self.options,
            samples: self.samples.iter().map(unless_missing).collect(),
            forgotten: self.forgotten,
            pending: self.pending.iter().map(unless_missing).collect(),
            errors: self.errors.to_vec(),
            turning_rows: self.matches.turning_rows(),
        }
    }

    /// The forecaster that `state` was taken from. One that no forecaster could have had is
    /// [`Error::CorruptState`].
    pub fn restore(state: OnlineState) -> Result<Self, Error> {
        let mut restored = Self::new(state.options).map_err(|error| corrupt(error.to_string()))?;
        state.check()?;
        let or_missing = |value: Option<f64>| value.unwrap_or(f64::NAN);
        restored.samples = state.samples.into_iter().map(or_missing).collect();
        restored.unit = Unit::of(&restored.samples);
        restored.forgotten = state.forgotten;
        restored.pending = state.pending.into_iter().map(or_missing).collect();
        state.errors.into_iter().for_each(|error| restored.errors.push(error, None));
        let seen = state.forgotten + restored.samples.len();
        for row in state.forgotten..seen.saturating_sub(restored.wait()) {
            restored.learn(row)?;
            if state.turning_rows.binary_search(&row).is_ok()
                && let Some(repeated) = restored.state(row)
            {
                restored.matches.turn(&repeated);
            }
        }
        if restored.matches.turning_rows() != state.turning_rows {
            return Err(corrupt("its turning rows do not fit its samples".into()));
        }
        Ok(restored)
    }
}

impl OnlineState {
    fn check(&self) -> Result<(), Error> {
        let (kept, forgotten) = (self.samples.len(), self.forgotten);
        let window = self.options.window.unwrap_or(usize::MAX);
        if kept > window || (forgotten > 0 && kept < window) || forgotten > MAX_FORGOTTEN {
            return Err(corrupt(format!(
                "{kept} samples kept and {forgotten} forgotten do not fit its window"
            )));
        }
        let (pending, expected) = (self.pending.len(), self.options.horizon.min(kept));
        if pending != expected {
            return Err(corrupt(format!("it has {pending} pending forecasts, and should have {expected}")));
        }
        if self.errors.len() > REMEMBERED {
            return Err(corrupt(format!(
                "it has {} errors, and keeps {REMEMBERED} at most",
                self.errors.len()
            )));
        }
        let samples = self.samples.iter().flatten().filter(|sample| sample.abs() > MAX_MAGNITUDE);
        let forecasts = self.pending.iter().flatten().filter(|forecast| forecast.is_infinite());
        let errors = self.errors.iter().filter(|size| !(0.0..f64::INFINITY).contains(size));
        match samples.chain(forecasts).chain(errors).next() {
            Some(value) => Err(corrupt(format!("it holds the value {value:e}, which is out of range"))),
            None => Ok(()),
        }
    }
}

fn corrupt(reason: String) -> Error {
    Error::CorruptState { reason }
}
