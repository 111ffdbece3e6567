//! Checking options and sampling an orbit.

use nalgebra::DMatrix;

use crate::error::{Error, MAX_STEPS, check_finite, check_size, require};
use crate::orbit::{Halt, Orbit, check_bounded};
use crate::random::Stream;
use crate::system::System;

/// The default transient, in default steps: long enough for a nudge to grow to the attractor's size.
const TRANSIENT: usize = 2000;
/// A seed adds up to this many default steps, since a nudge cannot shift the phase of a cycle.
const STAGGER: f64 = 1000.0;
const NUDGE: f64 = 1e-3;

/// How to run a [`System`]. The default gives the system's usual attractor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Simulation {
    /// The time between samples; [`System::default_step`] if `None`. For a map, a whole number of
    /// iterations.
    pub step: Option<f64>,
    /// The number of samples to discard. With `Some(0)` the first row is the initial state. `None`
    /// discards 2000 default steps, whatever `step` is.
    pub transient: Option<usize>,
    /// Picks the realisation. Seed 0 uses the initial state as it is. Any other seed moves each
    /// coordinate by up to 0.1% (by up to 0.001 if it is zero), and lengthens the default transient
    /// by up to half, so that periodic and forced systems also differ in phase.
    pub seed: u64,
    /// The initial state, one value for each variable; [`System::default_start`] if `None`.
    pub start: Option<Vec<f64>>,
    /// Changes to [`System::parameters`], by name. If a name repeats, the last value holds.
    pub parameters: Vec<(String, f64)>,
}

/// An orbit sampled at equal intervals.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Trajectory {
    /// A row for each sample, oldest first, and a column for each of [`System::variables`].
    #[cfg_attr(feature = "serde", serde(with = "crate::json"))]
    pub states: DMatrix<f64>,
    /// The time between rows.
    pub step: f64,
}

impl Trajectory {
    /// The series of one variable, counting from 0, or `None` if there is no such column.
    pub fn variable(&self, index: usize) -> Option<&[f64]> {
        let (samples, variables) = self.states.shape();
        (index < variables).then(|| &self.states.as_slice()[index * samples..][..samples])
    }
}

impl System {
    /// The first variable, with every option at its default.
    ///
    /// # Errors
    ///
    /// If `samples` is past [`MAX_VALUES`](crate::MAX_VALUES) or needs more than [`MAX_STEPS`].
    pub fn series(self, samples: usize) -> Result<Vec<f64>, Error> {
        self.sample(samples, 1, &Simulation::default(), &|| false)
    }

    /// Samples every variable. Equal arguments give equal output, and a longer run extends a shorter one.
    ///
    /// ```
    /// use ntsa_systems::{Simulation, System};
    ///
    /// // At r = 2.5 the logistic map settles on 1 − 1/r.
    /// let options = Simulation { parameters: vec![("r".into(), 2.5)], ..Simulation::default() };
    /// let orbit = System::Logistic.simulate(10, &options)?;
    /// assert!(orbit.states.iter().all(|x| (x - 0.6).abs() < 1e-12));
    /// # Ok::<(), ntsa_systems::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is invalid, the run is past [`MAX_VALUES`](crate::MAX_VALUES) or [`MAX_STEPS`], or
    /// the orbit diverges or is too stiff to follow.
    pub fn simulate(self, samples: usize, options: &Simulation) -> Result<Trajectory, Error> {
        self.simulate_until(samples, options, &|| false)
    }

    /// As [`simulate`](Self::simulate), but it ends with [`Error::Cancelled`] once `is_cancelled`, which is asked
    /// before each sample.
    pub fn simulate_until(
        self,
        samples: usize,
        options: &Simulation,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Trajectory, Error> {
        let variables = self.variables().len();
        let values = self.sample(samples, variables, options, is_cancelled)?;
        Ok(Trajectory {
            states: DMatrix::from_vec(samples, variables, values),
            step: self.checked_step(options)?,
        })
    }

    /// The first `columns` variables, one whole series after another.
    fn sample(
        self,
        samples: usize,
        columns: usize,
        options: &Simulation,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f64>, Error> {
        check_size(samples, columns)?;
        let step = self.checked_step(options)?;
        let parameters = self.checked_parameters(options)?;
        let mut start = self.checked_start(options)?;
        let mut stagger = 0;
        if options.seed != 0 {
            let mut stream = Stream::new(self.name(), options.seed);
            for value in &mut start {
                *value += NUDGE * stream.signed() * if *value == 0.0 { 1.0 } else { *value };
            }
            stagger = (STAGGER * stream.uniform()) as usize;
        }
        check_bounded(&start).map_err(|halt| self.explain(halt, 0.0))?;
        let mut orbit = self.model().launch(&start, &parameters)?;

        let (skips, skip) =
            options.transient.map_or((TRANSIENT + stagger, self.default_step()), |n| (n, step));
        // Every advance costs something, however short, and zero advances of a vast step cost nothing.
        let cost = |count: usize, time| count as f64 * orbit.cost(time).clamp(1.0, f64::MAX);
        let steps = cost(skips, skip) + cost(samples.saturating_sub(1), step);
        if steps > MAX_STEPS as f64 {
            return Err(Error::TooManySteps { system: self.name(), steps, limit: MAX_STEPS });
        }

        let advance = |orbit: &mut dyn Orbit, time: f64, reached: f64| match is_cancelled() {
            true => Err(Error::Cancelled),
            false => orbit.advance(time).map_err(|halt| self.explain(halt, reached)),
        };
        for skipped in 1..=skips {
            advance(&mut *orbit, skip, skipped as f64 * skip)?;
        }
        let mut values = vec![0.0; samples * columns];
        for row in 0..samples {
            if row > 0 {
                advance(&mut *orbit, step, skips as f64 * skip + row as f64 * step)?;
            }
            for (column, &value) in orbit.state()[..columns].iter().enumerate() {
                values[column * samples + row] = value;
            }
        }
        Ok(values)
    }

    fn checked_step(self, options: &Simulation) -> Result<f64, Error> {
        let step = options.step.unwrap_or(self.default_step());
        let (valid, expected) = if self.is_map() {
            (step >= 1.0 && step.fract() == 0.0, "a whole number of iterations, at least 1")
        } else {
            (step > 0.0 && step.is_finite(), "positive and finite")
        };
        if valid { Ok(step) } else { Err(Error::InvalidStep { system: self.name(), step, expected }) }
    }

    fn checked_parameters(self, options: &Simulation) -> Result<Vec<f64>, Error> {
        let (known, mut values): (Vec<_>, Vec<_>) = self.parameters().iter().copied().unzip();
        for (name, value) in &options.parameters {
            let Some(index) = known.iter().position(|known| known == name) else {
                return Err(Error::UnknownParameter { system: self.name(), name: name.clone(), known });
            };
            require(value.is_finite(), known[index], *value, "finite")?;
            values[index] = *value;
        }
        Ok(values)
    }

    fn checked_start(self, options: &Simulation) -> Result<Vec<f64>, Error> {
        let start = options.start.as_deref().unwrap_or(self.default_start());
        let expected = self.variables().len();
        if start.len() != expected {
            return Err(Error::StartLength { system: self.name(), expected, found: start.len() });
        }
        check_finite("initial state", start)?;
        Ok(start.to_vec())
    }

    fn explain(self, halt: Halt, time: f64) -> Error {
        let system = self.name();
        match halt {
            Halt::Diverged { variable, value } => {
                Error::Diverged { system, variable: self.variables()[variable], value, time }
            }
            Halt::TooStiff { substep } => Error::TooStiff { system, substep, time },
        }
    }
}
