//! Finds the scaling region: where local slopes are flat over radii and over embedding dimensions.
//!
//! Every stretch of usable slopes is given the margin that its flaws warrant, and the narrowest wins. The
//! weights of the flaws were fitted on the tuning half of `cargo xtask accuracy`, which also checks how often
//! the margin holds the true value.

use std::ops::Range;

use super::sums::{CorrelationSums, PER_OCTAVE, RADII};

/// The fewest pairs on which a slope may rest.
const MIN_PAIRS: f64 = 500.0;
/// Above this share of pairs, the attractor's edges bend the curve.
const MAX_SUM: f64 = 0.1;
/// Radii within this many quantisation steps see the lattice.
const MIN_STEPS: f64 = 4.0;
/// The fewest successive slopes in a region, which then spans 1.5 octaves.
const MIN_SLOPES: usize = 3;
/// The largest relative scatter of slopes in a region.
const MAX_SCATTER: f64 = 0.08;
/// A region is no finding if its relative margin is above the second of these. Between the two, the margin
/// itself must be within [`MAX_MARGIN`].
const RELATIVE_MARGINS: [f64; 2] = [0.12, 0.16];
const MAX_MARGIN: f64 = 0.33;
/// The margins on either side of D2 that make its 90% interval.
const COVERING: f64 = 1.1;

/// An estimate of D2, with the scaling region that it comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CorrelationDimension {
    /// The mean slope in the region.
    pub value: f64,
    /// The lower end of its 90% interval.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
    /// The region's smallest and largest radius, in the series' units.
    pub radius_range: [f64; 2],
    /// The first and last embedding dimension that agree on it.
    pub dim_range: [usize; 2],
}

/// The curves, and what else is known about the data.
pub(super) struct Search<'a> {
    pub sums: &'a CorrelationSums,
    /// The size of the attractor, and the quantisation step.
    pub size: f64,
    pub resolution: f64,
    /// About how many of the states are independent.
    pub independent: f64,
    /// Successive curves that must agree.
    pub agreeing: usize,
}

impl Search<'_> {
    /// In the curves from dimension `dim` on, or in any.
    pub fn find(&self, dim: Option<usize>) -> Option<CorrelationDimension> {
        let mut best: Option<(f64, CorrelationDimension)> = None;
        let firsts = 0..(self.sums.dims.len() + 1).saturating_sub(self.agreeing);
        for first in firsts.filter(|&first| dim.is_none_or(|dim| dim == self.sums.dims[first])) {
            let curves = first..first + self.agreeing;
            let usable: Vec<bool> =
                (0..RADII).map(|at| curves.clone().all(|curve| self.is_usable(curve, at))).collect();
            for low in 0..RADII {
                for high in (low..RADII).take_while(|&at| usable[at]).skip(MIN_SLOPES - 1) {
                    let found = self.judge(curves.clone(), low..high + 1);
                    best = found.filter(|found| best.is_none_or(|best| found.0 < best.0)).or(best);
                }
            }
        }
        let [safe, most] = RELATIVE_MARGINS;
        best.filter(|&(margin, d2)| margin <= (MAX_MARGIN / d2.value).clamp(safe, most)).map(|(_, d2)| d2)
    }

    fn is_usable(&self, curve: usize, at: usize) -> bool {
        self.sums.slopes[curve][at].is_finite()
            && self.pairs(curve, at) >= MIN_PAIRS
            && self.sums.sums[curve][at + PER_OCTAVE] <= MAX_SUM
            && self.sums.radii[at] >= MIN_STEPS * self.resolution
    }

    fn pairs(&self, curve: usize, at: usize) -> f64 {
        self.sums.sums[curve][at] * self.sums.pairs[curve] as f64
    }

    /// A region's relative margin and its estimate, if it is flat at all.
    fn judge(&self, curves: Range<usize>, radii: Range<usize>) -> Option<(f64, CorrelationDimension)> {
        let CorrelationSums { slopes, sums, pairs, dims, .. } = self.sums;
        let (first, last, low) = (curves.start, curves.end - 1, radii.start);
        let all = slopes[curves.clone()].iter().flat_map(|slopes| &slopes[radii.clone()]);
        let count = (curves.len() * radii.len()) as f64;
        let value = all.clone().sum::<f64>() / count;
        let scatter = (all.map(|slope| (slope - value).powi(2)).sum::<f64>() / count).sqrt() / value;
        if !(0.0..=MAX_SCATTER).contains(&scatter) {
            return None;
        }
        let radius_range = [self.sums.radii[low], self.sums.radii[radii.end - 1 + PER_OCTAVE]];
        let drift =
            radii.clone().map(|at| slopes[last][at] - slopes[first][at]).sum::<f64>() / radii.len() as f64;
        let below = low.checked_sub(PER_OCTAVE).filter(|&at| self.pairs(first, at) >= MIN_PAIRS / 5.0);
        let above = slopes[(first + last) / 2][(radii.end + 2).min(RADII - 1 - PER_OCTAVE)];
        let independent_pairs = sums[last][low] * (pairs[last] as f64).min(self.independent.powi(2) / 2.0);
        let flaws = [
            0.04,
            2.0 * scatter,
            0.15 / (radii.len() as f64).sqrt(),
            // Large scales show the attractor's shape rather than its texture.
            0.22 * (radius_range[0] / self.size * radius_range[1] / self.size).sqrt(),
            // Slopes that still rise with the dimension have not saturated.
            0.7 * drift / value,
            1.1 / self.independent.sqrt(),
            0.4 / independent_pairs.sqrt(),
            // Noise just below, or a bend just above, makes a valley that looks like a plateau.
            0.18 * below.map_or(0.0, |at| (slopes[first][at] / value - 1.0).max(0.0)),
            0.15 * (above / value - 1.0),
        ];
        let margin = flaws.iter().map(|flaw| flaw * flaw).sum::<f64>().sqrt();
        let [low, high] = [-COVERING, COVERING].map(|side| value * (1.0 + side * margin));
        Some((
            margin,
            CorrelationDimension { value, low, high, radius_range, dim_range: [dims[first], dims[last]] },
        ))
    }
}
