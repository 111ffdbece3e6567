//! What is known about one ordered pair of series.

use ntsa_models::drivers::Effect;

/// One ordered pair of a [`Network`](super::Network).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Link {
    /// The position of the possible driver.
    pub source: usize,
    /// The position of the series that it may drive.
    pub target: usize,
    /// Whether the source drives the target directly, at the network's false discovery rate.
    pub found: bool,
    /// The lowest false discovery rate at which the link is found; none if it was not tested.
    pub q_value: Option<f64>,
    /// The evidence; none if the pair was not tested.
    pub effect: Option<Effect>,
    /// Why it was not.
    pub not_run: Option<String>,
}
