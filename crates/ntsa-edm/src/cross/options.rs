//! The settings of a cross map, and what stands in for those that are left out.

use ntsa_embedding::{Series, Term, internal::check_count};
use ntsa_neighbors::Progress;

use super::{converge, task::Task};
use crate::{
    Data, Error, Grid, Library, MAX_CURVE, SurrogateKind, Transform, calendar::Times, error::check_size,
};

/// Horizons on either side of zero that are searched by default.
const HORIZON_STEPS: isize = 8;
/// An automatic lag is at most one in so many samples, since a long state costs a short series its library.
const SAMPLES_PER_LAG: usize = 250;

/// Settings of [`cross_map`](crate::cross_map) and [`ccm`](crate::ccm).
#[derive(Debug, Clone)]
pub struct CcmOptions {
    /// Coordinates of each embedded variable; by default the number with the best skill, up to what the length allows.
    pub dim: Option<usize>,
    /// The lag between them; by default the embedded series' own, or less if it is short.
    pub lag: Option<usize>,
    /// Any list of (variable, lag), in place of `dim` and `lag`. In `ccm` it is for the first direction.
    pub terms: Option<Vec<Term>>,
    /// How far after the state the estimated sample lies; 0 by default.
    pub horizon: isize,
    /// Whether a `horizon` of 0 gives way to the one with the best skill, if the dimension is searched for too.
    /// True by default.
    pub seeks_horizon: bool,
    /// The horizons to search for the delay. By default 17 around zero, half a lag apart; but none if there is
    /// neither a dimension to choose nor a surrogate test.
    pub horizons: Option<Vec<isize>>,
    /// The Theiler window; by default the automatic one, and at least `(dim - 1) * lag + |horizon|`.
    pub theiler: Option<usize>,
    /// The library sizes; by default 8, up to the whole library. One that is larger stands for the whole.
    pub sizes: Option<Vec<usize>>,
    /// Random libraries of each size; by default 100, or on long series down to 10 that estimate 1,500 rows each.
    pub samples: Option<usize>,
    /// The number of surrogates; 99 by default, and more where the seed could decide. With 0, no test is made.
    pub surrogates: usize,
    /// Their kind; by default seasonal if either series has a season, and otherwise IAAFT.
    pub kind: Option<SurrogateKind>,
    /// The period of a season that the series may have, such as a calendar's year. Clear cycles are found without it.
    pub season: Option<f64>,
    /// The longest delay that the prediction test looks for; by default as in [`network`](crate::network).
    pub max_delay: Option<usize>,
    /// What to take out of the series first. Skill is measured on what is left.
    pub transform: Transform,
    /// Which origins may be library rows; all by default.
    pub mask: Option<Vec<bool>>,
    /// Seeds the libraries and the surrogates.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for CcmOptions {
    fn default() -> Self {
        Self {
            dim: None,
            lag: None,
            terms: None,
            horizon: 0,
            seeks_horizon: true,
            horizons: None,
            theiler: None,
            sizes: None,
            samples: None,
            surrogates: 99,
            kind: None,
            season: None,
            max_delay: None,
            transform: Transform::default(),
            mask: None,
            seed: 0,
            progress: Progress::default(),
        }
    }
}

impl CcmOptions {
    pub(super) fn known_season(&self) -> Option<f64> {
        match self.kind {
            Some(SurrogateKind::Seasonal(period)) => Some(period),
            _ => self.season,
        }
    }
}

/// A series' own lag, or as much of it as its length allows.
pub(super) fn bounded_lag(own_lag: usize, series: Series) -> usize {
    own_lag.min(Times::of_samples(series).count() / SAMPLES_PER_LAG).max(1)
}

/// The embeddings to choose from, simplest first, and their lag.
pub(super) fn candidates(
    task: &Task,
    options: &CcmOptions,
) -> Result<(Vec<Vec<Term>>, Option<usize>), Error> {
    let (variables, series) = (task.problem.variables.len(), task.problem.series());
    if let Some(terms) = &options.terms {
        return Ok((vec![terms.clone()], None));
    }
    let lag = options.lag.map_or_else(|| task.lag(None).map(|own| bounded_lag(own, series)), Ok)?;
    // Each further coordinate takes about twice the samples to fill.
    let fillable = (Times::of_samples(series).count() / 4).max(1).ilog2() as usize;
    // A single coordinate would measure mere dependence.
    let fewest = 2_usize.div_ceil(variables);
    let most = (Grid::around(&series, lag).dims.len().min(fillable) / variables)
        .min(series.longest_group() / 2 / lag.max(1))
        .max(fewest);
    let dims = options.dim.map_or(fewest..=most, |dim| dim..=dim);
    Ok((dims.map(|dim| Term::delays(variables, dim, lag)).collect::<Result<_, _>>()?, Some(lag)))
}

/// Ascending, and with the horizon of the convergence curve among them.
pub(super) fn horizons(data: &Data, lag: usize, options: &CcmOptions) -> Result<Vec<isize>, Error> {
    let room = data.variables[0].longest_group() / 4;
    let around = (-HORIZON_STEPS..=HORIZON_STEPS)
        .map(|step| step * lag.div_ceil(2) as isize)
        .filter(|horizon| horizon.unsigned_abs() <= room);
    let mut horizons = options.horizons.clone().unwrap_or_else(|| around.collect());
    check_size("the number of horizons", &[horizons.len()], MAX_CURVE)?;
    horizons.iter().try_for_each(|&horizon| data.check_horizon(horizon))?;
    horizons.push(options.horizon);
    horizons.sort_unstable();
    horizons.dedup();
    Ok(horizons)
}

pub(super) fn sizes(library: &Library, options: &CcmOptions) -> Result<Vec<usize>, Error> {
    let (needed, rows) = (library.needed(), library.rows().len());
    let given = options.sizes.clone().unwrap_or_else(|| converge::default_sizes(needed, rows));
    check_count("the number of library sizes", given.len(), 1..=MAX_CURVE)?;
    let checked = given.into_iter().map(|size| check_count("a library size", size.min(rows), needed..=rows));
    let mut sizes: Vec<usize> = checked.collect::<Result<_, _>>()?;
    sizes.sort_unstable();
    sizes.dedup();
    Ok(sizes)
}
