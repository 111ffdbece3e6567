//! One embedding dimension from forecast errors, false neighbours and Cao's method.
//!
//! Noise only ever raises the answers of FNN and Cao, so they serve as a ceiling. The dimension at which the
//! forecast error stops falling hardly moves with noise, so it leads.

use ntsa_embedding::LagCriterion;

use super::{
    result::Analysis,
    skill::{ForecastSkill, unexplained},
};

/// The error has stopped falling when it is within this factor of the lowest, plus a negligible amount. Too
/// low a dimension does more harm than too high a one, so up to dimension 2 the factor is the smaller one.
const NEAR_LOWEST_UP_TO_2: f64 = 1.28;
const NEAR_LOWEST: f64 = 1.4;
const NEGLIGIBLE: f64 = 0.005;
const LOOK_AHEAD: usize = 3;
/// Only clean data lose all their false neighbours in one step: from above the first share to below the second.
const CLIFF_TOP: f64 = 0.04;
const CLIFF_FOOT: f64 = 0.002;
/// Chaos in continuous time needs three coordinates (Poincaré and Bendixson).
const CHAOTIC_FLOW: usize = 3;
const CYCLE: usize = 2;

pub(crate) fn choose_dimension(analysis: &Analysis) -> usize {
    let fnn = analysis.fnn.as_ref();
    let knee = analysis.forecast.as_ref().and_then(|forecast| knee(forecast, analysis.lag));
    let mut dim = knee.or(fnn.map(|fnn| fnn.levels_off())).unwrap_or(1);
    if let Some(&[own, next]) = fnn.and_then(|fnn| fnn.fractions.get(dim - 1..=dim)) {
        dim += usize::from(own > CLIFF_TOP && next < CLIFF_FOOT);
    }
    if let Some(d2) = analysis.correlation_dimension {
        dim = dim.min((2.0 * d2.high + 1.0) as usize).max(d2.value.ceil() as usize);
    }
    if let (Some(fnn), Some(cao)) =
        (fnn.and_then(|fnn| fnn.dimension), analysis.cao.as_ref().and_then(|cao| cao.dimension))
    {
        dim = dim.min(fnn.max(cao - 1));
    }
    let is_flow =
        !matches!(analysis.lag_search.criterion, Some(LagCriterion::MapLike | LagCriterion::Uncorrelated));
    let is_cycle =
        analysis.repeats_exactly() && analysis.correlation_dimension.is_none_or(|d2| d2.value < 1.5);
    match (is_flow, is_cycle) {
        (true, true) => dim.max(CYCLE),
        (true, false) => dim.max(CHAOTIC_FLOW),
        (false, _) => dim,
    }
}

/// The first dimension whose error is near the lowest of the next few, at the analysis' own lag. Beyond
/// those, more coordinates only average noise.
fn knee(forecast: &ForecastSkill, lag: usize) -> Option<usize> {
    let cells = forecast.scan.cells().filter(|cell| cell.lag == lag);
    let errors: Vec<(usize, f64)> = cells.map(|cell| (cell.dim, unexplained(cell.score).sqrt())).collect();
    let is_near_lowest = |&at: &usize| {
        let factor = if errors[at].0 <= 2 { NEAR_LOWEST_UP_TO_2 } else { NEAR_LOWEST };
        errors[at..].iter().take(1 + LOOK_AHEAD).all(|later| errors[at].1 <= factor * later.1 + NEGLIGIBLE)
    };
    (0..errors.len()).find(is_near_lowest).map(|at| errors[at].0)
}
