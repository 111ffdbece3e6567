//! The dynamic index. Identical points are stored once, with their rows, so heavy ties cost nothing.

mod spatial;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
};

use rustc_hash::FxHashMap;

use crate::{
    Eligibility, Error, Groups, Neighbor, Norm,
    eligibility::Admission,
    nearest::Nearest,
    norm,
    points::{check_dim, check_point},
};
use spatial::Spatial;

/// A point's bits, with negative zero made positive.
type Key = Box<[u64]>;

struct State {
    point: Box<[f64]>,
    rows: BTreeSet<usize>,
}

impl State {
    /// Offers the eligible rows, lowest first, for as long as they can enter at this reduced distance.
    fn offer(&self, reduced: f64, admission: &Admission, groups: Groups, nearest: &mut Nearest) {
        let mut rows = self.rows.range(..);
        while let Some(&row) = rows.next().filter(|&&row| (reduced, row) < nearest.bar()) {
            let time = groups.time_of(row);
            if admission.admits(row, time) {
                nearest.insert((reduced, row));
            } else if admission.window.contains(&time) {
                // A wide window may hold many ties, so leap over this group's part of it.
                let rest_of_window = admission.window.end - 1 - time;
                let rest_of_group = (groups.around(row).end - 1).saturating_sub(row);
                let last = row + rest_of_window.min(rest_of_group);
                rows = self.rows.range((Bound::Excluded(last), Bound::Unbounded));
            }
        }
    }
}

/// An index for points that arrive and expire over time, in either norm, on an R*-tree.
///
/// ```
/// use ntsa_neighbors::{DynamicIndex, Eligibility, Maximum};
///
/// let mut index = DynamicIndex::new(2)?;
/// index.insert(0, &[0.0, 0.0])?;
/// index.insert(1, &[3.0, 1.0])?;
/// index.remove(0);
/// let found = index.nearest(Maximum, &[0.0, 0.0], None, 1, &Eligibility::default())?;
/// assert_eq!((found[0].row, found[0].distance), (1, 3.0));
/// # Ok::<(), ntsa_neighbors::Error>(())
/// ```
pub struct DynamicIndex {
    dim: usize,
    spatial: Spatial,
    /// Each distinct point has an id, by which the three maps refer to it.
    states: FxHashMap<u64, State>,
    ids: FxHashMap<Key, u64>,
    rows: BTreeMap<usize, u64>,
    next_id: u64,
}

impl DynamicIndex {
    /// An empty index for points of `dim` coordinates.
    pub fn new(dim: usize) -> Result<Self, Error> {
        check_dim(dim)?;
        Ok(Self {
            dim,
            spatial: Spatial::new(dim),
            states: FxHashMap::default(),
            ids: FxHashMap::default(),
            rows: BTreeMap::new(),
            next_id: 0,
        })
    }

    /// The number of rows held.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether no row is held.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Adds a complete point as `row`, which must not be in use.
    pub fn insert(&mut self, row: usize, point: &[f64]) -> Result<(), Error> {
        check_point(point, self.dim)?;
        if self.rows.contains_key(&row) {
            return Err(Error::RepeatedRow { row });
        }
        let id = *self.ids.entry(key(point)).or_insert(self.next_id);
        let state = self.states.entry(id).or_insert_with(|| {
            self.next_id += 1;
            self.spatial.insert(point, id);
            State { point: point.into(), rows: BTreeSet::new() }
        });
        state.rows.insert(row);
        self.rows.insert(row, id);
        Ok(())
    }

    /// Takes `row` out, and says whether it was there.
    pub fn remove(&mut self, row: usize) -> bool {
        let Some(id) = self.rows.remove(&row) else { return false };
        if let Some(state) = self.states.get_mut(&id) {
            state.rows.remove(&row);
            if state.rows.is_empty() {
                self.spatial.remove(&state.point, id);
                self.ids.remove(&key(&state.point));
                self.states.remove(&id);
            }
        }
        true
    }

    /// The same search as [`StaticIndex::nearest`](crate::StaticIndex::nearest), with the same answers.
    ///
    /// On a shared calendar, a query takes a step for each group whose window holds a nearer point.
    pub fn nearest<N: Norm>(
        &self,
        _norm: N,
        point: &[f64],
        row: Option<usize>,
        k: usize,
        eligibility: &Eligibility,
    ) -> Result<Vec<Neighbor>, Error> {
        check_point(point, self.dim)?;
        let row_end = self.rows.last_key_value().map_or(0, |(row, _)| row.saturating_add(1));
        let admission =
            eligibility.checked::<N>(row_end)?.outside(row.map_or(0..0, |row| eligibility.window_times(row)));
        let mut nearest = Nearest::default();
        nearest.restart(k, f64::INFINITY);
        self.spatial.walk::<N>(point, &mut |id| {
            let state = &self.states[&id];
            let reduced = norm::reduced::<N>(&state.point, point);
            if reduced >= admission.floor && reduced <= nearest.bar().0 {
                state.offer(reduced, &admission, eligibility.groups, &mut nearest);
            }
            nearest.bar().0
        });
        Ok(nearest.finish::<N>())
    }
}

impl std::fmt::Debug for DynamicIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DynamicIndex").field("dim", &self.dim).field("len", &self.len()).finish()
    }
}

fn key(point: &[f64]) -> Key {
    point.iter().map(|value| (value + 0.0).to_bits()).collect()
}
