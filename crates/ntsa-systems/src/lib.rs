#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod coupled;
mod delay;
mod error;
pub mod family;
mod flows;
mod integrator;
mod iteration;
#[cfg(feature = "serde")]
mod json;
mod maps;
mod model;
mod noise;
mod observation;
mod orbit;
mod processes;
mod random;
mod simulation;
mod system;

pub use error::{Error, MAX_MAGNITUDE, MAX_STEPS, MAX_VALUES};
pub use nalgebra::DMatrix;
pub use noise::Noise;
pub use observation::{add_noise, add_noise_to_each};
pub use simulation::{Simulation, Trajectory};
pub use system::System;
