//! The largest Lyapunov exponent, from how fast neighbouring states part.

mod curves;
mod fit;
mod result;

use curves::{Curves, Pairs, States};
pub use fit::slopes_of_rise;
use ntsa_neighbors::Progress;
pub use result::{ExponentBasis, LocalStability, Lyapunov, LyapunovExponent};

use crate::{
    Error, FnnOptions, MAX_DIM, Samples, Sampling, Series, false_nearest_neighbours,
    limits::{POSITIVE, check_count, check_real},
};

/// A shorter flow has no neighbours so near that their first, faster parting ends before the curve bends.
const FEWEST_LAGS: usize = 300;
const LAST_FITTED: &str = "the last fitted step";

/// Settings of [`lyapunov_exponent`].
#[derive(Debug, Clone)]
pub struct LyapunovOptions {
    /// The embedding dimension; by default where false neighbours [level off](crate::FalseNeighbours::levels_off).
    pub dim: Option<usize>,
    /// The lag; by default that of [`optimal_lag`](crate::optimal_lag).
    pub lag: Option<usize>,
    /// The Theiler window; by default that of [`theiler_window`](crate::theiler_window).
    pub theiler: Option<usize>,
    /// How many samples to follow neighbours for; by default until they have stopped parting.
    pub max_steps: Option<usize>,
    /// The first and last step to take the slope over, straight or not; by default the straight stretch.
    pub fit: Option<[usize; 2]>,
    /// A curve with more points than this is thinned evenly, unless `max_steps` or `fit` is given; 10,000 by default.
    pub max_points: usize,
    /// The time between samples, if it is known.
    pub dt: Option<f64>,
    /// The states whose neighbours are followed; 5,000 by default.
    pub queries: Sampling,
    /// Seeds the choice of queries.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for LyapunovOptions {
    fn default() -> Self {
        Self {
            dim: None,
            lag: None,
            theiler: None,
            max_steps: None,
            fit: None,
            max_points: 10_000,
            dt: None,
            queries: Sampling::AtMost(5000),
            seed: 0,
            progress: Progress::default(),
        }
    }
}

/// The rate at which nearby states part, which is positive for chaos (Rosenstein, Collins and De Luca 1993;
/// Kantz 1994).
///
/// Each query is paired with its nearest distinct state outside the Theiler window, and both are followed in
/// time. The exponent is the slope of their mean log distance, where that is straight: after the pairs have
/// turned to the direction of fastest growth, and before they are as far apart as any two states.
///
/// Noise jumps apart at once and cycles never part, so neither has an exponent. Measurement noise shortens
/// the straight stretch and lowers its slope.
///
/// ```
/// use ntsa_embedding::{LyapunovOptions, lyapunov_exponent};
/// use ntsa_systems::{Noise, System};
///
/// let exponent = |x: &[f64]| lyapunov_exponent(x, &LyapunovOptions::default()).map(|found| found.exponent);
/// assert!(exponent(&System::Henon.series(5000)?)?.is_some_and(|found| (found.per_sample - 0.419).abs() < 0.02));
/// assert_eq!(exponent(&Noise::RandomWalk.series(5000, 0)?)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lyapunov_exponent<'a>(
    series: impl Into<Series<'a>>,
    options: &LyapunovOptions,
) -> Result<Lyapunov, Error> {
    joint_lyapunov_exponent(&[series.into()], options)
}

/// [`lyapunov_exponent`] for a state of several columns, each in its own standard deviations.
///
/// The state holds `dim` delays of each column: by default, enough for as many coordinates as the first column
/// needs alone. The lag and the window are the first column's too.
pub fn joint_lyapunov_exponent(columns: &[Series], options: &LyapunovOptions) -> Result<Lyapunov, Error> {
    let LyapunovOptions { theiler, seed, ref progress, .. } = *options;
    let queries = options.queries.limit("queries")?;
    let dt = options.dt.map(|dt| check_real("dt", dt, f64::MIN_POSITIVE..=f64::MAX)).transpose()?;
    let max_steps = options.max_steps.map(|steps| check_count("max_steps", steps, POSITIVE)).transpose()?;
    let max_points = check_count("max_points", options.max_points, 2..=usize::MAX)?;
    check_count("the number of columns", columns.len(), 1..=MAX_DIM)?;
    let (series, others) = (columns[0], &columns[1..]);
    others.iter().try_for_each(|other| series.check_alongside(other))?;
    let samples = &Samples::new(series)?;
    let reach = max_steps.unwrap_or(usize::MAX).min(series.longest_group());
    if let Some([first, last]) = options.fit {
        check_count(LAST_FITTED, last, 1..=reach)?;
        check_count("the first fitted step", first, 0..=last - 1)?;
    }
    let lag = samples.lag_or_optimal(options.lag, progress)?;
    let dim = match options.dim {
        Some(dim) => check_count("dim", dim, 1..=MAX_DIM)?,
        None => {
            let search = FnnOptions {
                lag: Some(lag),
                theiler,
                seed,
                progress: progress.clone(),
                ..Default::default()
            };
            false_nearest_neighbours(samples.series(), &search)?.levels_off().div_ceil(columns.len())
        }
    };
    let theiler = theiler.unwrap_or_else(|| samples.time_scale().theiler);
    let states = States::new(samples, others, dim, lag)?;
    let pairs = Pairs::new(&states, theiler, (queries, seed), progress)?;
    let steps: Vec<usize> = if max_steps.is_some() {
        (0..=reach).collect()
    } else {
        let parted = pairs.steps_to_part(progress)?;
        match options.fit {
            Some([_, last]) => (0..=last.max(parted.min(max_points - 1))).collect(),
            None => (0..=parted).step_by(parted.div_ceil(max_points - 1).max(1)).collect(),
        }
    };
    let Curves { rosenstein, kantz } = pairs.curves(&steps, progress)?;
    let mut found = Lyapunov {
        exponent: None,
        spectrum: Vec::new(),
        kaplan_yorke: None,
        local: None,
        steps,
        rosenstein,
        kantz,
        dim,
        lag,
        theiler,
    };
    if let Some(range) = options.fit {
        let followed = fit::unbroken(&found.rosenstein).len().saturating_sub(1);
        check_count(LAST_FITTED, range[1], 0..=followed)?;
        found.exponent = fit::between(&found, range, ExponentBasis::GivenSteps, dt);
    } else if lag == 1 || samples.independent_samples() / lag >= FEWEST_LAGS {
        found.exponent = fit::straight_stretch(&found, dt);
    }
    Ok(found)
}
