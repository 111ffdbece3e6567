//! The largest Lyapunov exponent, measured from the equations by following two nearby orbits.

use nalgebra::DVector;
use ntsa_systems::{Error, Simulation, System};

/// The growth rate per unit time over about `samples` default steps, from a state on the attractor.
pub fn largest(
    system: System,
    start: Vec<f64>,
    parameters: &[(String, f64)],
    samples: usize,
) -> Result<f64, Error> {
    const GAP: f64 = 1e-9;
    // Restarting Mackey-Glass keeps only five points of its history, so restart it seldom.
    let stride = match system {
        System::MackeyGlass => 1000,
        _ if system.is_map() => 4,
        _ => 20,
    };
    let time = stride as f64 * system.default_step();
    let mut options = Simulation {
        step: Some(time),
        transient: Some(1),
        parameters: parameters.into(),
        ..Simulation::default()
    };
    let mut advance = |state: &DVector<f64>| {
        options.start = Some(state.as_slice().into());
        system.simulate(1, &options).map(|orbit| orbit.states.row(0).transpose())
    };

    let mut state = DVector::from_vec(start);
    let mut direction = DVector::from_fn(state.len(), |index, _| index as f64 + 1.0).normalize();
    let rounds = samples.div_ceil(stride);
    let mut growth = 0.0;
    for _ in 0..rounds {
        let neighbour = advance(&(&state + direction * GAP))?;
        state = advance(&state)?;
        direction = neighbour - &state;
        growth += (direction.normalize_mut() / GAP).ln();
    }
    Ok(growth / (rounds as f64 * time))
}
