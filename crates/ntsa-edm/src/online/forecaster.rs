use std::collections::VecDeque;

use ntsa_embedding::{Term, internal::check_count};
use ntsa_neighbors::{DynamicIndex, Eligibility, Euclidean, MAX_MAGNITUDE, MAX_ROWS};

use super::{matches::Matches, unit::Unit};
use crate::{
    Error,
    interval::{RecentErrors, check_level},
    simplex::{blend, distances_to_weights},
};

/// Settings of an [`OnlineForecaster`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OnlineOptions {
    /// Coordinates in a state.
    pub dim: usize,
    /// The lag between them.
    pub lag: usize,
    /// How far ahead to forecast; 1 by default.
    pub horizon: usize,
    /// Learn from only this many of the latest samples, which keeps memory flat. By default from all.
    pub window: Option<usize>,
    /// The Theiler window; 0 by default.
    pub theiler: usize,
    /// The share of observations that the intervals should hold; 0.9 by default.
    pub interval: f64,
}

impl OnlineOptions {
    /// The defaults, with this dimension and lag.
    pub fn new(dim: usize, lag: usize) -> Self {
        Self { dim, lag, horizon: 1, window: None, theiler: 0, interval: 0.9 }
    }
}

/// One forecast of a stream. Samples count from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct OnlineForecast {
    /// The sample that was just pushed.
    pub origin: usize,
    /// The sample that is forecast.
    pub target: usize,
    /// The forecast.
    pub predicted: f64,
    /// The lower end of its interval; NaN until enough forecasts have met their observations.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Takes one sample at a time, and gives the forecast that [`forecast`](crate::forecast) would make from the
/// same past.
///
/// ```
/// use ntsa_edm::{OnlineForecaster, OnlineOptions};
///
/// let henon = ntsa_systems::System::Henon.series(1001)?;
/// let mut forecaster = OnlineForecaster::new(OnlineOptions::new(2, 1))?;
/// let mut latest = None;
/// for &sample in &henon[..1000] {
///     latest = forecaster.push(sample)?;
/// }
/// assert!(latest.is_some_and(|forecast| (forecast.predicted - henon[1000]).abs() < 0.05));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OnlineForecaster {
    pub(super) options: OnlineOptions,
    /// The samples that are still needed, and the number of those before them.
    pub(super) samples: VecDeque<f64>,
    pub(super) forgotten: usize,
    index: DynamicIndex,
    pub(super) unit: Unit,
    pub(super) matches: Matches,
    /// The forecasts from the latest origins, which await their observations.
    pub(super) pending: VecDeque<f64>,
    pub(super) errors: RecentErrors,
}

impl OnlineForecaster {
    /// A forecaster that has seen nothing.
    pub fn new(options: OnlineOptions) -> Result<Self, Error> {
        let OnlineOptions { dim, lag, horizon, theiler, .. } = options;
        Term::delays(1, dim, lag)?;
        check_count("horizon", horizon, 1..=MAX_ROWS)?;
        check_count("theiler", theiler, 0..=MAX_ROWS)?;
        check_level(options.interval)?;
        let shortest = (dim - 1) * lag + horizon.max(theiler + 1) + dim + 1;
        options.window.map(|window| check_count("window", window, shortest..=usize::MAX)).transpose()?;
        Ok(Self {
            options,
            samples: VecDeque::new(),
            forgotten: 0,
            index: DynamicIndex::new(dim)?,
            unit: Unit::default(),
            matches: Matches::default(),
            pending: VecDeque::new(),
            errors: RecentErrors::default(),
        })
    }

    /// The number of states that it learns from.
    pub fn library_rows(&self) -> usize {
        self.index.len()
    }

    /// Adds the next sample, where NaN is a missing one. There is no forecast while the latest state is
    /// incomplete or the library too small. After an error, nothing has changed.
    pub fn push(&mut self, sample: f64) -> Result<Option<OnlineForecast>, Error> {
        let OnlineOptions { dim, lag, horizon, window, interval, .. } = self.options;
        let origin = self.forgotten + self.samples.len();
        check_sample(sample, origin)?;
        self.samples.push_back(sample);
        if window.is_some_and(|window| self.samples.len() > window) {
            let oldest = self.forgotten + (dim - 1) * lag;
            if let (true, Some(state)) = (self.index.remove(oldest), self.state(oldest)) {
                self.matches.remove_oldest(&state);
            }
            self.samples.pop_front();
            self.forgotten += 1;
        }
        if self.unit.is_outgrown_by(sample, self.samples.len()) {
            self.change_unit(origin)?;
        }
        if let Some(row) = origin.checked_sub(self.wait()) {
            self.learn(row)?;
        }
        if let Some(earlier) = (self.pending.len() == horizon).then(|| self.pending.pop_front()).flatten() {
            self.errors.push(earlier - sample, None);
        }
        let predicted = self.state(origin).map(|state| self.predict(&state)).transpose()?.flatten();
        self.pending.push_back(predicted.unwrap_or(f64::NAN));
        let (target, margin) = (origin + horizon, self.errors.margin(interval));
        Ok(predicted.map(|predicted| OnlineForecast {
            origin,
            target,
            predicted,
            low: predicted - margin,
            high: predicted + margin,
        }))
    }

    /// Indexes the library again, in the unit that suits the samples up to `origin`.
    fn change_unit(&mut self, origin: usize) -> Result<(), Error> {
        self.unit = Unit::of(&self.samples);
        self.index = DynamicIndex::new(self.options.dim)?;
        for row in self.forgotten..origin.saturating_sub(self.wait()) {
            if let Some(state) = self.state(row).filter(|_| !self.target(row).is_nan()) {
                self.index.insert(row, &self.unit.measure(&state))?;
            }
        }
        Ok(())
    }

    /// How many samples after its origin a row may first serve: its target is known, and the window has passed.
    pub(super) fn wait(&self) -> usize {
        self.options.horizon.max(self.options.theiler + 1)
    }

    /// Adds a row to the library, if it has its state and its target.
    pub(super) fn learn(&mut self, row: usize) -> Result<(), Error> {
        if let Some(state) = self.state(row)
            && !self.target(row).is_nan()
        {
            self.index.insert(row, &self.unit.measure(&state))?;
            self.matches.add(row, &state, self.target(row));
        }
        Ok(())
    }

    pub(super) fn state(&self, row: usize) -> Option<Vec<f64>> {
        let value =
            |step: usize| self.samples.get(row.checked_sub(step * self.options.lag + self.forgotten)?);
        (0..self.options.dim).map(|step| value(step).copied().filter(|value| !value.is_nan())).collect()
    }

    fn target(&self, row: usize) -> f64 {
        self.samples[row + self.options.horizon - self.forgotten]
    }

    fn predict(&self, state: &[f64]) -> Result<Option<f64>, Error> {
        let k = state.len() + 1;
        if self.index.len() < k {
            return Ok(None);
        }
        if let Some(mean) = self.matches.mean(state) {
            return Ok(Some(mean));
        }
        let found =
            self.index.nearest(Euclidean, &self.unit.measure(state), None, k, &Eligibility::default())?;
        let (targets, mut weights): (Vec<[f64; 1]>, Vec<f64>) =
            found.iter().map(|other| ([self.target(other.row)], other.distance)).unzip();
        distances_to_weights(&mut weights, k);
        Ok(Some(blend(&Vec::from_iter(0..k as u32), &weights, &targets)[0]))
    }
}

fn check_sample(sample: f64, index: usize) -> Result<(), Error> {
    if sample.is_infinite() {
        Err(ntsa_embedding::Error::Infinite { index }.into())
    } else if sample.abs() > MAX_MAGNITUDE {
        Err(ntsa_neighbors::Error::Magnitude { magnitude: sample.abs() }.into())
    } else {
        Ok(())
    }
}
