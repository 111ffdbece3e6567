use ntsa_neighbors::PairCounts;

/// The number of radii.
pub(super) const RADII: usize = 63;
/// Radii in each doubling.
pub(super) const PER_OCTAVE: usize = 4;
/// The bits of a float below its exponent and the two highest of its mantissa.
pub(super) const FINE_BITS: u32 = 50;
/// The smallest radius, in standard deviations.
pub(super) const SMALLEST: f64 = 1.0 / 8192.0;

/// 1, 1.25, 1.5 and 1.75 times each power of two, so that a distance's top bits say where it falls.
pub(super) fn radii(deviation: f64) -> Vec<f64> {
    (0..RADII as u64)
        .map(|step| deviation * f64::from_bits(SMALLEST.to_bits() + (step << FINE_BITS)))
        .collect()
}

/// Correlation sums, indexed `[dimension][radius]`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CorrelationSums {
    /// The embedding dimension of each curve.
    pub dims: Vec<usize>,
    /// Four radii to an octave, from 1/8192 to 6 standard deviations, in the series' units.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub radii: Vec<f64>,
    /// The pairs that were compared, for each dimension.
    pub pairs: Vec<u64>,
    /// The share of them that are closer than each radius; NaN without pairs.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub sums: Vec<Vec<f64>>,
    /// The slope of `ln C` against `ln r` from each radius to twice that radius; NaN where either is empty.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub slopes: Vec<Vec<f64>>,
}

impl CorrelationSums {
    pub(super) fn new(dims: Vec<usize>, deviation: f64, resolution: f64, counts: Vec<PairCounts>) -> Self {
        let radii = radii(deviation);
        // Values on a lattice stand for their whole cells, so a count reaches to the middle of a step.
        let reach = |r: f64| if resolution > 0.0 { ((r / resolution).ceil() - 0.5) * resolution } else { r };
        let share = |counts: &PairCounts| {
            counts.closer.iter().map(|&closer| closer as f64 / counts.total as f64).collect()
        };
        let sums: Vec<Vec<f64>> = counts.iter().map(share).collect();
        let slope = |sums: &[f64], low: usize| {
            let high = low + PER_OCTAVE;
            let slope = (sums.get(high)? / sums[low]).ln() / (reach(radii[high]) / reach(radii[low])).ln();
            slope.is_finite().then_some(slope)
        };
        let slopes = sums
            .iter()
            .map(|sums| (0..RADII).map(|low| slope(sums, low).unwrap_or(f64::NAN)).collect())
            .collect();
        Self { dims, pairs: counts.iter().map(|counts| counts.total).collect(), radii, sums, slopes }
    }
}
