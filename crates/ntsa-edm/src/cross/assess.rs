//! Searches dimensions and horizons for the best cross map, and asks whether chance could have given it.
//!
//! Surrogates stand in for the estimated series, so the embedded one's neighbours serve them all. Each goes
//! through the same search as the data, which keeps the p-value honest about it.

use ntsa_embedding::{Groups, Series, Term};
use rayon::prelude::*;

use super::{
    CcmOptions,
    lookup::{LANES, pack},
    task::Task,
};
use crate::{Error, SurrogateKind, data::thinned, find_period, surrogates::Surrogates};

/// The search looks at the first so many complete states, and at as many lags if that is more.
const ROWS: usize = 6000;
const LAGS: usize = 600;
pub(super) const QUERIES: usize = 1500;
/// A simpler embedding wins if what it leaves unexplained is within this factor of the best.
const NEARLY: f64 = 1.05;

pub(super) struct Assessment {
    /// The position of the chosen embedding among the candidates.
    pub chosen: usize,
    /// Its ρ at each horizon.
    pub rho: Vec<f64>,
    /// The horizon, among those that can show a cause, at which it does best.
    pub horizon: isize,
    pub test: Option<(f64, SurrogateKind)>,
    /// The sample at which the search stopped looking.
    pub end: usize,
}

pub(super) fn assess(
    task: &Task,
    candidates: &[Vec<Term>],
    horizons: &[isize],
    lag: usize,
    options: &CcmOptions,
) -> Result<Assessment, Error> {
    let whole = task.problem.series();
    let first = task.embed(&candidates[0], 0)?.with_goals(&task.goals(0), usize::MAX, usize::MAX);
    let end = first.get(ROWS.max(LAGS.saturating_mul(lag))).copied().unwrap_or(whole.len());
    let starts = &whole.groups.boundaries()[..whole.groups.index_of(end - 1)];
    let series = Series {
        values: &task.problem.targets[0].values()[..end],
        groups: Groups::starting_at(starts)?,
        ..whole
    };
    let back = horizons.iter().map(|&horizon| horizon.min(0).unsigned_abs()).max().unwrap_or(0);
    let kind = match (options.surrogates, options.kind) {
        (0, _) => None,
        (_, None) => Some(find_period(series)?.map_or(SurrogateKind::Iaaft, SurrogateKind::Seasonal)),
        (_, given) => given,
    };
    let packs = packs(series, kind, back, options)?;
    let is_tested = |horizon: isize| horizon <= 0 || horizon == options.horizon;

    // For each embedding and horizon, ρ of the data and then of each surrogate.
    options.progress.begin("dimensions and horizons", candidates.len());
    let measure = |terms: &Vec<Term>| {
        let embedded = task.embed(terms, options.horizon)?;
        let rows = &embedded.origins[..embedded.origins.partition_point(|&origin| origin < end)];
        let queries = thinned(rows.to_vec(), QUERIES);
        let (manifold, mut scratch) = (task.manifold(&embedded, rows, &queries), Vec::new());
        let at_horizon = |&horizon: &isize| {
            let is_present = |row: usize| {
                let target = row.wrapping_add_signed(horizon);
                target < end && series.groups.around(row).contains(&target) && !series.values[target].is_nan()
            };
            let lookup = manifold.lookup(is_present)?;
            let packs = packs.iter().take(if is_tested(horizon) { usize::MAX } else { 1 });
            let shifted = packs.map(|pack| pack.get(back.wrapping_add_signed(horizon)..).unwrap_or_default());
            Ok(shifted.flat_map(|pack| lookup.skill(pack, &mut scratch)).collect())
        };
        let skills: Vec<Vec<f64>> = horizons.iter().map(at_horizon).collect::<Result<_, Error>>()?;
        options.progress.advance(1)?;
        Ok(skills)
    };
    let skills: Vec<Vec<Vec<f64>>> =
        candidates.par_iter().with_max_len(1).map(measure).collect::<Result<_, Error>>()?;

    let peak = |embedding: &Vec<Vec<f64>>, series: usize| {
        let tested = horizons.iter().zip(embedding).filter(|&(&horizon, _)| is_tested(horizon));
        tested.fold((f64::NEG_INFINITY, options.horizon), |best, (&horizon, rho)| {
            if rho[series] >= best.0 { (rho[series], horizon) } else { best }
        })
    };
    let highest = |series: usize| {
        skills.iter().map(|embedding| peak(embedding, series).0).fold(f64::NEG_INFINITY, f64::max)
    };
    let best = highest(0);
    let chosen = skills.iter().position(|embedding| {
        1.0 - peak(embedding, 0).0 <= NEARLY * (1.0 - best) && 2.0 * peak(embedding, 0).0 >= best
    });
    let chosen = chosen.unwrap_or(0);
    let p_value = || {
        (0..=options.surrogates).filter(|&series| highest(series) >= best).count() as f64
            / (options.surrogates + 1) as f64
    };
    Ok(Assessment {
        chosen,
        rho: skills[chosen].iter().map(|rho| rho[0]).collect(),
        horizon: peak(&skills[chosen], 0).1,
        test: kind.map(|kind| (p_value(), kind)),
        end,
    })
}

/// The series and its surrogates, packed.
fn packs(
    series: Series,
    kind: Option<SurrogateKind>,
    before: usize,
    options: &CcmOptions,
) -> Result<Vec<Vec<[f64; LANES]>>, Error> {
    crate::error::check_size(
        "samples × surrogates",
        &[series.len() + before, options.surrogates],
        ntsa_embedding::MAX_MATRIX_VALUES,
    )?;
    let source = kind.map(|kind| Surrogates::new(series, kind)).transpose()?;
    options.progress.begin("surrogates", options.surrogates + 1);
    let draw = |index: usize| {
        options.progress.advance(1)?;
        match source.as_ref().zip(index.checked_sub(1)) {
            Some((source, index)) => source.draw(options.seed, index, &options.progress),
            None => Ok(series.values.to_vec()),
        }
    };
    let indices = Vec::from_iter(0..=options.surrogates);
    let of_chunk = |indices: &[usize]| {
        Ok(pack(&indices.par_iter().map(|&index| draw(index)).collect::<Result<Vec<_>, Error>>()?, before))
    };
    indices.par_chunks(LANES).map(of_chunk).collect()
}
