//! Finds the scaling region: where local slopes are flat over radii and over embedding dimensions.

use super::sums::{CorrelationSums, PER_OCTAVE, RADII};

/// The fewest pairs on which a slope may rest.
const MIN_PAIRS: f64 = 500.0;
/// Above this share of pairs, the attractor's edges bend the curve.
const MAX_SUM: f64 = 0.1;
/// Radii within this many quantisation steps see the lattice.
const MIN_STEPS: f64 = 4.0;
/// Successive dimensions that must agree.
const AGREEING: usize = 3;
/// The fewest successive slopes in a region, which then spans 1.5 octaves.
const MIN_SLOPES: usize = 3;
/// The largest relative scatter of slopes in a region.
const MAX_SCATTER: f64 = 0.05;

/// An estimate of D2, with the scaling region that it comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CorrelationDimension {
    /// The mean slope in the region.
    pub value: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end of its interval.
    pub high: f64,
    /// The region's smallest and largest radius, in the series' units.
    pub radius_range: [f64; 2],
    /// The first and last embedding dimension that agree on it.
    pub dim_range: [usize; 2],
}

/// What is known about the data besides the curves.
pub(super) struct Evidence {
    pub resolution: f64,
    /// About how many of the states are independent.
    pub independent: f64,
    pub lag: usize,
}

pub(super) fn find(sums: &CorrelationSums, evidence: &Evidence) -> Option<CorrelationDimension> {
    let agreeing = if sums.dims.len() == 1 && evidence.lag == 1 && sums.dims[0] > 1 { 1 } else { AGREEING };
    let usable = |curve: usize, at: usize| {
        sums.slopes[curve][at].is_finite()
            && sums.sums[curve][at] * sums.pairs[curve] as f64 >= MIN_PAIRS
            && sums.sums[curve][at + PER_OCTAVE] <= MAX_SUM
            && sums.radii[at] >= MIN_STEPS * evidence.resolution
    };
    let mut best: Option<(f64, CorrelationDimension)> = None;
    for first in 0..(sums.dims.len() + 1).saturating_sub(agreeing) {
        let curves = first..first + agreeing;
        for low in 0..RADII {
            let mut slopes = Vec::new();
            for high in (low..RADII).take_while(|&at| curves.clone().all(|curve| usable(curve, at))) {
                slopes.extend(curves.clone().map(|curve| sums.slopes[curve][high]));
                let value = crate::samples::mean(&slopes);
                let scatter =
                    (slopes.iter().map(|s| (s - value).powi(2)).sum::<f64>() / slopes.len() as f64).sqrt();
                let count = high + 1 - low;
                let score = (scatter / value + 0.02) / (count as f64).sqrt();
                if count >= MIN_SLOPES
                    && scatter < MAX_SCATTER * value
                    && best.is_none_or(|(best, _)| score < best)
                {
                    let margin = 2.0 * scatter + value / evidence.independent.sqrt();
                    let radius_range = [sums.radii[low], sums.radii[high + PER_OCTAVE]];
                    let dim_range = [sums.dims[first], sums.dims[curves.end - 1]];
                    let (low, high) = (value - margin, value + margin);
                    best = Some((score, CorrelationDimension { value, low, high, radius_range, dim_range }));
                }
            }
        }
    }
    best.map(|(_, found)| found)
}
