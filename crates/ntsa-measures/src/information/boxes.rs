//! How many points lie in a box about a point, in the joint space and in its projections.
//!
//! The simple algorithm measures the distance to every point in each space. This one departs from it:
//!
//! - In one coordinate, the points within a radius are an interval of ranks, which bisection finds. Whether
//!   a point is inside is then one comparison of small whole numbers, and many fit in a vector.
//! - Points are stored in the order of the first coordinate, so only its interval is looked at. Every space
//!   that needs a scan has that coordinate, so one scan serves them all.

use std::ops::Range;

use fearless_simd::{dispatch, mask32x8, prelude::*, u32x8};
use ntsa_neighbors::internal::level;
use rayon::prelude::*;

use super::states::{Measure, States};

const LANES: usize = 8;

/// The points in a box, the one at its centre included.
pub(super) struct Counts {
    /// In the space of the target's past. Mutual information has none, so all points count.
    pub past: usize,
    /// In the space of that past and the source.
    pub with_source: usize,
    /// In the space of that past and the target.
    pub with_target: usize,
    /// In the whole space.
    pub joint: usize,
}

/// One coordinate of all points.
struct Ranked {
    ascending: Vec<f64>,
    /// Each point's place in `ascending`, with padding so that a vector can be loaded from any point on.
    ranks: Vec<u32>,
}

impl Ranked {
    fn new(values: &[f64]) -> Self {
        let mut order: Vec<(f64, u32)> = values.iter().copied().zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut ranks = vec![0; values.len() + LANES];
        for (&(_, row), rank) in order.iter().zip(0..) {
            ranks[row as usize] = rank;
        }
        Self { ascending: order.into_iter().map(|(value, _)| value).collect(), ranks }
    }

    fn within(&self, centre: f64, radius: f64) -> Range<usize> {
        let (low, high) = (centre - radius, centre + radius);
        self.ascending.partition_point(|&value| value < low)
            ..self.ascending.partition_point(|&value| value <= high)
    }
}

/// The extent of a box in one coordinate.
pub(super) struct Side<'a> {
    ranks: &'a [u32],
    lowest: u32,
    width: u32,
}

/// Points, ready to be counted.
pub(super) struct Boxes<'a> {
    states: &'a States,
    coordinates: Vec<Ranked>,
}

impl<'a> Boxes<'a> {
    pub fn new(states: &'a States, tasks_of: usize) -> Self {
        let each = (0..states.coordinates).into_par_iter().with_min_len(tasks_of.div_ceil(states.len));
        Self { states, coordinates: each.map(|at| Ranked::new(states.column(at))).collect() }
    }

    /// Counts the points at `radius` from `row` or nearer, in the maximum norm. `sides` is working space.
    pub fn count<'s>(&'s self, row: usize, radius: f64, sides: &mut Vec<Side<'s>>) -> Counts {
        let within = |at: usize| self.coordinates[at].within(self.states.column(at)[row], radius);
        let rows = within(0);
        sides.clear();
        sides.extend((1..self.coordinates.len()).map(|at| {
            let inside = within(at);
            let ranks = &self.coordinates[at].ranks[rows.start..];
            Side { ranks, lowest: inside.start as u32, width: inside.len() as u32 }
        }));
        let (len, layout) = (rows.len(), self.states.layout);
        let (past, rest) = sides.split_at(layout.dim - 1);
        let (source, target) = (&rest[..rest.len() - 1], &rest[rest.len() - 1]);
        let counts = dispatch!(level(), simd => match (past, source) {
            // The usual case, spelt out so that the loops over coordinates vanish.
            ([], [source]) => scan(simd, len, &[], std::slice::from_ref(source), target),
            _ => scan(simd, len, past, source, target),
        });
        match layout.measure {
            Measure::TransferEntropy => counts,
            // The source's state comes first here, so the scan took it for the past.
            Measure::MutualInformation => {
                Counts { past: self.states.len, with_target: target.width as usize, ..counts }
            }
        }
    }
}

/// Counts among the first `len` points of the sides.
#[inline(always)]
fn scan<S: Simd>(simd: S, len: usize, past: &[Side], source: &[Side], target: &Side) -> Counts {
    let mut tallies = [u32x8::splat(simd, 0); 4];
    let whole = len - len % LANES;
    let lanes = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    for block in 0..len / LANES {
        tally(simd, &mut tallies, block * LANES, mask32x8::splat(simd, true), past, source, target);
    }
    tally(simd, &mut tallies, whole, lanes.simd_lt((len - whole) as u32), past, source, target);
    let [past, with_source, with_target, joint] =
        tallies.map(|tally| <[u32; LANES]>::from(tally).iter().sum::<u32>() as usize);
    Counts { past, with_source, with_target, joint }
}

/// Adds the `valid` ones among the points from `start` on to the four tallies.
#[inline(always)]
fn tally<S: Simd>(
    simd: S,
    tallies: &mut [u32x8<S>; 4],
    start: usize,
    valid: mask32x8<S>,
    past: &[Side],
    source: &[Side],
    target: &Side,
) {
    let in_past = narrow(simd, valid, past, start);
    let with_source = narrow(simd, in_past, source, start);
    let with_target = narrow(simd, in_past, std::slice::from_ref(target), start);
    for (tally, inside) in
        tallies.iter_mut().zip([in_past, with_source, with_target, with_source & with_target])
    {
        // All bits set is -1, which a comparison gives for free.
        *tally -= inside.select(u32x8::splat(simd, u32::MAX), u32x8::splat(simd, 0));
    }
}

/// Those of `inside` that lie within all of `sides` too.
#[inline(always)]
fn narrow<S: Simd>(simd: S, mut inside: mask32x8<S>, sides: &[Side], start: usize) -> mask32x8<S> {
    for side in sides {
        // A rank below the lowest wraps around to a huge number.
        inside &=
            (u32x8::from_slice(simd, &side.ranks[start..start + LANES]) - side.lowest).simd_lt(side.width);
    }
    inside
}
