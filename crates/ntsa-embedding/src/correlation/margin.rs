//! How far from the true D2 a scaling region's slope may be.
//!
//! Each flaw of the region is weighted, and they add up as independent errors do. The weights were fitted on
//! the tuning half of `cargo xtask accuracy`, which also checks how often the margin holds the true value.

/// The relative margin of a region with no flaw.
const LEAST_MARGIN: f64 = 0.04;
const SCATTER_WEIGHT: f64 = 2.0;
const FEW_SLOPES_WEIGHT: f64 = 0.15;
const SCALE_WEIGHT: f64 = 0.22;
const DRIFT_WEIGHT: f64 = 0.7;
const FEW_STATES_WEIGHT: f64 = 1.1;
const FEW_PAIRS_WEIGHT: f64 = 0.4;
const EXCESS_BELOW_WEIGHT: f64 = 0.18;
const CHANGE_ABOVE_WEIGHT: f64 = 0.15;

/// What is measured of a region.
pub(super) struct Flaws {
    /// The standard deviation of its slopes, as a share of their mean.
    pub scatter: f64,
    /// The number of slopes along each curve.
    pub slopes: f64,
    /// Its middle radius, as a share of the attractor's size. Large scales show shape rather than texture.
    pub scale: f64,
    /// The rise of the slope from its first dimension to its last. Slopes that still rise have not saturated.
    pub drift: f64,
    pub independent_states: f64,
    /// The independent pairs within its smallest radius.
    pub independent_pairs: f64,
    /// The share by which the slope just below is steeper. Noise there makes a valley that looks like a plateau.
    pub excess_below: f64,
    /// The share by which the slope just above differs. A bend there makes such a valley too.
    pub change_above: f64,
}

impl Flaws {
    /// The margin, as a share of the region's mean `slope`.
    pub fn relative_margin(&self, slope: f64) -> f64 {
        let errors = [
            LEAST_MARGIN,
            SCATTER_WEIGHT * self.scatter,
            FEW_SLOPES_WEIGHT / self.slopes.sqrt(),
            SCALE_WEIGHT * self.scale,
            DRIFT_WEIGHT * self.drift / slope,
            FEW_STATES_WEIGHT / self.independent_states.sqrt(),
            FEW_PAIRS_WEIGHT / self.independent_pairs.sqrt(),
            EXCESS_BELOW_WEIGHT * self.excess_below,
            CHANGE_ABOVE_WEIGHT * self.change_above,
        ];
        errors.iter().map(|error| error * error).sum::<f64>().sqrt()
    }
}
