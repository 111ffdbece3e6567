use super::{CorrelationOptions, correlation_dimension};
use crate::{Error, Series, limits::check_real};

/// An embedding dimension that is enough for any attractor of a given dimension.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TakensBound {
    /// `⌊2D + 1⌋`.
    pub bound: usize,
    /// The attractor's dimension D.
    pub dimension: f64,
}

/// The lowest whole dimension above twice the attractor's, which generically suffices for a delay embedding
/// (Takens 1981; Sauer, Yorke and Casdagli 1991). Many attractors unfold in fewer.
///
/// ```
/// assert_eq!(ntsa_embedding::takens_bound(2.06)?.bound, 5);
/// # Ok::<(), ntsa_embedding::Error>(())
/// ```
pub fn takens_bound(dimension: f64) -> Result<TakensBound, Error> {
    check_real("the attractor's dimension", dimension, 0.0..=1e6)?;
    Ok(TakensBound { bound: (2.0 * dimension + 1.0).floor() as usize, dimension })
}

/// [`takens_bound`] of the series' [`correlation_dimension`]; none without a scaling region.
pub fn series_takens_bound<'a>(
    series: impl Into<Series<'a>>,
    options: &CorrelationOptions,
) -> Result<Option<TakensBound>, Error> {
    correlation_dimension(series, options)?.correlation_dimension.map(|d2| takens_bound(d2.value)).transpose()
}
