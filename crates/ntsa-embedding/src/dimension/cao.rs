use ntsa_neighbors::{Maximum, Progress};
use rayon::prelude::*;

use super::{DEFAULT_MAX_DIM, DEFAULT_QUERIES, NextValues};
use crate::{
    Error, Samples, Sampling, Series,
    limits::{MAX_SEARCHED_DIM, SIDE_BY_SIDE, check_count, check_real},
};

/// Settings of [`cao_embedding_dimension`].
#[derive(Debug, Clone)]
pub struct CaoOptions {
    /// The lag; by default that of [`optimal_lag`](crate::optimal_lag).
    pub lag: Option<usize>,
    /// The highest dimension of E1 and E2; 10 by default.
    pub max_dim: usize,
    /// The Theiler window; by default that of [`theiler_window`](crate::theiler_window).
    pub theiler: Option<usize>,
    /// E1 has saturated when it changes by less than this; 0.05.
    pub tolerance: f64,
    /// E1 must also have reached this level, since a flat but low E1 is no saturation; 0.8. Zero gives
    /// the plain rule.
    pub min_level: f64,
    /// Query rows at each dimension; 5,000 by default.
    pub queries: Sampling,
    /// Seeds the choice of queries.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for CaoOptions {
    fn default() -> Self {
        Self {
            lag: None,
            max_dim: DEFAULT_MAX_DIM,
            theiler: None,
            tolerance: 0.05,
            min_level: 0.8,
            queries: DEFAULT_QUERIES,
            seed: 0,
            progress: Progress::default(),
        }
    }
}

/// The result of [`cao_embedding_dimension`]. Entry 0 of each curve belongs to dimension 1.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Cao {
    /// The first dimension at which E1 has saturated, if there is one and the data are not too coarse.
    pub dimension: Option<usize>,
    /// The highest dimension tried. It is no finding.
    pub fallback: usize,
    /// Rises towards 1 as the attractor unfolds.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub e1: Vec<f64>,
    /// Near 1 at every dimension for noise, or at a lag far beyond the predictability time.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::json::null_as_nan"))]
    pub e2: Vec<f64>,
    /// The queries that had a neighbour.
    pub queries: Vec<usize>,
    /// The values are quantised too coarsely for neighbours to be seen parting.
    pub too_coarse: bool,
    /// The lag that was used.
    pub lag: usize,
    /// The Theiler window that was used.
    pub theiler: usize,
}

/// The means over the queries at one dimension.
struct Means {
    /// Cao's `E`.
    stretch: f64,
    /// Cao's `E*`.
    gap: f64,
    queries: usize,
}

/// The dimension beyond which another coordinate no longer pulls nearest neighbours apart (Cao 1997).
///
/// With `r` the maximum-norm distance to the nearest distinct row and `e` the gap between their next
/// coordinates, `E(d)` is the mean of `max(r, e) / r` and `E*(d)` the mean of `e`. Then
/// `E1(d) = E(d + 1) / E(d)`, and likewise E2 from `E*`.
///
/// On a finite sample E1 creeps towards 1 for noise too, so read E2 beside it.
///
/// ```
/// use ntsa_embedding::{CaoOptions, cao_embedding_dimension};
///
/// let henon = ntsa_systems::System::Henon.series(3000)?;
/// assert_eq!(cao_embedding_dimension(&henon, &CaoOptions::default())?.dimension, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cao_embedding_dimension<'a>(
    series: impl Into<Series<'a>>,
    options: &CaoOptions,
) -> Result<Cao, Error> {
    let max_dim = check_count("max_dim", options.max_dim, 1..=MAX_SEARCHED_DIM)?;
    let tolerance = check_real("tolerance", options.tolerance, 0.0..=f64::INFINITY)?;
    let min_level = check_real("min_level", options.min_level, 0.0..=1.0)?;
    let queries = options.queries.limit("queries")?;
    let samples = &Samples::new(series)?;
    let lag = samples.lag_or_optimal(options.lag, &options.progress)?;
    let (len, least) = (samples.duration(), (max_dim + 1) * lag + 3);
    let theiler =
        options.theiler.unwrap_or_else(|| samples.time_scale().theiler.min(len.saturating_sub(least) / 4));
    let needed = least.saturating_add(theiler.saturating_mul(2));
    if len < needed {
        return Err(Error::TooShort {
            purpose: "Cao's method at this lag, max_dim and Theiler window",
            len,
            needed,
        });
    }
    let search =
        NextValues { samples, lag, theiler, queries, seed: options.seed, progress: options.progress.clone() };

    options.progress.begin("Cao's method", max_dim + 1);
    let means = |dim: usize| {
        let partings = search.at(Maximum, dim)?;
        let stretch = partings.mean(|distance, gap| distance.max(gap) / distance);
        let (stretch, gap) =
            stretch.zip(partings.mean(|_, gap| gap)).ok_or_else(|| search.explain(dim, &partings))?;
        Ok(Means { stretch, gap, queries: partings.pairs.len() })
    };
    let takes_turns = samples.values().len() > SIDE_BY_SIDE;
    let dims = (1..max_dim + 2).into_par_iter().with_min_len(if takes_turns { usize::MAX } else { 1 });
    // Collected whole, so that the error is the lowest dimension's whichever thread fails first.
    let means: Vec<_> = dims.map(means).collect::<Vec<_>>().into_iter().collect::<Result<_, Error>>()?;
    let (e1, e2): (Vec<f64>, Vec<f64>) =
        means.windows(2).map(|two| (two[1].stretch / two[0].stretch, two[1].gap / two[0].gap)).unzip();
    let too_coarse = samples.is_coarse();
    let saturated = |two: &[f64]| (two[1] - two[0]).abs() < tolerance && two[0] >= min_level && !too_coarse;
    Ok(Cao {
        dimension: e1.windows(2).position(saturated).map(|at| at + 1),
        fallback: max_dim,
        queries: means[..max_dim].iter().map(|means| means.queries).collect(),
        e1,
        e2,
        too_coarse,
        lag,
        theiler,
    })
}
