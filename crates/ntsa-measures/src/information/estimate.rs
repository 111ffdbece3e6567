//! The estimate for one set of points.

use std::ops::Range;

use ntsa_embedding::{Error, Progress};
use ntsa_neighbors::{Eligibility, Maximum, Points, StaticIndex};
use rayon::prelude::*;

use super::{
    boxes::{Boxes, Counts},
    states::States,
};

/// Distances that differ by less than this many standard deviations are equal. Without it, rounding would
/// decide whether 0.3 - 0.2 ties with 0.2 - 0.1.
const TIE: f64 = 1e-10;
/// Boxes that reach no more steps of a lattice than this have so many points on their surface that leaving
/// those out biases the estimate: by 0.4 nats at one step, and no longer measurably at six.
const COARSE_STEPS: f64 = 4.5;
/// Points to a parallel task, and between checks for cancellation.
const BATCH: usize = 512;

/// How the points in a box are counted. The two differ in the points on its surface.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Estimator {
    /// The points strictly inside, and the centre: the first estimator of Kraskov et al. (2004). A box of
    /// radius 0 is counted as for [`Discrete`](Self::Discrete).
    Continuous,
    /// The points inside or on the surface, without the centre (Mesner and Shalizi 2021). It is used where
    /// the median radius is at most four of the steps between the values of either series, as for counts.
    Discrete,
}

/// Points, each with the distance to its `k`th neighbour. Identical points are worked on once.
pub(super) struct Neighbourhoods<'a> {
    states: &'a States,
    runs: Vec<Range<usize>>,
    radii: Vec<f64>,
}

impl<'a> Neighbourhoods<'a> {
    /// `states` must hold more points than `neighbours`.
    pub fn new(states: &'a States, neighbours: usize, progress: &Progress) -> Result<Self, Error> {
        let runs = states.runs();
        let points = Points::from_columns(&states.values, states.coordinates)?;
        let index = StaticIndex::new(&points).observed_by(progress.clone());
        let rows: Vec<usize> = runs.iter().map(|run| run.start).collect();
        let table = index.nearest_batch(Maximum, &points, &rows, neighbours, &Eligibility::theiler(0))?;
        let radii = (0..rows.len()).map(|query| table.get(query).1[neighbours - 1]).collect();
        Ok(Self { states, runs, radii })
    }

    /// The estimator that suits these points, if their values lie `step` apart.
    pub fn estimator(&self, step: f64) -> Estimator {
        let coarse =
            self.runs.iter().zip(&self.radii).filter(|&(_, &radius)| radius <= COARSE_STEPS * step + TIE);
        let points: usize = coarse.map(|(run, _)| run.len()).sum();
        if 2 * points > self.states.len { Estimator::Discrete } else { Estimator::Continuous }
    }

    /// The mean over the points of `ψ(joint) - ψ(with source) - ψ(with target) + ψ(past)`, in nats.
    pub fn information(&self, estimator: Estimator, progress: &Progress) -> Result<f64, Error> {
        let boxes = Boxes::new(self.states, BATCH);
        let digamma = digamma_less_constant(self.states.len);
        let sum_of_batch = |(runs, radii): (&[Range<usize>], &[f64])| {
            progress.check()?;
            let (mut sum, mut sides) = (0.0, Vec::new());
            for (run, &radius) in runs.iter().zip(radii) {
                let is_closed = estimator == Estimator::Discrete || radius <= 2.0 * TIE;
                let (reach, centre) = if is_closed { (radius + TIE, 1) } else { (radius - TIE, 0) };
                let Counts { past, with_source, with_target, joint } =
                    boxes.count(run.start, reach, &mut sides);
                let psi = |count: usize| digamma[count - centre];
                sum += run.len() as f64 * (psi(joint) - psi(with_source) - psi(with_target) + psi(past));
            }
            Ok(sum)
        };
        let batches = self.runs.par_chunks(BATCH).zip(self.radii.par_chunks(BATCH));
        let sums: Vec<f64> = batches.map(sum_of_batch).collect::<Result<_, Error>>()?;
        Ok(sums.iter().sum::<f64>() / self.states.len as f64)
    }
}

/// `ψ(n) - ψ(1)` for `n` from 1 to `most`, at index `n`. The constant cancels in the estimate.
fn digamma_less_constant(most: usize) -> Vec<f64> {
    let mut table = vec![0.0; most + 1];
    for n in 1..most {
        table[n + 1] = table[n] + 1.0 / n as f64;
    }
    table
}
