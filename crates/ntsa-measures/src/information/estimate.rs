//! The estimate for one set of points.

use ntsa_embedding::{Error, Progress};
use ntsa_neighbors::{Eligibility, Maximum, Points, StaticIndex};
use rayon::prelude::*;

use super::{
    boxes::{Boxes, Counts, Scratch},
    states::States,
};

/// Points to a parallel task, and between checks for cancellation.
const BATCH: usize = 512;

#[derive(Default)]
pub(super) struct Estimate {
    /// In nats.
    pub value: f64,
    /// The points whose box had ties on its surface.
    pub tied_points: usize,
}

/// The mean over the points of `ψ(joint) - ψ(with source) - ψ(with target) + ψ(past)`.
///
/// `states` must hold more points than `neighbours`. Identical points are worked on once.
pub(super) fn estimate(states: &States, neighbours: usize, progress: &Progress) -> Result<Estimate, Error> {
    let runs = states.runs();
    let radii = radii(states, &Vec::from_iter(runs.iter().map(|run| run.start)), neighbours, progress)?;
    let boxes = Boxes::new(states);
    let digamma = digamma_less_constant(states.len);
    let batches = runs.par_chunks(BATCH).zip(radii.par_chunks(BATCH)).map(|(runs, radii)| {
        progress.check()?;
        let (mut part, mut scratch) = (Estimate::default(), Scratch::default());
        for (run, &radius) in runs.iter().zip(radii) {
            let Counts { past, with_source, with_target, joint, is_closed } =
                boxes.count(run.start, radius, &mut scratch);
            // In an open box the centre stands in for the neighbour on the surface. A closed one has that already.
            let psi = |count: usize| digamma[count - usize::from(is_closed)];
            part.value += run.len() as f64 * (psi(joint) - psi(with_source) - psi(with_target) + psi(past));
            part.tied_points += if is_closed { run.len() } else { 0 };
        }
        Ok(part)
    });
    let parts: Vec<Estimate> = batches.collect::<Result<_, Error>>()?;
    Ok(Estimate {
        value: parts.iter().map(|part| part.value).sum::<f64>() / states.len as f64,
        tied_points: parts.iter().map(|part| part.tied_points).sum(),
    })
}

/// The distance from each of `rows` to the furthest of its neighbours.
fn radii(states: &States, rows: &[usize], neighbours: usize, progress: &Progress) -> Result<Vec<f64>, Error> {
    let points = Points::from_columns(&states.values, states.coordinates)?;
    let index = StaticIndex::new(&points).observed_by(progress.clone());
    let table = index.nearest_batch(Maximum, &points, rows, neighbours, &Eligibility::theiler(0))?;
    Ok((0..rows.len()).map(|query| table.get(query).1[neighbours - 1]).collect())
}

/// `ψ(n) - ψ(1)` for `n` from 1 to `most`, at index `n`. The constant cancels in the estimate.
fn digamma_less_constant(most: usize) -> Vec<f64> {
    let mut table = vec![0.0; most + 1];
    for n in 1..most {
        table[n + 1] = table[n] + 1.0 / n as f64;
    }
    table
}
