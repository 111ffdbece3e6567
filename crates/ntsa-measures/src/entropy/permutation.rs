//! Entropy of the orders in which the values of a vector come.
//!
//! The simple algorithm sorts each vector and counts the orders in a map. Here an order is numbered by its
//! Lehmer code, a weighted sum of comparisons, so that a batch of vectors is numbered at once without a branch.

use std::{f64::consts::LN_2, ops::Range};

use fearless_simd::dispatch;
use ntsa_embedding::{
    Error, Progress, Series,
    internal::{check_count, unit_for},
};
use ntsa_neighbors::{MAX_ROWS, internal::level};
use rayon::prelude::*;

use super::vectors::check_enough;

/// The highest dimension whose orders can be numbered in 64 bits.
const MAX_DIM: usize = 20;
/// Vectors that are numbered together.
const BATCH: usize = 256;
/// A table of every order is used if it has at most this many entries for each sample.
const ENTRIES_PER_SAMPLE: u64 = 2;
/// A thread takes at least this many samples at a time, and this many for each entry of its table.
const SHORTEST_PIECE: usize = 12_800;
const SAMPLES_PER_ENTRY: usize = 16;

/// Options of [`permutation_entropy`].
#[derive(Debug, Clone)]
pub struct PermutationOptions {
    /// Values in a vector, from 2 to 20; also known as the order. Default 3.
    pub dim: usize,
    /// Samples between the values of a vector. Default 1.
    pub lag: usize,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for PermutationOptions {
    fn default() -> Self {
        Self { dim: 3, lag: 1, progress: Progress::default() }
    }
}

/// The result of [`permutation_entropy`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Permutation {
    /// The entropy of the patterns over its largest value, `ln(dim!)`: from 0 to 1.
    pub value: Option<f64>,
    /// The same with each vector weighted by its variance (Fadlallah et al. 2013); `None` if none varies.
    pub weighted: Option<f64>,
    /// Statistical complexity: `value` times the Jensen–Shannon divergence of the patterns from equal
    /// shares, over the largest such divergence (Rosso et al. 2007).
    pub complexity: Option<f64>,
    /// Why a value is missing.
    pub reason: Option<String>,
    /// Values in a vector.
    pub dim: usize,
    /// Samples between the values of a vector.
    pub lag: usize,
    /// Complete vectors. With fewer than several for each possible pattern, the entropy is biased low.
    pub vectors: usize,
    /// Patterns that occur.
    pub patterns: usize,
    /// Patterns that could occur: `dim!`.
    pub possible_patterns: u64,
}

/// Permutation entropy: `−Σ p ln p / ln(dim!)`, where `p` is the share of vectors with each *pattern*, the
/// order of their values (Bandt and Pompe 2002). Of two equal values, the earlier counts as the lower.
///
/// It is 0 for a series that only rises and near 1 for white noise, and no increasing transformation changes
/// it. Many ties, as in coarsely rounded data, lower it.
///
/// ```
/// use ntsa_measures::entropy::{PermutationOptions, permutation_entropy};
///
/// // Four rises and two falls.
/// let series = [4.0, 7.0, 9.0, 10.0, 6.0, 11.0, 3.0];
/// let found = permutation_entropy(&series, &PermutationOptions { dim: 2, ..Default::default() })?;
/// assert!(found.value.is_some_and(|value| (value - 0.918).abs() < 1e-3));
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn permutation_entropy<'a>(
    series: impl Into<Series<'a>>,
    options: &PermutationOptions,
) -> Result<Permutation, Error> {
    of_series(series.into(), options)
}

/// Not generic, so that the kernel is compiled once.
fn of_series(series: Series, options: &PermutationOptions) -> Result<Permutation, Error> {
    let dim = check_count("dim", options.dim, 2..=MAX_DIM)?;
    let lag = check_count("lag", options.lag, 1..=MAX_ROWS)?;
    series.check()?;
    let possible_patterns: u64 = (1..=dim as u64).product();
    let tallies = tally_patterns(series, options, possible_patterns)?;
    let vectors = tallies.iter().map(|tally| tally.count).sum::<f64>() as usize;
    check_enough(series.len(), dim, lag, vectors)?;

    let possible = possible_patterns as f64;
    let normalised = |entropy: f64| (entropy / possible.ln()).clamp(0.0, 1.0);
    let shares = tallies.iter().map(|tally| tally.count / vectors as f64);
    let entropy = shannon(shares.clone());
    let total_weight: f64 = tallies.iter().map(|tally| tally.weight).sum();
    let weighted = (total_weight > 0.0)
        .then(|| normalised(shannon(tallies.iter().map(|tally| tally.weight / total_weight))));
    let disequilibrium = divergence(shares, entropy, possible) / divergence([1.0].into_iter(), 0.0, possible);
    Ok(Permutation {
        value: Some(normalised(entropy)),
        weighted,
        complexity: Some(normalised(entropy) * disequilibrium.max(0.0)),
        reason: weighted.is_none().then(|| "every vector is constant, so none has any weight".into()),
        dim,
        lag,
        vectors,
        patterns: tallies.len(),
        possible_patterns,
    })
}

fn shannon(shares: impl Iterator<Item = f64>) -> f64 {
    shares.filter(|&share| share > 0.0).fold(0.0, |sum, share| sum - share * share.ln())
}

/// The Jensen–Shannon divergence from equal shares, given the shares that are not zero and their entropy.
fn divergence(shares: impl ExactSizeIterator<Item = f64>, entropy: f64, possible: f64) -> f64 {
    let absent_share = 1.0 - shares.len() as f64 / possible;
    let of_present = shannon(shares.map(|share| (share + 1.0 / possible) / 2.0));
    let of_absent = absent_share / 2.0 * (possible.ln() + LN_2);
    of_present + of_absent - (entropy + possible.ln()) / 2.0
}

/// The vectors that have one pattern.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: f64,
    weight: f64,
}

impl Tally {
    fn and(self, weight: f64) -> Self {
        Self { count: self.count + 1.0, weight: self.weight + weight }
    }
}

/// A tally for each pattern that occurs.
fn tally_patterns(series: Series, options: &PermutationOptions, possible: u64) -> Result<Vec<Tally>, Error> {
    options.progress.begin("Counting patterns", series.len());
    let scan = Scan { series, options, scale: 1.0 / unit_for(largest_magnitude(series.values)) };
    if possible <= ENTRIES_PER_SAMPLE * series.len() as u64 {
        scan.tally_in_table(possible as usize)
    } else {
        scan.tally_by_sorting()
    }
}

/// A pass over the vectors of a series.
struct Scan<'a> {
    series: Series<'a>,
    options: &'a PermutationOptions,
    /// What values are multiplied by, so that their squares stay in range.
    scale: f64,
}

impl Scan<'_> {
    fn tally_in_table(&self, possible: usize) -> Result<Vec<Tally>, Error> {
        let len = self.series.len();
        // Pieces do not depend on the number of threads, so neither does the rounding of the weights.
        let piece = SHORTEST_PIECE.max(possible.saturating_mul(SAMPLES_PER_ENTRY));
        let table_of = |nth: usize| {
            let mut tallies = vec![Tally::default(); possible];
            self.for_each_vector(nth * piece..len.min((nth + 1) * piece), |code, weight| {
                let tally = &mut tallies[code as usize];
                *tally = tally.and(weight);
            })?;
            Ok::<_, Error>(tallies)
        };
        let mut tallies = if len <= piece {
            table_of(0)?
        } else {
            let tables: Vec<_> =
                (0..len.div_ceil(piece)).into_par_iter().map(table_of).collect::<Result<_, _>>()?;
            let total = |code: usize| Tally {
                count: tables.iter().map(|table| table[code].count).sum(),
                weight: tables.iter().map(|table| table[code].weight).sum(),
            };
            (0..possible).map(total).collect()
        };
        tallies.retain(|tally| tally.count > 0.0);
        Ok(tallies)
    }

    fn tally_by_sorting(&self) -> Result<Vec<Tally>, Error> {
        let mut vectors = Vec::with_capacity(self.series.len());
        self.for_each_vector(0..self.series.len(), |code, weight| vectors.push((code, weight)))?;
        vectors.sort_by_key(|&(code, _)| code);
        let tally = |alike: &[(u64, f64)]| {
            alike.iter().fold(Tally::default(), |tally, &(_, weight)| tally.and(weight))
        };
        Ok(vectors.chunk_by(|a, b| a.0 == b.0).map(tally).collect())
    }

    /// Calls `visit` with the Lehmer code and the weight of each complete vector that starts in `piece`.
    fn for_each_vector(&self, piece: Range<usize>, mut visit: impl FnMut(u64, f64)) -> Result<(), Error> {
        let &PermutationOptions { dim, lag, ref progress } = self.options;
        let span = (dim - 1).saturating_mul(lag);
        let mut batch = Batch { codes: [0; BATCH], weights: [0.0; BATCH] };
        let mut start = piece.start;
        while start < piece.end {
            let group_end = self.series.groups.around(start).end.min(self.series.len());
            let end = (start + BATCH).min(piece.end).min(group_end);
            let origins = start..end.min(group_end.saturating_sub(span));
            if !origins.is_empty() {
                batch.fill(self.series.values, origins.clone(), dim, lag, self.scale);
            }
            for (&code, &weight) in batch.codes[..origins.len()].iter().zip(&batch.weights) {
                if !weight.is_nan() {
                    visit(code, weight);
                }
            }
            progress.advance(end - start)?;
            start = end;
        }
        Ok(())
    }
}

fn largest_magnitude(values: &[f64]) -> f64 {
    // Magnitudes sort as their bits do, and the compiler vectorises a maximum of integers.
    let bits = |value: &f64| if value.is_nan() { 0 } else { value.abs().to_bits().cast_signed() };
    f64::from_bits(dispatch!(level(), _ => values.iter().map(bits).fold(0, i64::max)).cast_unsigned())
}

struct Batch {
    codes: [u64; BATCH],
    /// In proportion to the variance, and NaN for a vector with a gap.
    weights: [f64; BATCH],
}

impl Batch {
    /// Describes the vectors that start at `origins`. Values are multiplied by `scale` before they are squared.
    fn fill(&mut self, values: &[f64], origins: Range<usize>, dim: usize, lag: usize, scale: f64) {
        let coordinate = |nth: usize| &values[origins.start + nth * lag..][..origins.len()];
        dispatch!(level(), _ => {
            self.codes.fill(0);
            let mut place_value = 1;
            for later in 1..dim {
                place_value *= later as u64;
                for earlier in 0..later {
                    for ((code, a), b) in self.codes.iter_mut().zip(coordinate(earlier)).zip(coordinate(later)) {
                        *code += if a > b { place_value } else { 0 };
                    }
                }
            }
            // Rises from the first value have the vector's variance, and lose no digits to its level.
            let (mut sums, mut squares) = ([0.0; BATCH], [0.0; BATCH]);
            for nth in 1..dim {
                let rises = coordinate(nth).iter().zip(coordinate(0)).map(|(b, a)| b * scale - a * scale);
                for ((sum, square), rise) in sums.iter_mut().zip(&mut squares).zip(rises) {
                    *sum += rise;
                    *square += rise * rise;
                }
            }
            for ((weight, sum), square) in self.weights.iter_mut().zip(&sums).zip(&squares) {
                *weight = square * dim as f64 - sum * sum;
            }
        });
    }
}
