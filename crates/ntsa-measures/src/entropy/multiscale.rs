//! Sample entropy of ever coarser copies of a series.

use std::ops::Range;

use ntsa_embedding::{Error, Series, internal::check_count};
use ntsa_neighbors::MAX_ROWS;
use rayon::prelude::*;

use super::{
    regularity::{EntropyOptions, Prepared},
    vectors::Vectors,
};

/// By default, scales go up to this one, while the coarse series keeps this many samples.
const LAST_DEFAULT_SCALE: usize = 20;
const FEWEST_COARSE_SAMPLES: usize = 100;
const MOST_SCALES: usize = 10_000;
/// Fewer samples than this are not worth waking a thread for.
const FEWEST_FOR_THREADS: usize = 2000;

/// The result of [`multiscale_entropy`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Multiscale {
    /// The samples that are averaged into one, for each value.
    pub scales: Vec<usize>,
    /// The sample entropy at each scale, in nats.
    pub values: Vec<Option<f64>>,
    /// For each value that is missing, why.
    pub reasons: Vec<Option<String>>,
    /// Values in the shorter vectors.
    pub dim: usize,
    /// Coarse samples between the values of a vector.
    pub lag: usize,
    /// The radius at every scale, in the series' units.
    pub radius: f64,
}

impl Multiscale {
    /// The sum of the values, known as the complexity index; `None` if any is missing.
    pub fn complexity_index(&self) -> Option<f64> {
        self.values.iter().copied().sum()
    }
}

/// Multiscale entropy: the [sample entropy](super::sample_entropy) of the means of `scale` samples at a time,
/// always with the radius of the original series (Costa, Goldberger and Peng 2002).
///
/// It falls with the scale for white noise, and stays level for a series with structure at every scale. The
/// windows start with each group and do not overlap, and one with a missing sample is missing. By default the
/// scales run from 1 to 20, or as far as 100 coarse samples remain.
///
/// ```
/// use ntsa_measures::entropy::{EntropyOptions, multiscale_entropy};
///
/// let cycle: Vec<f64> = (0..200).map(|i| f64::from(i % 5)).collect();
/// let found = multiscale_entropy(&cycle, Some(&[1, 100]), &EntropyOptions::default())?;
/// assert_eq!(found.values, [Some(0.0), None]);
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn multiscale_entropy<'a>(
    series: impl Into<Series<'a>>,
    scales: Option<&[usize]>,
    options: &EntropyOptions,
) -> Result<Multiscale, Error> {
    of_series(series.into(), scales, options)
}

/// Not generic, so that it is compiled once.
fn of_series(
    series: Series,
    scales: Option<&[usize]>,
    options: &EntropyOptions,
) -> Result<Multiscale, Error> {
    let scales = scales.map_or_else(|| default_scales(series), <[usize]>::to_vec);
    check_count("the number of scales", scales.len(), 1..=MOST_SCALES)?;
    for &scale in &scales {
        check_count("a scale", scale, 1..=MAX_ROWS)?;
    }
    let prepared = Prepared::new(series, options)?;
    let fine = prepared.vectors();
    fine.check(&fine.lengths(), options.dim + 1)?;

    options.progress.begin("Entropy at each scale", scales.len());
    let at_scale = |&scale: &usize| {
        let (values, groups) = coarse_grained(&fine, scale);
        let coarse = Vectors { values: &values, groups: &groups, lag: fine.lag };
        let outcome = match prepared.sample_entropy(&coarse, &options.progress.nested()) {
            Ok(entropy) => (entropy.value, entropy.reason),
            Err(error @ (Error::TooShort { .. } | Error::TooFewVectors { .. })) => {
                (None, Some(error.to_string()))
            }
            Err(error) => return Err(error),
        };
        options.progress.advance(1)?;
        Ok(outcome)
    };
    let outcomes: Result<(Vec<_>, Vec<_>), Error> = if series.len() < FEWEST_FOR_THREADS {
        scales.iter().map(at_scale).collect()
    } else {
        scales.par_iter().map(at_scale).collect()
    };
    let (values, reasons) = outcomes?;
    Ok(Multiscale { scales, values, reasons, dim: options.dim, lag: options.lag, radius: prepared.radius })
}

fn default_scales(series: Series) -> Vec<usize> {
    let present = series.values.iter().filter(|value| !value.is_nan()).count();
    (1..=(present / FEWEST_COARSE_SAMPLES).clamp(1, LAST_DEFAULT_SCALE)).collect()
}

/// The means of whole windows of `scale` samples, and their groups.
fn coarse_grained(fine: &Vectors, scale: usize) -> (Vec<f64>, Vec<Range<usize>>) {
    let mut means = Vec::with_capacity(fine.values.len() / scale);
    let mut groups = Vec::with_capacity(fine.groups.len());
    for group in fine.groups {
        let start = means.len();
        let windows = fine.values[group.clone()].chunks_exact(scale);
        means.extend(windows.map(|window| window.iter().sum::<f64>() / scale as f64));
        groups.push(start..means.len());
    }
    (means, groups)
}
