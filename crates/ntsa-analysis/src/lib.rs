#![doc = include_str!("../README.md")]

mod analysis;
mod job;
pub mod jobs;
pub mod options;
pub mod show;

pub use analysis::{
    Analysis, AnalysisOptions, AutoSkill, CHAOS_THRESHOLD, Caveat, CycleRemainder, ForecastSkill,
    MIN_SAMPLES, MapEvidence, MapGains, MapMotion, NotRun, Reason, Rhythm, SeriesShape, Stage, Structure,
    Trace, analyze,
};
pub use job::{
    About, Answer, Bulk, ColumnArtefact, Common, Each, Explain, Job, JobError, Named, Part, PartAnswer, Pool,
    Task,
};
pub use ntsa_edm::{self as edm, Error, Groups, Observer, Progress, Series};
pub use ntsa_embedding as embedding;
pub use ntsa_table::{self as table, Table};
pub use show::{Finding, TimeStep, duration, number, rate};
