//! What every kind of system provides to the sampling loop.

use crate::error::{Error, MAX_MAGNITUDE};
use crate::integrator::Integrator;
use crate::maps::Iteration;

/// A system's equations and defaults.
pub(crate) trait Model {
    fn variables(&self) -> &[&'static str];
    fn parameters(&self) -> &[(&'static str, f64)];
    fn start(&self) -> &[f64];
    /// The default sampling step, or `None` for a map.
    fn step(&self) -> Option<f64>;
    /// Both slices are finite, and as long as the defaults.
    fn launch(&self, start: &[f64], parameters: &[f64]) -> Result<Box<dyn Orbit>, Error>;
}

/// A running system.
pub(crate) trait Orbit {
    /// The internal steps that advancing by `time` is expected to take.
    fn cost(&self, time: f64) -> f64 {
        time
    }
    /// Moves on by `time`, a whole number for maps.
    fn advance(&mut self, time: f64) -> Result<(), Halt>;
    fn state(&self) -> &[f64];
}

/// Why an orbit could not go on.
pub(crate) enum Halt {
    Diverged { variable: usize, value: f64 },
    TooStiff { substep: f64 },
}

pub(crate) fn check_bounded(state: &[f64]) -> Result<(), Halt> {
    match state.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE) {
        Some(variable) => Err(Halt::Diverged { variable, value: state[variable] }),
        None => Ok(()),
    }
}

/// The next state of a map, or the velocity of a flow, from the state and the parameters.
pub(crate) type Rule<const N: usize, const P: usize> = fn([f64; N], [f64; P]) -> [f64; N];

pub(crate) fn array<const N: usize>(values: &[f64]) -> [f64; N] {
    std::array::from_fn(|index| values[index])
}

/// A row of the tables of systems. The sizes tie the equations to their names and defaults.
pub(crate) struct Spec<const N: usize, const P: usize> {
    pub variables: [&'static str; N],
    pub parameters: [(&'static str, f64); P],
    pub start: [f64; N],
    pub dynamics: Dynamics<N, P>,
}

/// Starts an orbit from a state and parameters, or rejects the parameters.
pub(crate) type Launch<const N: usize, const P: usize> =
    fn([f64; N], [f64; P]) -> Result<Box<dyn Orbit>, Error>;

pub(crate) enum Dynamics<const N: usize, const P: usize> {
    Map(Rule<N, P>),
    /// The default sampling step, and the velocity.
    Flow(f64, Rule<N, P>),
    /// A system with memory keeps its own history. The default sampling step is `None` for a map.
    Delayed(Option<f64>, Launch<N, P>),
}

impl<const N: usize, const P: usize> Model for Spec<N, P> {
    fn variables(&self) -> &[&'static str] {
        &self.variables
    }

    fn parameters(&self) -> &[(&'static str, f64)] {
        &self.parameters
    }

    fn start(&self) -> &[f64] {
        &self.start
    }

    fn step(&self) -> Option<f64> {
        match self.dynamics {
            Dynamics::Map(_) => None,
            Dynamics::Flow(step, _) => Some(step),
            Dynamics::Delayed(step, _) => step,
        }
    }

    fn launch(&self, start: &[f64], parameters: &[f64]) -> Result<Box<dyn Orbit>, Error> {
        let (state, parameters) = (array(start), array(parameters));
        match self.dynamics {
            Dynamics::Map(rule) => Ok(Box::new(Iteration { rule, parameters, state })),
            Dynamics::Flow(step, rule) => Ok(Box::new(Integrator::new(rule, parameters, state, step))),
            Dynamics::Delayed(_, launch) => launch(state, parameters),
        }
    }
}
