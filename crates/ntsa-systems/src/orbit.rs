//! A running system, as the sampling loop sees it.

use crate::error::MAX_MAGNITUDE;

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
