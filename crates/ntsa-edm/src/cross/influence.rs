//! What a cross map says about cause and effect.

use std::fmt;

use crate::Outcome;

/// Whether the estimated series of a cross map appears to drive the embedded one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Influence {
    /// Skill grows with the library, beats the surrogates, and peaks for the past.
    Drives,
    /// Skill grows and beats the surrogates, but peaks too late for a cause. It may be the echo of an
    /// influence that runs the other way (Ye et al. 2015).
    Follows,
    /// Skill does not grow, or surrogates do as well.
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

/// The three tests behind an [`Influence`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CrossMapTests {
    /// Whether skill grows with the library.
    pub convergence: Outcome,
    /// Whether skill beats that for surrogates, with p ≤ 0.05.
    pub surrogates: Outcome,
    /// Whether skill peaks for the past, as it does for a cause.
    pub timing: Outcome,
}

impl CrossMapTests {
    /// What follows from them.
    pub fn influence(&self) -> Influence {
        use Outcome::{Failed, Passed};
        match (&self.convergence, &self.surrogates, &self.timing) {
            (Failed, _, _) | (_, Failed, _) => Influence::NoEvidence,
            (Passed, Passed, Passed) => Influence::Drives,
            (Passed, Passed, Failed) => Influence::Follows,
            _ => Influence::Untested,
        }
    }
}
