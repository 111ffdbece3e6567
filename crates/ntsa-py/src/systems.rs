use std::collections::BTreeMap;

use ntsa_edm::DMatrix;
use ntsa_systems::{Noise, Simulation, System, add_noise_to_each};
use numpy::PyArray2;
use pyo3::prelude::*;

use crate::{input::Options, output::matrix, run::invalid};

/// The names of the systems, and of the noises.
#[pyfunction]
pub fn catalogue() -> (Vec<&'static str>, Vec<&'static str>) {
    (System::ALL.map(System::name).into(), Noise::ALL.map(Noise::name).into())
}

#[pyfunction]
pub fn generate<'py>(options: Options<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (name, samples, level) =
        (options.need::<String>("name")?, options.need("samples")?, options.need("noise")?);
    let parameters = options.or("parameters", BTreeMap::<String, f64>::new())?.into_iter().collect();
    let (step, transient, seed, start) =
        (options.get("dt")?, options.get("transient")?, options.or("seed", 0)?, options.get("start")?);
    let simulation = Simulation { step, transient, seed, start, parameters };
    let (system, noise) = (name.parse::<System>(), name.parse::<Noise>());
    if noise.is_ok() && simulation != (Simulation { seed, ..Simulation::default() }) {
        return Err(invalid(
            "a noise takes no dt, transient, start or parameters; write its settings as in 'ar1:0.5'",
        ));
    }
    let made = options.py().detach(|| {
        let mut values = match (system, noise) {
            (Ok(system), _) => system.simulate(samples, &simulation)?.states,
            (Err(error), Err(ntsa_systems::Error::UnknownName { .. })) => return Err(error),
            (_, noise) => DMatrix::from_vec(samples, 1, noise?.series(samples, seed)?),
        };
        add_noise_to_each(&mut values, level, seed).map(|()| values)
    });
    matrix(options.py(), made.map_err(invalid)?)
}
