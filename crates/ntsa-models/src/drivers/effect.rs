//! What the test finds for one source and target.

/// Which way a source moves its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Sign {
    /// More of the source brings more of the target.
    Positive,
    /// More of the source brings less.
    Negative,
}

impl Sign {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Positive => "positive",
            Self::Negative => "negative",
        }
    }
}

/// How much the past of a source improves forecasts of a target, beyond what the other series tell.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Effect {
    /// The chance of so large a gain from a source that adds nothing, allowing for every delay and shape tried.
    pub p_value: f64,
    /// The share of the forecast's squared error that the source removes, from 0 to 1.
    pub strength: f64,
    /// The strength that a straight link at a delay of 1 needs to be found four times in five.
    pub detectable: f64,
    /// The samples that the effect takes to show.
    pub delay: usize,
    /// None if the effect goes up and down, or depends on another series.
    pub sign: Option<Sign>,
    /// The position of a series that the source acts together with, if the effect is a product of the two.
    pub partner: Option<usize>,
    /// Whether the gain is explained by what the source has recorded of the target, and so is no sign of a cause.
    pub is_echo: bool,
    /// The forecasts that were compared.
    pub rows: usize,
}
