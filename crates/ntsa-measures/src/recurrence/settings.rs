//! The options, and how those that are left out are chosen.

use ntsa_embedding::{
    Error, FnnOptions, MAX_DIM, Progress, Samples, false_nearest_neighbours,
    internal::{check_count, check_real},
};

/// The recurrence rate that sets the radius, unless either is given.
const DEFAULT_RATE: f64 = 0.05;
/// The most samples squared times dimensions: three million samples at dimension 3.
const MOST_WORK: f64 = 2.7e13;

/// Settings of [`rqa`](super::rqa), [`cross_rqa`](super::cross_rqa) and [`joint_rqa`](super::joint_rqa).
#[derive(Debug, Clone, Default)]
pub struct RqaOptions {
    /// The embedding dimension. By default, where false neighbours level off; for two series, the higher.
    pub dim: Option<usize>,
    /// The lag. By default the series' optimal lag; for two series, the shorter.
    pub lag: Option<usize>,
    /// States recur at this Euclidean distance or nearer, in the series' units. Give this or `rate`.
    pub radius: Option<f64>,
    /// The radius is the least at which this share of the pairs recur; 0.05 by default.
    pub rate: Option<f64>,
    /// Pairs this many samples apart or fewer are left out. By default the series' own window; for a joint
    /// plot, the longer. For a cross plot it is 0 by default, and there 0 leaves out nothing.
    pub theiler: Option<usize>,
    /// Progress and cancellation.
    pub progress: Progress,
}

/// What decides the radius.
#[derive(Clone, Copy)]
pub(super) enum Threshold {
    Radius(f64),
    Rate(f64),
}

impl Threshold {
    pub fn of(options: &RqaOptions) -> Result<Self, Error> {
        match (options.radius, options.rate) {
            (Some(_), Some(_)) => {
                Err(Error::Count { name: "the number of radius and rate given", value: 2, min: 0, max: 1 })
            }
            (Some(radius), None) if radius.is_finite() && radius >= 0.0 => Ok(Self::Radius(radius.abs())),
            (Some(value), None) => Err(Error::Real { name: "radius", value, min: 0.0, max: f64::INFINITY }),
            (None, rate) => check_real("rate", rate.unwrap_or(DEFAULT_RATE), 0.0..=1.0).map(Self::Rate),
        }
    }
}

/// An embedding that fits the series, and its window.
pub(super) struct Settings {
    pub dim: usize,
    pub lag: usize,
    pub theiler: usize,
}

impl Settings {
    /// Fills in what `options` leave out, from one series or two of the same length.
    pub fn choose(each: &[Samples], options: &RqaOptions, is_cross: bool) -> Result<Self, Error> {
        let mut lag = usize::MAX;
        for samples in each {
            lag = lag.min(samples.lag_or_optimal(options.lag, &options.progress)?);
        }
        let mut dim = check_count("dim", options.dim.unwrap_or(1), 1..=MAX_DIM)?;
        if options.dim.is_none() {
            let search =
                FnnOptions { lag: Some(lag), progress: options.progress.nested(), ..Default::default() };
            for samples in each {
                dim = dim.max(false_nearest_neighbours(samples.series(), &search)?.levels_off());
            }
        }
        let series = each[0].series();
        let (len, needed) = (series.longest_group(), (dim - 1).saturating_mul(lag).saturating_add(1));
        if len < needed {
            return Err(Error::TooShort { purpose: "one state", len, needed });
        }
        let most_samples = (MOST_WORK / dim.max(3) as f64).sqrt() as usize;
        check_count("the number of samples in a recurrence plot", series.len(), 2..=most_samples)?;
        let own_window = || each.iter().map(|samples| samples.time_scale().theiler).max().unwrap_or(0);
        let theiler = options.theiler.unwrap_or_else(|| if is_cross { 0 } else { own_window() });
        Ok(Self { dim, lag, theiler })
    }
}
