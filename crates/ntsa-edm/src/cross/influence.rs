//! What a cross map says about cause and effect.

use ntsa_embedding::Term;

const SIGNIFICANT: f64 = 0.05;
/// Skills differ if they are this far apart, and by their standard error.
const CLEARLY: f64 = 0.02;

/// Whether the estimated series of a cross map appears to drive the embedded one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Influence {
    /// Skill grows with the library, beats the surrogates, and peaks for the past.
    Drives,
    /// Skill grows and beats the surrogates, but peaks too late for a cause. It may be the echo of an
    /// influence that runs the other way (Ye et al. 2015).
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
    /// The horizon with the highest. For a driver it is negative.
    pub best: isize,
    /// The samples that an effect takes to show; none if `best` is positive. Skill peaks where the cause falls
    /// in the middle of the state, so this is `-best` less about half the state's span.
    pub delay: Option<usize>,
}

impl HorizonScan {
    pub(super) fn new(horizons: Vec<isize>, rho: Vec<f64>, terms: &[Term]) -> Option<Self> {
        let best =
            (0..rho.len()).filter(|&at| !rho[at].is_nan()).max_by(|&a, &b| rho[a].total_cmp(&rho[b]))?;
        let (best, lags) = (horizons[best], terms.iter().map(|term| term.lag).filter(|&lag| lag > 0));
        let spare = lags.clone().max().unwrap_or(0) - lags.min().unwrap_or(0);
        Some(Self {
            best,
            delay: (best <= 0).then(|| best.unsigned_abs().saturating_sub(spare.div_ceil(2))),
            horizons,
            rho,
        })
    }

    /// Whether the future is estimated about as well as the past, or skill peaks clearly after the middle of
    /// the state. A state holds what caused it before its middle, and whatever it causes after.
    pub(super) fn peaks_late(&self, terms: &[Term], rows: usize) -> bool {
        let span = terms.iter().map(|term| term.lag).max().unwrap_or(0) as isize;
        let middle = (-span / 2).max(self.horizons[0] / 2).min(0);
        // Fisher's transform, so that a gain counts for more as ρ nears 1.
        let gain_after = |edge: isize| {
            let highest = |is_late: bool| {
                let side =
                    self.horizons.iter().zip(&self.rho).filter(|&(&horizon, _)| (horizon > edge) == is_late);
                side.fold(f64::NAN, |most, (_, rho)| rho.max(most)).atanh()
            };
            highest(true) - highest(false)
        };
        let margin = CLEARLY.max((rows as f64).sqrt().recip());
        gain_after(0) > -margin || gain_after(middle) > margin
    }
}

impl Influence {
    pub(super) fn weigh(converges: Option<bool>, p_value: Option<f64>, peaks_late: bool) -> Self {
        match (converges, p_value.map(|p| p <= SIGNIFICANT)) {
            (Some(false), _) | (_, Some(false)) => Self::NoEvidence,
            (Some(true), Some(true)) if peaks_late => Self::Follows,
            (Some(true), Some(true)) => Self::Drives,
            _ => Self::Untested,
        }
    }
}
