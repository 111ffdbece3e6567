//! What a cross map says about cause and effect.

const SIGNIFICANT: f64 = 0.05;
/// Skill at a positive horizon must beat the rest by this much, and by its standard error, to count.
const CLEARLY: f64 = 0.02;

/// Whether the estimated series of a cross map appears to drive the embedded one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Influence {
    /// Skill grows with the library, beats the surrogates, and is highest for the past or the present.
    Drives,
    /// The states say most about the other series' future. That is the echo of an influence that runs the
    /// other way (Ye et al. 2015).
    Follows,
    /// Skill does not grow, or surrogates do as well.
    NoEvidence,
    /// Nothing speaks against it, but there was no surrogate test or no test of convergence.
    Untested,
}

/// The skill of a cross map against its horizon.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct HorizonScan {
    /// Ascending.
    pub horizons: Vec<isize>,
    /// ρ at each, from the whole library; on a long series, from its first stretch.
    pub rho: Vec<f64>,
    /// The horizon with the highest. For a driver it is negative, by about the delay of its effect.
    pub best: isize,
}

impl HorizonScan {
    pub(super) fn new(horizons: Vec<isize>, rho: Vec<f64>) -> Option<Self> {
        let best =
            (0..rho.len()).filter(|&at| !rho[at].is_nan()).max_by(|&a, &b| rho[a].total_cmp(&rho[b]))?;
        Some(Self { best: horizons[best], horizons, rho })
    }

    fn highest(&self, keep: impl Fn(isize) -> bool) -> f64 {
        self.horizons
            .iter()
            .zip(&self.rho)
            .filter(|&(&horizon, _)| keep(horizon))
            .fold(f64::NAN, |most, (_, rho)| rho.max(most))
    }
}

impl Influence {
    pub(super) fn weigh(
        converges: Option<bool>,
        p_value: Option<f64>,
        scan: Option<&HorizonScan>,
        horizon: isize,
        rows: usize,
    ) -> Self {
        let margin = CLEARLY.max((rows as f64).sqrt().recip());
        let looks_ahead =
            |scan: &HorizonScan| scan.highest(|at| at > 0) > scan.highest(|at| at <= 0) + margin;
        match (converges, p_value.map(|p| p <= SIGNIFICANT)) {
            (Some(false), _) | (_, Some(false)) => Self::NoEvidence,
            _ if scan.map_or(horizon > 0, looks_ahead) => Self::Follows,
            (Some(true), Some(true)) => Self::Drives,
            _ => Self::Untested,
        }
    }
}
