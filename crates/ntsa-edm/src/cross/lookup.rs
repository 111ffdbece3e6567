//! One search of an embedding's neighbours, which then estimates any number of targets.

use std::sync::OnceLock;

use fearless_simd::dispatch;
use ntsa_neighbors::{NeighborTable, internal::level};

use crate::{Error, Library, Queries, cache::cached, score::correlation_from, simplex::Weights};

/// Targets that are estimated side by side.
pub(super) const LANES: usize = 16;
/// Neighbours beyond twice those needed that are kept for targets with gaps.
const SPARE: usize = 6;

/// Targets by row, [`LANES`] at a time, after `before` rows of padding. Spare lanes are zero.
pub(super) fn pack(targets: &[impl AsRef<[f64]>], before: usize) -> Vec<[f64; LANES]> {
    let mut packed = vec![[0.0; LANES]; before + targets[0].as_ref().len()];
    for (lane, target) in targets.iter().enumerate() {
        packed[before..].iter_mut().zip(target.as_ref()).for_each(|(row, &value)| row[lane] = value);
    }
    packed
}

/// Queries with their weights.
pub(super) struct Lookup {
    rows: Vec<usize>,
    weights: Weights,
}

impl Lookup {
    pub fn new(library: &Library, queries: &Queries) -> Result<Self, Error> {
        Ok(Self { rows: queries.rows.to_vec(), weights: Weights::new(library, queries)? })
    }

    /// The rows that are estimated.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// Whether any query has enough eligible rows.
    pub fn is_usable(&self) -> bool {
        (0..self.rows.len()).any(|query| self.weights.serves(query))
    }

    /// ρ between each target and its estimates; NaN for one that is missing at a row that counts. The
    /// estimates are left in `scratch`.
    pub fn skill<const WIDTH: usize>(
        &self,
        targets: &[[f64; WIDTH]],
        scratch: &mut Vec<[f64; WIDTH]>,
    ) -> [f64; WIDTH] {
        scratch.resize(self.rows.len(), [0.0; WIDTH]);
        self.weights.project(targets, scratch);
        let served = || (0..self.rows.len()).filter(|&query| self.weights.serves(query));
        let Some(first) = served().next() else { return [f64::NAN; WIDTH] };
        // Sums about the first pair are as good as centred ones, and take one pass.
        let origin = (scratch[first], targets[self.rows[first]]);
        let (mut sums, mut count) = ([[0.0; WIDTH]; 5], 0.0);
        dispatch!(level(), _ => for query in served() {
            let (estimates, values) = (&scratch[query], &targets[self.rows[query]]);
            for lane in 0..WIDTH {
                let (x, y) = (estimates[lane] - origin.0[lane], values[lane] - origin.1[lane]);
                for (sum, term) in sums.iter_mut().zip([x, y, x * y, x * x, y * y]) {
                    sum[lane] += term;
                }
            }
            count += 1.0;
        });
        std::array::from_fn(|lane| {
            let [x, y, xy, xx, yy] = sums.map(|sum| sum[lane]);
            if xy.is_nan() {
                xy
            } else {
                correlation_from(
                    xy - x * y / count,
                    (xx - x * x / count).max(0.0),
                    (yy - y * y / count).max(0.0),
                )
            }
        })
    }
}

/// A library and its queries, for targets that are missing at different rows.
pub(super) struct Manifold<'a> {
    pub library: Library<'a>,
    pub queries: Queries<'a>,
    /// More neighbours than are needed, so that a target with gaps seldom needs a search of its own.
    wide: OnceLock<NeighborTable>,
}

impl<'a> Manifold<'a> {
    pub fn new(library: Library<'a>, queries: Queries<'a>) -> Self {
        Self { library, queries, wide: OnceLock::new() }
    }

    /// The lookup for targets that exist at just the rows that `is_present` accepts.
    pub fn lookup(&self, is_present: impl Fn(usize) -> bool + Sync) -> Result<Lookup, Error> {
        let k = self.library.needed();
        let wide = cached(&self.wide, || self.library.nearest(&self.queries, 2 * k + SPARE))?;
        let usable = |query: usize| wide.neighbors(query).filter(|other| is_present(other.row));
        let kept: Vec<usize> =
            (0..self.queries.rows.len()).filter(|&query| is_present(self.queries.rows[query])).collect();
        let rows: Vec<usize> = kept.iter().map(|&query| self.queries.rows[query]).collect();
        let library = Library::new(
            self.library.states(),
            self.library.rows().iter().copied().filter(|&row| is_present(row)),
        );

        let short: Vec<usize> = (0..kept.len()).filter(|&at| usable(kept[at]).nth(k - 1).is_none()).collect();
        let short_rows: Vec<usize> = short.iter().map(|&at| rows[at]).collect();
        let again = (!short.is_empty())
            .then(|| library.nearest(&Queries { rows: &short_rows, ..self.queries.clone() }, k))
            .transpose()?;
        let fill = |at: usize, rows: &mut [u32], distances: &mut [f64]| {
            let (table, query) =
                again.as_ref().zip(short.binary_search(&at).ok()).unwrap_or((wide, kept[at]));
            let found = table.neighbors(query).filter(|other| is_present(other.row));
            let places = rows.iter_mut().zip(distances).zip(found);
            places
                .map(|((row, distance), other)| (*row, *distance) = (other.row as u32, other.distance))
                .count()
                == k
        };
        let weights =
            Weights::from_neighbours(&library, &Queries { rows: &rows, ..self.queries.clone() }, fill);
        Ok(Lookup { rows, weights })
    }
}
