//! Series whose nature is known.

use std::collections::BTreeMap;

use ntsa_analysis::JobError;
use ntsa_edm::DMatrix;
use ntsa_systems::{Noise, Simulation, System, add_noise_to_each};
use numpy::PyArray2;
use pyo3::prelude::*;

use crate::{
    arguments::{Whole, optional},
    errors::invalid,
    output::matrix,
    run::run,
};

#[pyfunction]
pub fn systems_and_noises() -> (Vec<&'static str>, Vec<&'static str>) {
    (System::ALL.map(System::name).into(), Noise::ALL.map(Noise::name).into())
}

#[pyfunction]
#[pyo3(signature = (name, samples, *, dt, noise, seed, transient, start, parameters))]
#[allow(clippy::too_many_arguments, reason = "Python gives them by name")]
pub fn generate<'py>(
    py: Python<'py>,
    name: &str,
    samples: Whole,
    dt: Option<f64>,
    noise: f64,
    seed: Whole,
    transient: Option<Whole>,
    start: Option<Vec<f64>>,
    parameters: BTreeMap<String, f64>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (samples, seed) = (samples.named("samples")?, seed.named("seed")?);
    let simulation = Simulation {
        step: dt,
        transient: optional(transient, "transient")?,
        seed,
        start,
        parameters: parameters.into_iter().collect(),
    };
    let (as_system, as_noise) = (name.parse::<System>(), name.parse::<Noise>());
    if as_noise.is_ok() && simulation != (Simulation { seed, ..Simulation::default() }) {
        return Err(invalid(
            "a noise takes no dt, transient, start or parameters; write its settings as in 'ar1:0.5'",
        ));
    }
    let make = |is_cancelled: &dyn Fn() -> bool| {
        let mut values = match (as_system, as_noise) {
            (Ok(system), _) => system.simulate_until(samples, &simulation, is_cancelled)?.states,
            (Err(error), Err(ntsa_systems::Error::UnknownName { .. })) => return Err(error),
            (_, as_noise) => DMatrix::from_vec(samples, 1, as_noise?.series(samples, seed)?),
        };
        add_noise_to_each(&mut values, noise, seed).map(|()| values)
    };
    // A long transient or a large step makes even a few samples slow.
    let made = run(py, usize::MAX, |progress| Ok::<_, JobError>(make(&|| progress.check().is_err())))?;
    matrix(py, made.map_err(invalid)?)
}
