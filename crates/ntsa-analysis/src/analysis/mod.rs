//! What kind of system is behind one series: every method's evidence, and the verdict.

mod blend;
mod caveats;
mod dimension;
mod findings;
mod result;
mod rhythm;
mod run;
mod skill;
mod verdict;

pub use blend::AutoSkill;
pub use caveats::Caveat;
pub use result::{Analysis, NotRun, Reason, Stage, Structure};
pub use rhythm::Rhythm;
pub use run::{AnalysisOptions, MIN_SAMPLES, analyze};
pub use skill::{ForecastSkill, Trace};
