//! Weighs the evidence for determinism. The thresholds were set on the tuning half of `cargo xtask accuracy`.

use ntsa_edm::Nonlinearity;

use super::{
    caveats::Caveat,
    result::{Analysis, Reason},
    skill::unexplained,
};

/// With fewer cycles, a stretch of noise can resemble another by chance.
const FEWEST_CYCLES: f64 = 10.0;
const MANY_CYCLES: f64 = 20.0;
const SIGNIFICANT: f64 = 0.05;
/// Forecast errors, as a share of the surrogates', below which that alone is determinism.
const RATIO_ALONE: f64 = 0.55;
/// Up to this ratio, the geometry must agree.
const RATIO_WITH_GEOMETRY: f64 = 0.7;
/// Above this ratio, nothing tells the series from noise.
const RATIO_OF_NOISE: f64 = 0.85;
/// Between the fewest cycles and many, only this ratio will do.
const RATIO_WHEN_SHORT: f64 = 0.35;
/// Above this ratio, even a significant difference is too small to mean anything.
const NO_DIFFERENCE: f64 = 0.92;
/// The error, as a share of the spread, above which the series cannot be called predictable.
const PREDICTABLE: f64 = 0.6;
/// The attractor unfolds if false neighbours fall this low, and E2 strays this far from 1.
const UNFOLDED: f64 = 0.05;
const E2_STRAYS: f64 = 0.3;
/// The correlation that an exact cycle loses because its period is no whole number of samples.
const SLIP: f64 = 0.004;

pub(crate) fn decide(analysis: &Analysis, cycles: f64) -> Reason {
    let has_region = analysis.correlation_dimension.is_some();
    let undecided = if analysis.has_trend() { Reason::Trend } else { Reason::TooFewCycles };
    if analysis.repeats_exactly() && !analysis.diverges() {
        return Reason::Repeats;
    }
    let Some(test) = &analysis.nonlinearity else {
        return if cycles < FEWEST_CYCLES { undecided } else { Reason::NotTested };
    };
    let is_significant = test.p_value <= SIGNIFICANT;
    let ratio_of_noise = if is_significant { NO_DIFFERENCE } else { RATIO_OF_NOISE };
    if is_significant && is_predictable(test) && test.error_ratio < ratio_for_determinism(analysis, cycles) {
        Reason::Deterministic
    } else if analysis.rhythm.repeats() {
        Reason::Repeats
    } else if cycles < MANY_CYCLES {
        if analysis.rhythm.is_rough() && !has_region { Reason::Wanders } else { undecided }
    } else if test.error_ratio > ratio_of_noise && !has_region {
        Reason::LikeSurrogates
    } else if is_significant && !analysis.has_trend() {
        Reason::WeaklyNonlinear
    } else {
        undecided
    }
}

fn is_predictable(test: &Nonlinearity) -> bool {
    let mut cells = test.comparisons.iter();
    cells.any(|cell| cell.error < PREDICTABLE && cell.error < RATIO_WITH_GEOMETRY * cell.surrogate_error)
}

/// The error ratio below which the series counts as deterministic; 0 if none will do.
fn ratio_for_determinism(analysis: &Analysis, cycles: f64) -> f64 {
    let (has_region, diverges) = (analysis.correlation_dimension.is_some(), analysis.diverges());
    match cycles {
        // Surrogates cannot keep a trend, so any series with one differs from them.
        _ if analysis.has_trend() && !(has_region && diverges) => 0.0,
        ..FEWEST_CYCLES => 0.0,
        ..MANY_CYCLES => RATIO_WHEN_SHORT,
        _ if analysis.unfolds() && (has_region || diverges) => RATIO_WITH_GEOMETRY,
        _ => RATIO_ALONE,
    }
}

impl Analysis {
    /// Whether the distant past says as much as the recent past. For chaos that keeps its phase, it does not.
    pub(crate) fn repeats_exactly(&self) -> bool {
        let skills = self.forecast.iter().flat_map(|forecast| {
            forecast.scan.cells().map(|cell| cell.score).chain([forecast.autoregression.rho])
        });
        let noise = skills.map(unexplained).reduce(f64::min).unwrap_or(0.0);
        self.rhythm.repeats()
            && self.rhythm.recurrence.is_some_and(|recurrence| 1.0 - recurrence <= 2.0 * noise + SLIP)
    }

    pub(crate) fn diverges(&self) -> bool {
        self.lyapunov.as_ref().is_some_and(|lyapunov| lyapunov.exponent.is_some())
    }

    fn has_trend(&self) -> bool {
        self.caveats.iter().any(|caveat| matches!(caveat, Caveat::Trend { .. }))
    }

    fn unfolds(&self) -> bool {
        self.fnn.as_ref().is_some_and(|fnn| fnn.fractions.iter().any(|&share| share < UNFOLDED))
            && self.cao.as_ref().is_some_and(|cao| cao.e2.iter().any(|e2| (e2 - 1.0).abs() > E2_STRAYS))
    }
}
