//! What every kind of system provides to the sampling loop.

use crate::error::Error;
use crate::integrator::Integrator;
use crate::iteration::Iteration;
use crate::orbit::{Orbit, Rule};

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

fn array<const N: usize>(values: &[f64]) -> [f64; N] {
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
