//! What kind of system is behind one series: every method's evidence, and the verdict.

mod blend;
mod caveats;
mod dimension;
pub(crate) mod exponent;
mod findings;
mod result;
mod rhythm;
mod run;
mod short;
mod skill;
mod verdict;

pub use blend::AutoSkill;
pub use caveats::Caveat;
pub use result::{Analysis, NotRun, Reason, Stage, Structure};
pub use rhythm::Rhythm;
pub use run::{AnalysisOptions, MIN_SAMPLES, analyze};
pub use short::{CHAOS_THRESHOLD, CycleRemainder, MapEvidence, MapGains, MapMotion, SeriesShape};
pub use skill::{ForecastSkill, Trace};
