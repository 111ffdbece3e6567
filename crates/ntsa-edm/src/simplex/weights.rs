use fearless_simd::dispatch;
use ntsa_neighbors::{NeighborTable, internal::level};
use rayon::prelude::*;

use super::ties::Ties;
use crate::{Error, Library, Queries, decay::decay_all};

const QUERIES_PER_TASK: usize = 4096;

/// Each query's neighbours and their weights: computed once, and used for any number of targets.
pub(crate) struct Weights {
    k: usize,
    rows: Vec<u32>,
    /// `k` for each query, summing to 1; NaN for a query that is left out.
    weights: Vec<f64>,
    /// For the queries whose neighbours are all exact matches, and which may have more.
    ties: Ties,
}

impl Weights {
    pub fn new(library: &Library, queries: &Queries) -> Result<Self, Error> {
        let table = library.nearest(queries, library.needed())?;
        Ok(Self::from_table(&table, library, queries))
    }

    fn from_table(table: &NeighborTable, library: &Library, queries: &Queries) -> Self {
        Self::from_neighbours(library, queries, |query, rows, distances| {
            let found = table.get(query);
            let is_full = found.0.len() == rows.len();
            if is_full {
                for rank in 0..rows.len() {
                    (rows[rank], distances[rank]) = (found.0[rank], found.1[rank]);
                }
            }
            is_full
        })
    }

    /// `fill` writes a query's nearest rows and their distances, or returns `false` if it has too few.
    pub fn from_neighbours(
        library: &Library,
        queries: &Queries,
        fill: impl Fn(usize, &mut [u32], &mut [f64]) -> bool + Sync,
    ) -> Self {
        let (k, len) = (library.needed(), queries.rows.len());
        let (mut rows, mut weights) = (vec![0; len * k], vec![0.0; len * k]);
        let tasks =
            rows.par_chunks_mut(QUERIES_PER_TASK * k).zip(weights.par_chunks_mut(QUERIES_PER_TASK * k));
        let weigh_task = |(task, (rows, weights)): (usize, (&mut [u32], &mut [f64]))| {
            let mut tied = Vec::new();
            let lists = rows.chunks_exact_mut(k).zip(weights.chunks_exact_mut(k));
            for ((rows, distances), query) in lists.zip(task * QUERIES_PER_TASK..) {
                if !fill(query, rows, distances) {
                    distances.fill(f64::NAN);
                } else if distances[k - 1] == 0.0 {
                    tied.push((query, rows[0]));
                }
            }
            distances_to_weights(weights, k);
            tied
        };
        let tied: Vec<Vec<(usize, u32)>> = tasks.enumerate().map(weigh_task).collect();
        Self { k, rows, weights, ties: Ties::new(library, queries, &tied.concat()) }
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.rows.len() / self.k
    }

    /// Whether a query had enough eligible rows.
    #[inline(always)]
    pub fn serves(&self, query: usize) -> bool {
        !self.weights[query * self.k].is_nan()
    }

    /// The forecasts of `WIDTH` targets at once.
    pub fn project<const WIDTH: usize>(&self, targets: &[[f64; WIDTH]], predicted: &mut [[f64; WIDTH]]) {
        predicted.par_chunks_mut(QUERIES_PER_TASK).enumerate().for_each(|(task, predicted)| {
            dispatch!(level(), _ => {
                for ((rows, weights), out) in self.lists(task).zip(predicted) {
                    *out = if weights[0].is_nan() { [f64::NAN; WIDTH] } else { blend(rows, weights, targets) };
                }
            });
        });
        self.ties.means(|row| targets[row], |query, mean| predicted[query] = mean);
    }

    /// Replaces each forecast of `target` by the weighted variance about it.
    pub fn spread(&self, target: &[f64], values: &mut [f64]) {
        values.par_chunks_mut(QUERIES_PER_TASK).enumerate().for_each(|(task, values)| {
            for ((rows, weights), value) in self.lists(task).zip(values).filter(|(_, value)| !value.is_nan())
            {
                let squares =
                    rows.iter().zip(weights).map(|(&row, w)| w * (target[row as usize] - *value).powi(2));
                *value = squares.sum();
            }
        });
        self.ties.variances(target, values);
    }

    #[inline(always)]
    fn lists(&self, task: usize) -> impl Iterator<Item = (&[u32], &[f64])> {
        let first = task * QUERIES_PER_TASK * self.k;
        self.rows[first..].chunks_exact(self.k).zip(self.weights[first..].chunks_exact(self.k))
    }
}

/// Turns lists of `k` ascending distances into weights that sum to 1. A list of NaN stays so.
pub(crate) fn distances_to_weights(values: &mut [f64], k: usize) {
    for list in values.chunks_exact_mut(k) {
        // With an exact match, this leaves zeros at zero and sends the rest beyond any weight.
        let scale = list[0].recip().min(f64::MAX);
        list.iter_mut().for_each(|distance| *distance *= scale);
    }
    decay_all(values);
    for list in values.chunks_exact_mut(k) {
        let scale = list.iter().sum::<f64>().recip();
        list.iter_mut().for_each(|weight| *weight *= scale);
    }
}

/// The weighted mean, taken about the nearest target so that equal targets give exactly that value.
#[inline(always)]
pub(crate) fn blend<const WIDTH: usize>(
    rows: &[u32],
    weights: &[f64],
    targets: &[[f64; WIDTH]],
) -> [f64; WIDTH] {
    let (nearest, mut sum) = (targets[rows[0] as usize], [0.0; WIDTH]);
    for (&row, &weight) in rows[1..].iter().zip(&weights[1..]) {
        let target = &targets[row as usize];
        for lane in 0..WIDTH {
            sum[lane] += weight * (target[lane] - nearest[lane]);
        }
    }
    for lane in 0..WIDTH {
        sum[lane] += nearest[lane];
    }
    sum
}
