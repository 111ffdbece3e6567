//! Sample, approximate and fuzzy entropy: how often vectors that match still do when they grow by one value.

use std::ops::Range;

use ntsa_embedding::{
    Error, Progress, Samples, Series,
    internal::{check_count, check_real},
};
use ntsa_neighbors::MAX_ROWS;

use super::{
    fuzzy::{VECTORS_PER_STEP, total_similarity},
    matches::{Partners, count_matches},
    vectors::Vectors,
};

/// An entropy is missing if fewer pairs than this match in `dim + 1` values.
pub const MIN_MATCHES: usize = 5;
const MAX_DIM: usize = 100;
/// The default radius, in standard deviations.
const RADIUS_SHARE: f64 = 0.2;

/// Options of the entropies that count matching vectors.
#[derive(Debug, Clone)]
pub struct EntropyOptions {
    /// Values in the shorter vectors, from 1 to 100. Default 2.
    pub dim: usize,
    /// Samples between the values of a vector. Default 1.
    pub lag: usize,
    /// Vectors match if no coordinate differs by more than this, in the series' units. By default it is 0.2
    /// standard deviations, with the variance taken over N.
    pub radius: Option<f64>,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for EntropyOptions {
    fn default() -> Self {
        Self { dim: 2, lag: 1, radius: None, progress: Progress::default() }
    }
}

/// An entropy, and what it rests on.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Entropy {
    /// The entropy in nats; `None` with fewer than [`MIN_MATCHES`] longer matches.
    pub value: Option<f64>,
    /// Why the value is missing.
    pub reason: Option<String>,
    /// Values in the shorter vectors.
    pub dim: usize,
    /// Samples between the values of a vector.
    pub lag: usize,
    /// The radius, in the series' units.
    pub radius: f64,
    /// Complete vectors of `dim + 1` values.
    pub vectors: usize,
    /// Pairs of different vectors that match in `dim` values. Fuzzy entropy counts each by its similarity.
    pub matches: f64,
    /// The same in `dim + 1` values.
    pub longer_matches: f64,
}

/// Sample entropy: `ln(B / A)`, where B pairs of different vectors match in `dim` values and A of them also
/// match in the next (Richman and Moorman 2000).
///
/// It is 0 for a series that repeats exactly, and about 2.2 for Gaussian white noise at the default radius.
/// It depends on the radius and the sampling rate, so compare only values that share those.
///
/// ```
/// use ntsa_measures::entropy::{EntropyOptions, sample_entropy};
///
/// let cycle: Vec<f64> = (0..200).map(|i| f64::from(i % 5)).collect();
/// assert_eq!(sample_entropy(&cycle, &EntropyOptions::default())?.value, Some(0.0));
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn sample_entropy<'a>(series: impl Into<Series<'a>>, options: &EntropyOptions) -> Result<Entropy, Error> {
    let prepared = Prepared::new(series.into(), options)?;
    prepared.sample_entropy(&prepared.vectors(), &options.progress)
}

/// Approximate entropy: `Φ(dim) − Φ(dim + 1)`, where `Φ(m)` is the mean logarithm of the share of vectors of
/// `m` values that match each one (Pincus 1991).
///
/// Every vector matches itself, which makes short series look more regular than they are. Prefer
/// [`sample_entropy`], unless you compare with published values.
///
/// ```
/// use ntsa_measures::entropy::{EntropyOptions, approximate_entropy};
///
/// let cycle: Vec<f64> = (0..200).map(|i| f64::from(i % 5)).collect();
/// let entropy = approximate_entropy(&cycle, &EntropyOptions::default())?;
/// assert!(entropy.value.is_some_and(|value| value.abs() < 1e-3));
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn approximate_entropy<'a>(
    series: impl Into<Series<'a>>,
    options: &EntropyOptions,
) -> Result<Entropy, Error> {
    Prepared::new(series.into(), options)?.approximate_entropy(&options.progress)
}

/// Fuzzy entropy: [`sample_entropy`] of vectors less their own means, where a pair at distance `d` counts as
/// `exp(−(d / radius)²)` of a match (after Chen et al. 2007).
///
/// It changes smoothly with the radius and ignores slow drift. Packages that use `exp(−d² / radius)`, which
/// depends on the series' units, agree with it when they are given the square of this radius.
///
/// ```
/// use ntsa_measures::entropy::{EntropyOptions, fuzzy_entropy};
///
/// // Every vector of a ramp has the same shape.
/// let ramp: Vec<f64> = (0..200).map(f64::from).collect();
/// assert_eq!(fuzzy_entropy(&ramp, &EntropyOptions::default())?.value, Some(0.0));
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn fuzzy_entropy<'a>(series: impl Into<Series<'a>>, options: &EntropyOptions) -> Result<Entropy, Error> {
    Prepared::new(series.into(), options)?.fuzzy_entropy(&options.progress)
}

/// A series and options that have been checked.
pub(super) struct Prepared<'a> {
    samples: Samples<'a>,
    groups: Vec<Range<usize>>,
    dim: usize,
    lag: usize,
    /// In the series' own units.
    pub radius: f64,
}

impl<'a> Prepared<'a> {
    pub fn new(series: Series<'a>, options: &EntropyOptions) -> Result<Self, Error> {
        let dim = check_count("dim", options.dim, 1..=MAX_DIM)?;
        let lag = check_count("lag", options.lag, 1..=MAX_ROWS)?;
        let given =
            options.radius.map(|radius| check_real("radius", radius, 0.0..=f64::INFINITY)).transpose()?;
        let samples = Samples::new(series)?;
        let radius = given.unwrap_or(RADIUS_SHARE * samples.deviation() * samples.unit()).abs().min(f64::MAX);
        Ok(Self { samples, groups: series.group_ranges().collect(), dim, lag, radius })
    }

    pub fn vectors(&self) -> Vectors<'_> {
        Vectors { values: self.samples.values(), groups: &self.groups, lag: self.lag }
    }

    /// The radius in the units of the prepared samples.
    fn working_radius(&self) -> f64 {
        self.radius / self.samples.unit()
    }

    /// The sample entropy of `vectors`: this series' own, or those of a coarser copy.
    pub fn sample_entropy(&self, vectors: &Vectors, progress: &Progress) -> Result<Entropy, Error> {
        let lengths = vectors.lengths();
        let count = vectors.check(&lengths, self.dim + 1)?;
        let matches =
            count_matches(vectors, &lengths, self.dim, self.working_radius(), Partners::Later, progress)?;
        let shorter = matches.iter().map(|found| u64::from(found.shorter)).sum::<u64>() as f64;
        let longer = matches.iter().map(|found| u64::from(found.longer)).sum::<u64>() as f64;
        Ok(self.result((shorter / longer).ln(), count, shorter, longer))
    }

    fn approximate_entropy(&self, progress: &Progress) -> Result<Entropy, Error> {
        let vectors = self.vectors();
        let lengths = vectors.lengths();
        let count = vectors.check(&lengths, self.dim + 1)?;
        let matches =
            count_matches(&vectors, &lengths, self.dim, self.working_radius(), Partners::All, progress)?;
        let shorter = Shares::of(matches.iter().map(|found| found.shorter));
        let longer = Shares::of(matches.iter().map(|found| found.longer).filter(|&found| found > 0));
        Ok(self.result(shorter.mean_logarithm - longer.mean_logarithm, count, shorter.pairs, longer.pairs))
    }

    fn fuzzy_entropy(&self, progress: &Progress) -> Result<Entropy, Error> {
        let vectors = self.vectors();
        let lengths = vectors.lengths();
        let count = vectors.check(&lengths, self.dim + 1)?;
        let origins: Vec<usize> =
            (0..lengths.len()).filter(|&at| usize::from(lengths[at]) > self.dim).collect();
        progress.begin("Comparing vectors", 2 * count.div_ceil(VECTORS_PER_STEP));
        let total = |dim| total_similarity(&vectors, &origins, dim, self.working_radius(), progress);
        let (shorter, longer) = (total(self.dim)?, total(self.dim + 1)?);
        Ok(self.result((shorter / longer).ln(), count, shorter, longer))
    }

    fn result(&self, value: f64, vectors: usize, matches: f64, longer_matches: f64) -> Entropy {
        let Self { dim, lag, radius, .. } = *self;
        let fewest = matches.min(longer_matches);
        let reason = (fewest < MIN_MATCHES as f64).then(|| {
            format!(
                "too few pairs of vectors match ({}, and {MIN_MATCHES} are needed); try a larger radius, a \
                 lower dimension or more samples",
                fewest.floor()
            )
        });
        let value = reason.is_none().then_some(value);
        Entropy { value, reason, dim, lag, radius, vectors, matches, longer_matches }
    }
}

/// A summary of how many vectors match each one, itself included.
struct Shares {
    /// The mean logarithm of the share that match: Pincus's Φ.
    mean_logarithm: f64,
    /// Matching pairs of different vectors.
    pairs: f64,
}

impl Shares {
    fn of(counts: impl Iterator<Item = u32>) -> Self {
        // Logarithms are slow, so one is taken of a product, just before that could overflow.
        const LARGEST_PRODUCT: f64 = 1e290;
        let (mut vectors, mut total, mut logarithms, mut product) = (0_u64, 0_u64, 0.0, 1.0_f64);
        for count in counts {
            vectors += 1;
            total += u64::from(count);
            product *= f64::from(count);
            if product > LARGEST_PRODUCT {
                logarithms += product.ln();
                product = 1.0;
            }
        }
        Self {
            mean_logarithm: (logarithms + product.ln()) / vectors as f64 - (vectors as f64).ln(),
            pairs: ((total - vectors) / 2) as f64,
        }
    }
}
