//! Weighs the evidence for determinism. The thresholds were set on the tuning half of `cargo xtask accuracy`.

use std::fmt;

use crate::{Analysis, Caveat};

/// With fewer cycles, a stretch of noise can resemble another by chance.
const FEWEST_CYCLES: f64 = 10.0;
const MANY_CYCLES: f64 = 20.0;
const SIGNIFICANT: f64 = 0.05;
/// Forecast errors, as a share of the surrogates'. Below the first, that alone is determinism. Up to the
/// second, the geometry must agree. Above the third, nothing tells the series from noise.
const RATIOS: [f64; 3] = [0.55, 0.7, 0.85];
/// Between the fewest cycles and many, only this ratio will do.
const RATIO_WHEN_SHORT: f64 = 0.35;
/// Above this ratio, even a significant difference is too small to mean anything.
const NO_DIFFERENCE: f64 = 0.92;
/// The error, as a share of the spread, above which the series cannot be called predictable.
const PREDICTABLE: f64 = 0.6;
/// The attractor unfolds if false neighbours fall this low, and E2 strays this far from 1.
const UNFOLDED: f64 = 0.05;
const E2_STRAYS: f64 = 0.3;

/// Whether there is a low-dimensional system behind a series.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Structure {
    /// A few variables determine it: chaos, a cycle or a torus.
    LowDimensional,
    /// Nothing tells it from noise, which may be coloured or distorted. High-dimensional chaos looks the same.
    NoiseLike,
    /// The data cannot tell.
    Inconclusive,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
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
}

impl Reason {
    pub(crate) fn structure(self) -> Structure {
        match self {
            Self::Repeats | Self::Deterministic => Structure::LowDimensional,
            Self::LikeSurrogates | Self::Wanders => Structure::NoiseLike,
            Self::WeaklyNonlinear | Self::Trend | Self::TooFewCycles => Structure::Inconclusive,
        }
    }
}

pub(crate) fn weigh(analysis: &Analysis, cycles: f64) -> Reason {
    let diverges = analysis.lyapunov.as_ref().is_some_and(|lyapunov| lyapunov.exponent.is_some());
    let has_region = analysis.correlation_dimension.is_some();
    let has_trend = analysis.caveats.iter().any(|caveat| matches!(caveat, Caveat::Trend { .. }));
    let undecided = if has_trend { Reason::Trend } else { Reason::TooFewCycles };
    if analysis.repeats_exactly() && !diverges {
        return Reason::Repeats;
    }
    let Some(test) = &analysis.nonlinearity else { return undecided };
    let (ratio, is_significant) = (test.error_ratio, test.p_value <= SIGNIFICANT);

    let is_predictable = test
        .comparisons
        .iter()
        .any(|cell| cell.error < PREDICTABLE && cell.error < RATIOS[1] * cell.surrogate_error);
    let unfolds =
        analysis.fnn.as_ref().is_some_and(|fnn| fnn.fractions.iter().any(|&share| share < UNFOLDED))
            && analysis.cao.as_ref().is_some_and(|cao| cao.e2.iter().any(|e2| (e2 - 1.0).abs() > E2_STRAYS));
    let enough = match cycles {
        // Surrogates cannot keep a trend, so any series with one differs from them.
        _ if has_trend && !(has_region && diverges) => 0.0,
        ..FEWEST_CYCLES => 0.0,
        ..MANY_CYCLES => RATIO_WHEN_SHORT,
        _ if unfolds && (has_region || diverges) => RATIOS[1],
        _ => RATIOS[0],
    };
    if is_significant && is_predictable && ratio < enough {
        Reason::Deterministic
    } else if analysis.rhythm.repeats() {
        Reason::Repeats
    } else if cycles < MANY_CYCLES {
        if analysis.rhythm.is_rough() && !has_region { Reason::Wanders } else { undecided }
    } else if ratio > if is_significant { NO_DIFFERENCE } else { RATIOS[2] } && !has_region {
        Reason::LikeSurrogates
    } else if is_significant && !has_trend {
        Reason::WeaklyNonlinear
    } else {
        undecided
    }
}
