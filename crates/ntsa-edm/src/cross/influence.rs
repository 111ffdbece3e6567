//! What a cross map says about cause and effect.

use std::fmt;

use crate::Outcome;

/// Whether the estimated series of a cross map appears to drive the embedded one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Influence {
    /// It does, on the [`Evidence`] given.
    Drives,
    /// The two are linked, but what is seen this way may be the echo of an influence that runs the other way.
    Follows,
    /// Its past does not improve forecasts of the embedded series, nor does the cross map show it.
    NoEvidence,
    /// The answer depends on a test that was not run. [`CrossMapTests`] says which, and why.
    Untested,
}

impl Influence {
    /// Its name in JSON, such as `no_evidence`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Drives => "drives",
            Self::Follows => "follows",
            Self::NoEvidence => "no_evidence",
            Self::Untested => "untested",
        }
    }
}

impl fmt::Display for Influence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name().replace('_', " "))
    }
}

/// What an [`Influence`] rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Evidence {
    /// The estimated series' past improves forecasts of the embedded one.
    Prediction,
    /// The embedded series' states estimate the other.
    CrossMap,
    /// Both of those.
    Both,
}

impl Evidence {
    /// Its name in JSON, such as `cross_map`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Prediction => "prediction",
            Self::CrossMap => "cross_map",
            Self::Both => "both",
        }
    }
}

/// The tests behind an [`Influence`]: one of prediction, and three of the cross map.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CrossMapTests {
    /// Whether the estimated series' past improves forecasts of the embedded one, with p ≤ 0.05.
    pub prediction: Outcome,
    /// Whether skill grows with the library.
    pub convergence: Outcome,
    /// Whether skill beats that for surrogates, with p ≤ 0.05.
    pub surrogates: Outcome,
    /// Whether skill peaks for the past, as it does for a cause.
    pub timing: Outcome,
}

impl CrossMapTests {
    /// Whether the cross map's skill grows, and beats the surrogates.
    pub(super) fn map_has_skill(&self) -> bool {
        self.convergence == Outcome::Passed && self.surrogates == Outcome::Passed
    }

    /// Whether it also peaks for the past.
    pub(super) fn map_passes(&self) -> bool {
        self.map_has_skill() && self.timing == Outcome::Passed
    }

    pub(super) fn map_fails(&self) -> bool {
        self.convergence == Outcome::Failed || self.surrogates == Outcome::Failed
    }
}
