#![doc = include_str!("../README.md")]

mod analyze;
mod caveats;
mod dimension;
mod rhythm;
mod skill;
mod summary;
mod verdict;
mod words;

pub use analyze::{Analysis, AnalysisOptions, MIN_SAMPLES, analyze};
pub use caveats::Caveat;
pub use ntsa_edm::{Error, Groups, Progress, Series};
pub use rhythm::Rhythm;
pub use skill::{ForecastSkill, Trace};
pub use summary::Finding;
pub use verdict::{Reason, Structure};
pub use words::{TimeStep, duration, number, rate};
