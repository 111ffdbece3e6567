//! Skill against the size of the library.

use ntsa_embedding::internal::{SIDE_BY_SIDE, stream};
use ntsa_neighbors::Progress;
use rayon::prelude::*;

use super::lookup::{Lookup, Manifold};
use crate::{Error, Library, Outcome, Queries};

const DEFAULT_SIZES: usize = 8;
/// Skill has grown if at most this share of the small libraries reach that of the large one.
const CHANCE: f64 = 0.1;
/// With fewer small libraries than this, the large one alone exceeds that share.
const FEWEST_DRAWS: usize = 9;

/// From a library that can only just serve up to all `rows`, in equal ratios.
pub(super) fn default_sizes(needed: usize, rows: usize) -> Vec<usize> {
    let smallest = (3 * needed).max(rows / 200).min(rows / 2).max(needed) as f64;
    let size = |nth: usize| smallest * (rows as f64 / smallest).powf(nth as f64 / (DEFAULT_SIZES - 1) as f64);
    (0..DEFAULT_SIZES).map(|nth| size(nth).round() as usize).collect()
}

/// For each size, ρ of each of `draws` random libraries; of just one, if that is the whole library.
/// The whole library estimates all the manifold's queries, and the others those among `estimated`.
pub(super) fn skills(
    manifold: &Manifold,
    estimated: &[usize],
    goals: &[f64],
    sizes: &[usize],
    draws: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Vec<f64>>, Error> {
    let all = manifold.library.rows();
    let fewer = Queries { rows: estimated, ..manifold.queries.clone() };
    let draws_of = |size: usize| if size == all.len() { 1 } else { draws };
    progress.begin("cross maps", sizes.iter().map(|&size| draws_of(size)).sum());
    let one = |scratch: &mut Vec<[f64; 1]>, size: usize, draw: usize| {
        let chosen =
            rand::seq::index::sample(&mut stream(seed, (size as u64) << 32 | draw as u64), all.len(), size);
        let library = Library::new(manifold.library.states(), chosen.into_iter().map(|at| all[at]));
        let queries = if size == all.len() { &manifold.queries } else { &fewer };
        let [rho] = Lookup::new(&library, queries)?.skill(goals.as_chunks().0, scratch);
        progress.advance(1)?;
        Ok(rho)
    };
    let together = if all.len() > SIDE_BY_SIDE { usize::MAX } else { 1 };
    let of_size = |&size: &usize| {
        (0..draws_of(size))
            .into_par_iter()
            .with_min_len(together)
            .map_init(Vec::new, |scratch, draw| one(scratch, size, draw))
            .collect()
    };
    sizes.iter().map(of_size).collect()
}

/// Whether a skill of `large` stands out from those of small libraries.
pub(super) fn test(small: &[f64], large: f64) -> Outcome {
    let scored = small.iter().filter(|rho| !rho.is_nan()).count();
    if large.is_nan() {
        return Outcome::not_run("the largest library has no skill that could be measured");
    }
    if scored < FEWEST_DRAWS {
        return Outcome::not_run(format!(
            "it needs the skill of {FEWEST_DRAWS} small libraries, and has that of {scored} out of {} drawn",
            small.len()
        ));
    }
    let as_high = small.iter().filter(|&&rho| rho >= large).count();
    Outcome::passed_if(large > 0.0 && (as_high + 1) as f64 <= CHANCE * (scored + 1) as f64)
}
