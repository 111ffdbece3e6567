//! What an analysis finds.

use std::fmt;

use ntsa_edm::Nonlinearity;
use ntsa_embedding::{Cao, CorrelationDimension, CorrelationSums, FalseNeighbours, Lag, Lyapunov};

use super::{caveats::Caveat, rhythm::Rhythm, skill::ForecastSkill};
use crate::show::TimeStep;

/// The result of [`analyze`](crate::analyze). Its `Display` is a summary in plain words.
///
/// A method that could not be run is `None`, and `not_run` says why.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The verdict.
    pub structure: Structure,
    /// What decided it.
    pub reason: Reason,
    /// The lag that every method used.
    pub lag: usize,
    /// The Theiler window.
    pub theiler: usize,
    /// The embedding dimension; none unless the series is low-dimensional and finely enough quantised.
    pub dimension: Option<usize>,
    /// D2; none unless the series is low-dimensional and has a scaling region.
    pub correlation_dimension: Option<CorrelationDimension>,
    /// `⌊2 D2 + 1⌋`.
    pub takens_bound: Option<usize>,
    /// Forecasts of the last quarter of the series from the rest.
    pub forecast: Option<ForecastSkill>,
    /// How neighbours part. It has no exponent unless the series is low-dimensional.
    pub lyapunov: Option<Lyapunov>,
    /// Forecast errors against those of surrogates.
    pub nonlinearity: Option<Nonlinearity>,
    /// Whether it repeats, and whether it is smooth.
    pub rhythm: Rhythm,
    /// What limits the data.
    pub caveats: Vec<Caveat>,
    /// The methods that could not be run.
    pub not_run: Vec<NotRun>,
    /// The samples that are not missing.
    pub samples: usize,
    /// The time between samples, as given.
    pub time_step: Option<TimeStep>,
    /// The seed.
    pub seed: u64,
    /// The lag that the data suggest, with AMI and the autocorrelation.
    pub lag_search: Lag,
    /// False nearest neighbours.
    pub fnn: Option<FalseNeighbours>,
    /// Cao's E1 and E2.
    pub cao: Option<Cao>,
    /// The correlation sums and their slopes.
    pub correlation: Option<CorrelationSums>,
}

impl Analysis {
    /// Why a stage was not run, if it was not.
    pub fn why_not_run(&self, stage: Stage) -> Option<&str> {
        self.not_run.iter().find(|skipped| skipped.stage == stage).map(|skipped| skipped.reason.as_str())
    }
}

/// A method that an analysis runs, named as its field in the [`Analysis`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// False nearest neighbours.
    Fnn,
    /// Cao's method.
    Cao,
    /// The correlation sums.
    Correlation,
    /// The test against surrogates.
    Nonlinearity,
    /// The forecast of the last quarter.
    Forecast,
    /// The parting of neighbours.
    Lyapunov,
}

/// A method that could not be run. It counts neither for nor against any verdict.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct NotRun {
    /// Which.
    pub stage: Stage,
    /// Why.
    pub reason: String,
}

/// Whether there is a low-dimensional system behind a series.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Structure {
    /// A few variables determine it: chaos, a cycle or a torus.
    LowDimensional,
    /// Nothing tells it from noise, which may be coloured or distorted. High-dimensional chaos looks the same.
    NoiseLike,
    /// The data cannot tell.
    Inconclusive,
}

impl Structure {
    /// Its name in JSON and in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::LowDimensional => "low_dimensional",
            Self::NoiseLike => "noise_like",
            Self::Inconclusive => "inconclusive",
        }
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LowDimensional => "low-dimensional",
            Self::NoiseLike => "noise-like",
            Self::Inconclusive => "inconclusive",
        })
    }
}

/// The evidence that decided a [`Structure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It repeats itself, and its neighbours do not part.
    Repeats,
    /// It can be forecast far better than its surrogates.
    Deterministic,
    /// It can be forecast no better than its surrogates.
    LikeSurrogates,
    /// It drifts in rough steps, as a random walk does.
    Wanders,
    /// It differs from its surrogates, but too little.
    WeaklyNonlinear,
    /// A trend hides whatever else there is.
    Trend,
    /// It is too short, for its time scale or its gaps.
    TooFewCycles,
    /// It is long enough, but the test against surrogates could not be run.
    NotTested,
}

impl Reason {
    pub(crate) fn structure(self) -> Structure {
        match self {
            Self::Repeats | Self::Deterministic => Structure::LowDimensional,
            Self::LikeSurrogates | Self::Wanders => Structure::NoiseLike,
            Self::WeaklyNonlinear | Self::Trend | Self::TooFewCycles | Self::NotTested => {
                Structure::Inconclusive
            }
        }
    }
}
