//! Follows pairs of neighbouring states through time.

use std::borrow::Cow;

use fearless_simd::dispatch;
use ntsa_neighbors::{Cancelled, Euclidean, Points, Progress, StaticIndex, internal::level};
use rayon::prelude::*;

use super::fit::end_of_rise;
use crate::{Error, Samples, Series, Term, complete_origins, random};

const NEIGHBOURS: usize = 4;
const SHORTEST: usize = 10;
/// Consecutive steps that a pair is followed for at once, since their samples lie side by side.
const RUN: usize = 64;
/// Distances that are multiplied before one logarithm is taken. None is under 1e-10, so the product stays in range.
const FACTORS: usize = 24;

/// A query and one of its neighbours.
struct Pair {
    /// The newest sample of each.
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

/// Delays of one or more columns.
pub(super) struct States<'a> {
    first: &'a Samples<'a>,
    /// Each scaled to the first's standard deviation.
    columns: Vec<Cow<'a, [f64]>>,
    terms: Vec<Term>,
    dim: usize,
    lag: usize,
}

impl<'a> States<'a> {
    pub fn new(first: &'a Samples, others: &[Series], dim: usize, lag: usize) -> Result<Self, Error> {
        let mut columns = vec![Cow::Borrowed(first.values())];
        for &other in others {
            let other = Samples::new(other)?;
            let rescale = |value: &f64| (value - other.mean()) / other.deviation() * first.deviation();
            columns.push(other.values().iter().map(rescale).collect());
        }
        Ok(Self { first, terms: Term::delays(columns.len(), dim, lag)?, columns, dim, lag })
    }

    fn complete_rows(&self) -> Result<Vec<usize>, Error> {
        let series = self.columns.iter().map(|values| Series { values, ..self.first.series() });
        complete_origins(&series.collect::<Vec<_>>(), &self.terms)
    }

    /// Each coordinate's column and lag.
    fn coordinates(&self) -> impl Iterator<Item = (&[f64], usize)> {
        self.terms.iter().map(|term| (&*self.columns[term.variable], term.lag))
    }
}

pub(super) struct Pairs<'a> {
    states: &'a States<'a>,
    /// For each query, nearest first.
    pairs: Vec<Vec<Pair>>,
    /// Distances below this are rounding, and say nothing.
    floor: f64,
}

impl<'a> Pairs<'a> {
    pub fn new(
        states: &'a States,
        theiler: usize,
        (queries, seed): (usize, u64),
        progress: &Progress,
    ) -> Result<Self, Error> {
        let &States { first: samples, dim, lag, .. } = states;
        let series = samples.series();
        let rows = states.complete_rows()?;
        if rows.len() < 2 {
            return Err(Error::TooFewVectors { dim, lag, found: rows.len(), needed: 2 });
        }
        let queries = random::draw(&rows, queries, random::stream(seed, 0));
        let points = Points::lagged(&states.coordinates().collect::<Vec<_>>())?;
        progress.begin("diverging neighbours", queries.len());
        let index = StaticIndex::for_queries(&points, &rows, queries.len())?.observed_by(progress.clone());
        let table = index.nearest_batch(
            Euclidean,
            &points,
            &queries,
            NEIGHBOURS,
            &samples.distinct_outside(theiler),
        )?;
        let room = |row: usize| series.groups.around(row).end.min(series.len()) - 1 - row;
        let of_query = |(query, &row): (usize, &usize)| {
            let pair = |other: usize| Pair { rows: [row, other], room: room(row).min(room(other)) };
            table.neighbors(query).map(|other| pair(other.row)).collect()
        };
        let mut pairs: Vec<Vec<Pair>> = queries.iter().enumerate().map(of_query).collect();
        pairs.retain(|pairs| !pairs.is_empty());
        if pairs.is_empty() {
            return Err(Error::NoNeighbours { dim, queries: queries.len(), rows: rows.len(), theiler });
        }
        Ok(Self { states, pairs, floor: samples.coincidence().max(samples.resolution() / 2.0) })
    }

    /// Twice the steps that most of the rise takes, by a first look at ever longer steps.
    pub fn steps_to_part(&self, progress: &Progress) -> Result<usize, Cancelled> {
        let longest = self.states.first.series().longest_group();
        let next = |&step: &usize| Some(step + 1 + step / 3).filter(|&next| next <= longest / 4);
        let probes: Vec<usize> = std::iter::successors(Some(0), next).collect();
        let risen = end_of_rise(&self.curves(&probes, progress)?.rosenstein).unwrap_or(0);
        let span = (self.states.dim - 1) * self.states.lag;
        Ok((2 * probes[risen]).max(SHORTEST + 2 * span).min(longest / 3))
    }

    /// Rosenstein's and Kantz's curves. A pair is left out of a step at which it meets a gap or its group's end.
    pub fn curves(&self, steps: &[usize], progress: &Progress) -> Result<Curves, Cancelled> {
        let runs: Vec<&[usize]> =
            steps.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(RUN)).collect();
        let follow = |run: &&[usize]| {
            progress.check().map(|()| dispatch!(level(), _ => self.follow(run[0], run.len())))
        };
        let tasks = runs.par_iter().with_min_len(2_000 / self.pairs.len() + 1);
        let levels = tasks.map(follow).collect::<Result<Vec<_>, Cancelled>>()?;
        let (rosenstein, kantz) = levels.into_iter().flatten().unzip();
        Ok(Curves { rosenstein, kantz })
    }

    /// Both curves at `len` steps from `first` on, which are at most a [`RUN`].
    #[inline(always)]
    fn follow(&self, first: usize, len: usize) -> Vec<(f64, f64)> {
        let (mut nearest, mut all) = (LogMeans::new(len), LogMeans::new(len));
        let [mut distances, mut sums, mut counts] = [(); 3].map(|()| vec![0.0; len]);
        for pairs in &self.pairs {
            for (rank, pair) in pairs.iter().enumerate() {
                self.measure(pair, first, &mut distances);
                if rank == 0 {
                    nearest.add(&distances);
                }
                for ((sum, count), &distance) in sums.iter_mut().zip(&mut counts).zip(&distances) {
                    *sum += if distance.is_nan() { 0.0 } else { distance };
                    *count += if distance.is_nan() { 0.0 } else { 1.0 };
                }
            }
            for ((mean, sum), count) in distances.iter_mut().zip(&mut sums).zip(&mut counts) {
                *mean = std::mem::take(sum) / std::mem::take(count);
            }
            all.add(&distances);
        }
        nearest.means().zip(all.means()).collect()
    }

    /// The pair's distances from the step `first` on, in standard deviations; NaN where it has none.
    #[inline(always)]
    fn measure(&self, &Pair { rows: [a, b], room }: &Pair, first: usize, distances: &mut [f64]) {
        let (reached, beyond) = distances.split_at_mut((room + 1).saturating_sub(first).min(distances.len()));
        beyond.fill(f64::NAN);
        if reached.is_empty() {
            return;
        }
        reached.fill(0.0);
        for (values, lag) in self.states.coordinates() {
            let both = values[a + first - lag..].iter().zip(&values[b + first - lag..]);
            reached.iter_mut().zip(both).for_each(|(sum, (x, y))| *sum += (x - y) * (x - y));
        }
        let scale = self.states.first.deviation().recip();
        for square in reached {
            let distance = square.sqrt();
            *square = scale * if distance < self.floor { self.floor } else { distance };
        }
    }
}

/// The mean logarithm at each of several steps, with one logarithm taken for many values.
struct LogMeans {
    products: Vec<f64>,
    sums: Vec<f64>,
    counts: Vec<f64>,
    added: usize,
}

impl LogMeans {
    fn new(len: usize) -> Self {
        Self { products: vec![1.0; len], sums: vec![0.0; len], counts: vec![0.0; len], added: 0 }
    }

    /// Skips NaN.
    #[inline(always)]
    fn add(&mut self, values: &[f64]) {
        for ((product, count), &value) in self.products.iter_mut().zip(&mut self.counts).zip(values) {
            *product *= if value.is_nan() { 1.0 } else { value };
            *count += if value.is_nan() { 0.0 } else { 1.0 };
        }
        self.added += 1;
        if self.added.is_multiple_of(FACTORS) {
            for (sum, product) in self.sums.iter_mut().zip(&mut self.products) {
                *sum += std::mem::replace(product, 1.0).ln();
            }
        }
    }

    fn means(&self) -> impl Iterator<Item = f64> {
        (0..self.sums.len()).map(|at| (self.sums[at] + self.products[at].ln()) / self.counts[at])
    }
}
