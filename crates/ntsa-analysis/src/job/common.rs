use clap::{Args, ValueEnum};
use ntsa_edm::{Pooling, Progress};
use ntsa_table::Spans;
use serde::Deserialize;

use super::given::spans;

/// The options that every job takes.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Common {
    /// Use only these rows, such as 41-240, or these times, such as 1996..2000 [default: all]
    #[arg(long, value_name = "ROWS|TIMES", allow_hyphen_values = true)]
    #[serde(deserialize_with = "spans")]
    pub rows: Option<Spans>,
    /// How groups are combined
    #[arg(long, value_enum, default_value_t)]
    pub pool: Pool,
    /// The time between rows, for a table without times
    #[arg(long, value_name = "STEP")]
    pub dt: Option<f64>,
    /// The unit of that time, such as second
    #[arg(long, value_name = "UNIT")]
    pub time_unit: Option<String>,
    /// Do not look for spikes and stuck stretches, which a job that chooses settings sets aside as missing
    #[arg(long, alias = "keep-artifacts")]
    #[serde(alias = "keep_artifacts")]
    pub keep_artefacts: bool,
    /// Seeds every random choice.
    #[arg(skip)]
    pub seed: u64,
    /// Progress and cancellation.
    #[arg(skip)]
    #[serde(skip)]
    pub progress: Progress,
}

/// How groups are combined.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pool {
    /// Centre each group on its own mean
    #[default]
    #[value(alias = "centered")]
    #[serde(alias = "centered")]
    Centred,
    /// Use the values as they are
    Raw,
}

impl From<Pool> for Pooling {
    fn from(pool: Pool) -> Self {
        match pool {
            Pool::Centred => Self::Centred,
            Pool::Raw => Self::Raw,
        }
    }
}
