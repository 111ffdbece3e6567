use std::fmt;

/// What a surrogate keeps, which is the hypothesis that it stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum SurrogateKind {
    /// The values, in random order: independent noise.
    Shuffle,
    /// The spectrum, with random Fourier phases: linear Gaussian noise (Theiler et al. 1992).
    Phase,
    /// The values exactly and the spectrum closely: linear noise seen through a static distortion
    /// (Schreiber and Schmitz 1996).
    #[default]
    Iaaft,
    /// The mean cycle of this many samples, plus an IAAFT surrogate of what is left: a season and noise.
    Seasonal(f64),
    /// The shape of a cycle, but nothing that ties one cycle to the next: a noisy cycle whose length may vary
    /// (Small, Yu and Harrison 2001). Each group is walked on its own, and one too short for that is left as it is.
    PseudoPeriodic,
}

impl fmt::Display for SurrogateKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shuffle => f.write_str("shuffled surrogates"),
            Self::Phase => f.write_str("phase-randomised surrogates"),
            Self::Iaaft => f.write_str("IAAFT surrogates"),
            Self::PseudoPeriodic => f.write_str("pseudo-periodic surrogates"),
            Self::Seasonal(period) => {
                write!(f, "seasonal surrogates of period {}", (period * 100.0).round() / 100.0)
            }
        }
    }
}
