//! Cross mapping: estimating one series from the reconstructed states of another.

mod assess;
mod chance;
mod converge;
mod influence;
mod lookup;
mod matrix;
mod options;
mod shifts;
mod task;
mod timing;

use assess::{Assessment, assess};
pub use influence::{CrossMapTests, Influence};
pub use matrix::{Channel, Dims, Xmap, XmapOptions, xmap};
use ntsa_embedding::{Samples, internal::check_count};
pub use options::CcmOptions;
use options::{candidates, horizons, sizes};
use task::Task;
pub use timing::HorizonScan;

use crate::{Data, Error, MAX_SURROGATES, Outcome, SurrogateKind, calendar::Times, scan::summarise};

/// The most random libraries of each size.
pub const MAX_DRAWS: usize = 100_000;
/// By default, the draws of one size make about this many estimates.
const ESTIMATES_PER_SIZE: usize = 500_000;
/// Small libraries in the test for convergence.
const TEST_DRAWS: usize = 19;

/// One direction of convergent cross mapping.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CrossMap {
    /// Whether the *estimated* series appears to drive the *embedded* one.
    pub influence: Influence,
    /// The tests that `influence` follows from.
    pub tests: CrossMapTests,
    /// The library sizes.
    pub sizes: Vec<usize>,
    /// The mean ρ over the draws of each size.
    pub rho: Vec<f64>,
    /// Its standard deviation over them.
    pub spread: Vec<f64>,
    /// Whether skill grows with the library; none if that test was not run.
    pub converges: Option<bool>,
    /// The share of surrogates, and the data, that reach the data's best skill at a horizon up to zero.
    /// Unless another kind than seasonal was asked for, it is at least the same share of copies shifted in time.
    pub p_value: Option<f64>,
    /// Whether the data beat them all, so that the p-value is only an upper bound.
    pub p_at_floor: bool,
    /// The kind of those surrogates.
    pub surrogates: Option<SurrogateKind>,
    /// Skill against the horizon, if that was searched.
    pub scan: Option<HorizonScan>,
    /// Coordinates of each variable, or in all if terms were given.
    pub dim: usize,
    /// The lag; none if terms were given.
    pub lag: Option<usize>,
    /// The horizon of `rho`.
    pub horizon: isize,
    /// The Theiler window.
    pub theiler: usize,
    /// The complete rows, all of which are estimated.
    pub rows: usize,
}

/// Convergent cross mapping in both directions (Sugihara et al. 2012): first with the variables embedded and
/// the target estimated, and then with the target embedded and the first variable estimated.
///
/// A driver leaves its mark on what it drives. So if A's states estimate B, better as the library grows, then
/// **B drives A**. A common driver, or forcing so strong that the two move as one, can look the same.
///
/// ```
/// use ntsa_edm::{Data, Influence, ccm};
///
/// // x drives y.
/// let orbit = ntsa_systems::System::CoupledLogistic.simulate(600, &Default::default())?;
/// let [x, y] = [0, 1].map(|at| orbit.variable(at).unwrap());
/// let [x_embedded, y_embedded] = ccm(Data::from(x).with_targets([y]), &Default::default())?;
/// assert!(y_embedded.influence == Influence::Drives && x_embedded.influence != Influence::Drives);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn ccm(data: Data, options: &CcmOptions) -> Result<[CrossMap; 2], Error> {
    let forward = cross_map(data.clone(), options)?;
    let reversed = Data { variables: data.targets, targets: vec![data.variables[0]] };
    Ok([forward, cross_map(reversed, &CcmOptions { terms: None, ..options.clone() })?])
}

/// One direction of [`ccm`]: embeds the variables, and estimates the one target.
pub fn cross_map(data: Data, options: &CcmOptions) -> Result<CrossMap, Error> {
    let CcmOptions { horizon, seed, ref progress, .. } = *options;
    check_count("the number of estimated series", data.targets.len(), 1..=1)?;
    check_count("the number of surrogates", options.surrogates, 0..=MAX_SURROGATES)?;
    let task = Task::new(&data, &options.transform, options.mask.as_deref(), options.theiler, progress)?;
    Samples::new(data.targets[0])?;
    data.check_horizon(horizon)?;
    let (candidates, lag) = candidates(&task, options)?;
    let is_searched = candidates.len() > 1 || options.surrogates > 0 || options.horizons.is_some();
    // Terms that were given have no one lag, so their horizons lie a sample apart.
    let time_scale = lag.unwrap_or(1);
    let horizons = horizons(&data, time_scale, options)?;
    let assessment =
        is_searched.then(|| assess(&task, &candidates, &horizons, time_scale, options)).transpose()?;
    let terms = &candidates[assessment.as_ref().map_or(0, |found| found.chosen)];

    let (embedded, goals) = (task.embed(terms, horizon)?, task.goals(horizon));
    let rows = embedded.with_goals(&goals, usize::MAX, usize::MAX);
    let manifold = task.manifold(&embedded, &rows, &rows);
    manifold.library.check_size()?;
    let sizes = sizes(&manifold.library, options)?;
    let draws = options.samples.unwrap_or((ESTIMATES_PER_SIZE / rows.len()).clamp(10, 100));
    let skills = converge::skills(
        &manifold,
        &goals,
        &sizes,
        check_count("samples", draws, 1..=MAX_DRAWS)?,
        seed,
        progress,
    )?;
    let summary = |skills: &Vec<f64>| {
        summarise(skills).map_or((f64::NAN, f64::NAN), |(mean, spread, _)| (mean, spread.unwrap_or(0.0)))
    };
    let (rho, spread): (Vec<f64>, Vec<f64>) = skills.iter().map(summary).unzip();
    if rho.iter().all(|rho| rho.is_nan()) {
        return Err(manifold.library.starved(&manifold.queries));
    }

    let convergence = match (&assessment, sizes.as_slice()) {
        (Some(found), _) => convergence_at_best(&task, &embedded, found, seed)?,
        (None, [size]) => Outcome::not_run(format!("it needs two library sizes, and has only {size}")),
        (None, _) => converge::test(&skills[0], rho[rho.len() - 1]),
    };
    let ranks = assessment.as_ref().map_or(&[][..], |found| &found.ranks);
    let scan = assessment.as_ref().and_then(|found| HorizonScan::new(horizons, found.rho.clone(), terms));
    let timing = match &scan {
        Some(scan) => scan.test(terms, Times::of_rows(task.problem.series(), &rows).count()),
        None if is_searched => Outcome::not_run("no horizon has a skill that could be measured"),
        None => Outcome::not_run("no horizons were searched"),
    };
    let tests = CrossMapTests { convergence, surrogates: chance::test(ranks), timing };
    Ok(CrossMap {
        influence: tests.influence(),
        converges: tests.convergence.passed(),
        tests,
        p_value: chance::p_value(ranks),
        p_at_floor: chance::is_at_floor(ranks),
        surrogates: assessment.as_ref().and_then(|found| found.kind),
        dim: if lag.is_some() { terms.len() / data.variables.len() } else { terms.len() },
        theiler: embedded.theiler,
        rows: rows.len(),
        sizes,
        rho,
        spread,
        scan,
        lag,
        horizon,
    })
}

/// Whether skill grows with the library at the horizon where the search found it highest.
fn convergence_at_best(
    task: &Task,
    embedded: &task::Embedded,
    found: &Assessment,
    seed: u64,
) -> Result<Outcome, Error> {
    let goals = task.goals(found.horizon);
    let [rows, queries] =
        [usize::MAX, assess::QUERIES].map(|limit| embedded.with_goals(&goals, found.end, limit));
    let manifold = task.manifold(embedded, &rows, &queries);
    let (needed, all) = (manifold.library.needed(), manifold.library.rows().len());
    if all < 2 * needed {
        let reason = format!("it needs a library of {} rows, and has {all}", 2 * needed);
        return Ok(Outcome::not_run(reason));
    }
    let sizes = [converge::default_sizes(needed, all)[0], all];
    let skills = converge::skills(&manifold, &goals, &sizes, TEST_DRAWS, seed, &task.progress)?;
    Ok(converge::test(&skills[0], skills[1][0]))
}
