//! The settings of a cross map, and what stands in for those that are left out.

use ntsa_embedding::{Term, internal::check_count};
use ntsa_neighbors::Progress;

use super::{converge, task::Task};
use crate::{Data, Error, Grid, Library, MAX_CURVE, SurrogateKind, Transform, error::check_size};

/// Horizons on either side of zero that are searched by default.
const HORIZON_STEPS: isize = 8;

/// Settings of [`cross_map`](crate::cross_map) and [`ccm`](crate::ccm).
#[derive(Debug, Clone)]
pub struct CcmOptions {
    /// Coordinates of each embedded variable; by default the number, up to 10, with the best skill.
    pub dim: Option<usize>,
    /// The lag between them; by default the embedded series' own.
    pub lag: Option<usize>,
    /// Any list of (variable, lag), in place of `dim` and `lag`. In `ccm` it is for the first direction.
    pub terms: Option<Vec<Term>>,
    /// How far after the state the estimated sample lies; 0 by default.
    pub horizon: isize,
    /// The horizons to search for the delay. By default 17 around zero, half a lag apart; but none if there is
    /// neither a dimension to choose nor a surrogate test.
    pub horizons: Option<Vec<isize>>,
    /// The Theiler window; by default the automatic one, and at least `(dim - 1) * lag + |horizon|`.
    pub theiler: Option<usize>,
    /// The library sizes; by default 8, up to the whole library. One that is larger stands for the whole.
    pub sizes: Option<Vec<usize>>,
    /// Random libraries of each size; by default 100, or down to 10 on long series.
    pub samples: Option<usize>,
    /// The number of surrogates; 99 by default, and 0 for no test.
    pub surrogates: usize,
    /// Their kind; by default seasonal if [`find_period`](crate::find_period) finds a cycle, and otherwise IAAFT.
    pub kind: Option<SurrogateKind>,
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
            horizons: None,
            theiler: None,
            sizes: None,
            samples: None,
            surrogates: 99,
            kind: None,
            transform: Transform::default(),
            mask: None,
            seed: 0,
            progress: Progress::default(),
        }
    }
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
    let lag = task.lag(options.lag)?;
    // A single coordinate would measure mere dependence.
    let fewest = 2_usize.div_ceil(variables);
    let most = (Grid::around(&series, lag).dims.len() / variables)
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
