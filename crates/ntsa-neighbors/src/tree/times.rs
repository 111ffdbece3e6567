//! When each point and box of the tree lies in time, which is what the Theiler window is tested against.
//!
//! Without a shared calendar a point's time is its row, so the kernels read the tree's own rows. With one,
//! they run the same test on a second set of arrays. A box of many sites' copies of one date then falls to
//! the window whole, however many sites there are.

use std::sync::{Arc, Mutex, PoisonError};

use super::layout::{Extents, Tree, WIDTH, extents_of};
use crate::{Groups, table::NO_ROW};

/// The times of a tree's points and boxes.
#[derive(Clone, Copy)]
pub(super) struct Times<'a> {
    /// For each block. Padding is `NO_ROW`, which no window holds.
    pub points: &'a [[u32; WIDTH]],
    /// For each node.
    pub boxes: &'a [Extents],
}

impl<'a> Times<'a> {
    pub fn new(tree: &'a Tree, dates: Option<&'a Dates>) -> Self {
        match dates {
            Some(dates) => Self { points: &dates.points, boxes: &dates.boxes },
            None => Self { points: &tree.rows, boxes: &tree.row_extents },
        }
    }
}

/// A tree's times on one shared calendar.
#[derive(Debug)]
pub(super) struct Dates {
    boundaries: Vec<usize>,
    first_times: Vec<usize>,
    points: Vec<[u32; WIDTH]>,
    boxes: Vec<Extents>,
}

impl Dates {
    fn new(tree: &Tree, groups: Groups) -> Self {
        let time_of = |row: u32| if row == NO_ROW { NO_ROW } else { groups.time_of(row as usize) as u32 };
        let points: Vec<_> = tree.rows.iter().map(|rows| rows.map(time_of)).collect();
        Self {
            boundaries: groups.boundaries().to_vec(),
            first_times: groups.first_times().unwrap_or_default().to_vec(),
            boxes: extents_of(&tree.nodes, &points),
            points,
        }
    }

    fn are_for(&self, groups: Groups) -> bool {
        groups.boundaries() == self.boundaries && groups.first_times() == Some(&self.first_times)
    }
}

/// Keeps the dates for the latest calendar. The calendar comes with each search, and a loop of single
/// queries must not pay for a pass over the tree each time.
#[derive(Debug, Clone, Default)]
pub(super) struct LatestDates(Arc<Mutex<Option<Arc<Dates>>>>);

impl LatestDates {
    /// None unless the groups share a calendar.
    pub fn get(&self, tree: &Tree, groups: Groups) -> Option<Arc<Dates>> {
        if !groups.shares_calendar() {
            return None;
        }
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !latest.as_ref().is_some_and(|dates| dates.are_for(groups)) {
            *latest = Some(Arc::new(Dates::new(tree, groups)));
        }
        latest.clone()
    }
}
