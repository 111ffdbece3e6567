//! Follows pairs of neighbouring states through time.

use ntsa_neighbors::{Cancelled, Euclidean, Points, Progress, StaticIndex};
use rayon::prelude::*;

use crate::{Error, Samples, embed::complete_starts, random};

const NEIGHBOURS: usize = 4;
/// The most points on a curve.
const POINTS: usize = 100;
/// By default a curve is twice as long as it takes to make this share of its whole rise.
const RISEN: f64 = 0.75;
const SHORTEST: usize = 10;

/// A query and one of its neighbours.
struct Pair {
    rows: [usize; 2],
    /// The steps for which both stay in their groups.
    room: usize,
}

/// Mean log distances, for each step.
pub(super) struct Curves {
    /// To the nearest neighbour.
    pub rosenstein: Vec<f64>,
    /// To all the neighbours, averaged before the logarithm.
    pub kantz: Vec<f64>,
}

pub(super) struct Pairs<'a> {
    samples: &'a Samples<'a>,
    dim: usize,
    lag: usize,
    /// For each query, nearest first.
    pairs: Vec<Vec<Pair>>,
    /// Distances below this are rounding, and say nothing.
    floor: f64,
}

impl<'a> Pairs<'a> {
    pub fn new(
        samples: &'a Samples,
        dim: usize,
        lag: usize,
        theiler: usize,
        (queries, seed): (usize, u64),
        progress: &Progress,
    ) -> Result<Self, Error> {
        let series = samples.series();
        let rows = complete_starts(series, dim, lag)?;
        if rows.len() < 2 {
            return Err(Error::TooFewVectors { dim, lag, found: rows.len(), needed: 2 });
        }
        let queries = random::draw(&rows, queries, random::stream(seed, 0));
        let points = Points::delays(series.values, dim, lag)?;
        progress.begin("diverging neighbours", queries.len());
        let index = StaticIndex::for_queries(&points, &rows, queries.len())?.observed_by(progress.clone());
        let table = index.nearest_batch(
            Euclidean,
            &points,
            &queries,
            NEIGHBOURS,
            &samples.distinct_outside(theiler),
        )?;
        let room = |row: usize| series.groups.around(row).end.min(series.len()) - 1 - row - (dim - 1) * lag;
        let of_query = |(query, &row): (usize, &usize)| {
            let pair = |other: usize| Pair { rows: [row, other], room: room(row).min(room(other)) };
            table.neighbors(query).map(|other| pair(other.row)).collect()
        };
        let mut pairs: Vec<Vec<Pair>> = queries.iter().enumerate().map(of_query).collect();
        pairs.retain(|pairs| !pairs.is_empty());
        if pairs.is_empty() {
            return Err(Error::NoNeighbours { dim, queries: queries.len(), rows: rows.len(), theiler });
        }
        Ok(Self { samples, dim, lag, pairs, floor: samples.coincidence().max(samples.resolution() / 2.0) })
    }

    /// Evenly spaced steps up to `given`, or up to where a first look at doubling steps sees the rise end.
    pub fn steps(&self, given: Option<usize>, progress: &Progress) -> Result<Vec<usize>, Cancelled> {
        let longest = self.samples.series().longest_group();
        let last = match given {
            Some(steps) => steps.min(longest),
            None => {
                let next = |&step: &usize| Some(step + 1 + step / 3).filter(|&next| next <= longest / 4);
                let probes: Vec<usize> = std::iter::successors(Some(0), next).collect();
                let curve = self.curves(&probes, progress)?.rosenstein;
                let top = curve.iter().copied().fold(curve[0], f64::max);
                let risen = curve.iter().position(|&level| level >= curve[0] + RISEN * (top - curve[0]));
                (2 * probes[risen.unwrap_or(0)])
                    .max(SHORTEST + 2 * (self.dim - 1) * self.lag)
                    .min(longest / 3)
            }
        };
        Ok((0..=last).step_by(last.div_ceil(POINTS).max(1)).collect())
    }

    /// Rosenstein's and Kantz's curves. A pair is left out of a step at which it meets a gap or its group's end.
    pub fn curves(&self, steps: &[usize], progress: &Progress) -> Result<Curves, Cancelled> {
        let at_step = |&step: &usize| {
            let [mut nearest, mut all] = [LogMean::default(); 2];
            for pairs in &self.pairs {
                let (mut sum, mut count) = (0.0, 0.0);
                for (rank, pair) in pairs.iter().enumerate() {
                    let Some(distance) = self.distance(pair, step) else { continue };
                    if rank == 0 {
                        nearest.add(distance);
                    }
                    (sum, count) = (sum + distance, count + 1.0);
                }
                if count > 0.0 {
                    all.add(sum / count);
                }
            }
            progress.check().map(|()| (nearest.value(), all.value()))
        };
        let tasks = steps.par_iter().with_min_len(10_000 / self.pairs.len() + 1);
        let (rosenstein, kantz) = tasks.map(at_step).collect::<Result<_, Cancelled>>()?;
        Ok(Curves { rosenstein, kantz })
    }

    /// In standard deviations.
    fn distance(&self, &Pair { rows: [a, b], room }: &Pair, step: usize) -> Option<f64> {
        let values = self.samples.values();
        let gap = |coordinate: usize| {
            values[a + step + coordinate * self.lag] - values[b + step + coordinate * self.lag]
        };
        let squares: f64 = (step <= room).then(|| (0..self.dim).map(|c| gap(c) * gap(c)).sum())?;
        (!squares.is_nan()).then(|| squares.sqrt().max(self.floor) / self.samples.deviation())
    }
}

/// The mean logarithm, with one logarithm taken for many values.
#[derive(Clone, Copy)]
struct LogMean {
    product: f64,
    sum: f64,
    count: f64,
}

impl Default for LogMean {
    fn default() -> Self {
        Self { product: 1.0, sum: 0.0, count: 0.0 }
    }
}

impl LogMean {
    fn add(&mut self, value: f64) {
        (self.product, self.count) = (self.product * value, self.count + 1.0);
        if !(1e-200..1e200).contains(&self.product) {
            (self.sum, self.product) = (self.sum + self.product.ln(), 1.0);
        }
    }

    fn value(self) -> f64 {
        (self.sum + self.product.ln()) / self.count
    }
}
