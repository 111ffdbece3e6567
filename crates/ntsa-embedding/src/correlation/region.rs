//! Finds the scaling region: where local slopes are flat over radii and over embedding dimensions.
//!
//! Every stretch of usable slopes is given the [margin](super::margin) that its flaws warrant, and the
//! narrowest wins, unless it is a shoulder: a pause on the way down from the noise. That gives way to the
//! widest true plateau that is about as sure.

use std::ops::Range;

use super::{
    margin::Flaws,
    sums::{CorrelationSums, PER_OCTAVE, RADII},
};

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
/// A region with a relative margin up to this is a finding.
const SAFE_RELATIVE_MARGIN: f64 = 0.12;
/// So is one with up to this, if the margin itself is within [`MAX_MARGIN`].
const MAX_RELATIVE_MARGIN: f64 = 0.16;
const MAX_MARGIN: f64 = 0.33;
/// The slope is this share steeper just below a shoulder, and this share shallower just above it.
const SHOULDER_RISE: f64 = 0.1;
const SHOULDER_FALL: f64 = 0.05;
/// The largest relative scatter of a true plateau, and how many times the narrowest margin it may have.
const PLATEAU_SCATTER: f64 = 0.03;
const AS_SURE: f64 = 1.15;
/// The margins on either side of D2 that make its 90% interval.
const COVERING: f64 = 1.1;

/// An estimate of D2, with the scaling region that it comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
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

/// A flat stretch of slopes.
struct Region {
    /// As a share of the estimate.
    margin: f64,
    /// The standard deviation of its slopes, as a share of their mean.
    scatter: f64,
    /// The number of slopes along each curve.
    width: usize,
    is_shoulder: bool,
    estimate: CorrelationDimension,
}

impl Region {
    fn is_finding(&self) -> bool {
        self.margin <= (MAX_MARGIN / self.estimate.value).clamp(SAFE_RELATIVE_MARGIN, MAX_RELATIVE_MARGIN)
    }
}

/// The curves, and what else is known about the data.
pub(super) struct Search<'a> {
    pub sums: &'a CorrelationSums,
    /// The size of the attractor, and the quantisation step.
    pub size: f64,
    pub resolution: f64,
    /// About how many of the states are independent.
    pub independent: f64,
    /// The most pairs that count as evidence. Sites that repeat one series repeat its pairs too.
    pub distinct_pairs: f64,
    /// Successive curves that must agree.
    pub agreeing: usize,
}

impl Search<'_> {
    /// In the curves from dimension `dim` on, or in any.
    pub fn find(&self, dim: Option<usize>) -> Option<CorrelationDimension> {
        let regions = self.regions(dim);
        let by_margin = |a: &&Region, b: &&Region| a.margin.total_cmp(&b.margin);
        let surest = regions.iter().min_by(by_margin).filter(|region| region.is_finding())?;
        if !surest.is_shoulder {
            return Some(surest.estimate);
        }
        let is_rival = |region: &&Region| {
            region.is_finding()
                && region.scatter <= PLATEAU_SCATTER
                && region.margin <= AS_SURE * surest.margin
        };
        let widest =
            regions.iter().filter(is_rival).min_by(|a, b| b.width.cmp(&a.width).then(by_margin(a, b)));
        Some(widest.unwrap_or(surest).estimate)
    }

    fn regions(&self, dim: Option<usize>) -> Vec<Region> {
        let mut regions = Vec::new();
        let firsts = 0..(self.sums.dims.len() + 1).saturating_sub(self.agreeing);
        for first in firsts.filter(|&first| dim.is_none_or(|dim| dim == self.sums.dims[first])) {
            let curves = first..first + self.agreeing;
            let usable: Vec<bool> =
                (0..RADII).map(|at| curves.clone().all(|curve| self.is_usable(curve, at))).collect();
            for low in 0..RADII {
                for high in (low..RADII).take_while(|&at| usable[at]).skip(MIN_SLOPES - 1) {
                    regions.extend(self.judge(curves.clone(), low..high + 1));
                }
            }
        }
        regions
    }

    fn is_usable(&self, curve: usize, at: usize) -> bool {
        self.sums.slopes[curve][at].is_finite()
            && self.pairs(curve, at) >= MIN_PAIRS
            && self.sums.sums[curve][at + PER_OCTAVE] <= MAX_SUM
            && self.sums.radii[at] >= MIN_STEPS * self.resolution
    }

    fn pairs(&self, curve: usize, at: usize) -> f64 {
        self.sums.sums[curve][at] * (self.sums.pairs[curve] as f64).min(self.distinct_pairs)
    }

    /// The region over these curves and radii, if they are flat at all.
    fn judge(&self, curves: Range<usize>, radii: Range<usize>) -> Option<Region> {
        let CorrelationSums { slopes, sums, pairs, dims, .. } = self.sums;
        let (first, last, low) = (curves.start, curves.end - 1, radii.start);
        let all = slopes[curves.clone()].iter().flat_map(|slopes| &slopes[radii.clone()]);
        let count = (curves.len() * radii.len()) as f64;
        let value = all.clone().sum::<f64>() / count;
        let scatter = (all.map(|slope| (slope - value).powi(2)).sum::<f64>() / count).sqrt() / value;
        if !(0.0..=MAX_SCATTER).contains(&scatter) {
            return None;
        }
        let (smallest, largest) = (self.sums.radii[low], self.sums.radii[radii.end - 1 + PER_OCTAVE]);
        let drift =
            radii.clone().map(|at| slopes[last][at] - slopes[first][at]).sum::<f64>() / radii.len() as f64;
        let below = low.checked_sub(PER_OCTAVE).filter(|&at| self.pairs(first, at) >= MIN_PAIRS / 5.0);
        let above = slopes[(first + last) / 2][(radii.end + 2).min(RADII - 1 - PER_OCTAVE)];
        let independent_pairs = sums[last][low] * (pairs[last] as f64).min(self.independent.powi(2) / 2.0);
        let flaws = Flaws {
            scatter,
            slopes: radii.len() as f64,
            scale: (smallest / self.size * largest / self.size).sqrt(),
            drift,
            independent_states: self.independent,
            independent_pairs,
            excess_below: below.map_or(0.0, |at| (slopes[first][at] / value - 1.0).max(0.0)),
            change_above: above / value - 1.0,
        };
        let is_shoulder = flaws.excess_below > SHOULDER_RISE && flaws.change_above < -SHOULDER_FALL;
        let margin = flaws.relative_margin(value);
        let estimate = CorrelationDimension {
            value,
            low: value * (1.0 - COVERING * margin),
            high: value * (1.0 + COVERING * margin),
            radius_range: [smallest, largest],
            dim_range: [dims[first], dims[last]],
        };
        Some(Region { margin, scatter, width: radii.len(), is_shoulder, estimate })
    }
}
