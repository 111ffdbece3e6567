//! Which row is which time, and in which group.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::groups::Groups;
use crate::time::axis::Axis;
use crate::time::spelling::Spelling;
use crate::time::step::TimeStep;

/// [`Timeline::first_times`] keeps every row's step below this.
const MAX_SHARED_STEPS: usize = 1 << 31;

/// The times and groups of a [`Table`](crate::Table)'s rows, without its series. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Timeline(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    groups: Groups,
    axis: Option<Axis>,
    /// For each group, the number that its first row had before any selection.
    source_starts: Vec<usize>,
    /// The number of rows before any selection.
    source_rows: usize,
    first_times: OnceLock<Vec<usize>>,
}

impl Timeline {
    pub(crate) fn new(groups: Groups, axis: Option<Axis>) -> Self {
        let source_starts = groups.ranges().map(|rows| rows.start).collect();
        let source_rows = groups.rows;
        Self(Arc::new(Shared { groups, axis, source_starts, source_rows, first_times: OnceLock::new() }))
    }

    /// Keeps these rows: ascending ranges, not empty, and each in a group of its own.
    pub(crate) fn trimmed(&self, kept: &[Range<usize>]) -> Self {
        let mut groups = Groups::default();
        for rows in kept {
            if groups.rows > 0 {
                groups.starts.push(groups.rows);
            }
            groups.rows += rows.len();
            groups.names.extend(self.group_names().get(self.group_of(rows.start)).cloned());
        }
        Self(Arc::new(Shared {
            groups,
            axis: self.axis().map(|axis| {
                axis.with_times(kept.iter().flat_map(|rows| &axis.times()[rows.clone()]).copied().collect())
            }),
            source_starts: kept.iter().map(|rows| self.source_row(rows.start)).collect(),
            source_rows: self.0.source_rows,
            first_times: OnceLock::new(),
        }))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.groups.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The first row of every group but the first, ascending.
    pub fn group_starts(&self) -> &[usize] {
        &self.0.groups.starts
    }

    /// The label of each group. Empty without a group column.
    pub fn group_names(&self) -> &[String] {
        &self.0.groups.names
    }

    /// The row's group, counted from 0. Rows past the end count to the last group.
    pub fn group_of(&self, row: usize) -> usize {
        self.0.groups.of(row)
    }

    /// For each group, the step of the shared calendar on which its first row falls; the earliest is 0.
    /// `None` without a time column, or with fewer than two groups.
    ///
    /// A start between two steps goes to the nearer. If the steps would reach 2³¹, stretches in which no group
    /// has rows are closed up to at most the length of the longest group.
    pub fn first_times(&self) -> Option<&[usize]> {
        let axis = self.axis().filter(|_| !self.group_starts().is_empty())?;
        Some(self.0.first_times.get_or_init(|| first_times(axis, self.groups())))
    }

    /// The name of the time column, if there is one.
    pub fn time_name(&self) -> Option<&str> {
        self.axis().map(|axis| axis.name.as_str())
    }

    /// The time between rows. `None` without a time column, or if no group has two rows.
    pub fn time_step(&self) -> Option<TimeStep> {
        self.axis()?.step()
    }

    /// The time `ahead` steps after `row`: a number, or seconds, as [`Timeline::spelling`] says.
    ///
    /// The calendar of the row's group continues past both its ends. `None` without a time column, or if
    /// `row` is past the last row. Years before present fall from row to row.
    pub fn time(&self, row: usize, ahead: isize) -> Option<f64> {
        Some(self.axis()?.as_written(self.time_on_axis(row, ahead)?))
    }

    fn time_on_axis(&self, row: usize, ahead: isize) -> Option<f64> {
        let axis = self.axis().filter(|_| row < self.len())?;
        axis.time(row, ahead, self.groups().range(self.group_of(row)))
    }

    /// What the times mean. `None` without a time column.
    pub fn spelling(&self) -> Option<Spelling> {
        self.axis().map(|axis| axis.spelling)
    }

    /// [`Timeline::time`] as an ISO 8601 date or time, or as a plain number.
    pub fn time_label(&self, row: usize, ahead: isize) -> Option<String> {
        self.axis()?.label(self.time_on_axis(row, ahead)?)
    }

    /// The number that the row had before any [`select`](crate::Table::select), counted from 0.
    pub fn source_row(&self, row: usize) -> usize {
        let group = self.group_of(row);
        self.0.source_starts[group].saturating_add(row - self.groups().range(group).start)
    }

    /// The number of samples in the calendar's natural cycle: a year for steps of a day or more, and a day for
    /// shorter ones. `None` for plain numbers, and where the cycle has fewer than two samples.
    pub fn season(&self) -> Option<f64> {
        self.axis()?.season()
    }

    pub(crate) fn groups(&self) -> &Groups {
        &self.0.groups
    }

    pub(crate) fn axis(&self) -> Option<&Axis> {
        self.0.axis.as_ref()
    }

    pub(crate) fn source_rows(&self) -> usize {
        self.0.source_rows
    }

    /// How many rows came before the row with this number, before any selection, and are still here.
    pub(crate) fn rows_before_source(&self, source_row: usize) -> usize {
        let groups_begun = self.0.source_starts.partition_point(|&start| start <= source_row);
        let Some(group) = groups_begun.checked_sub(1) else { return 0 };
        let rows = self.groups().range(group);
        rows.start + (source_row - self.0.source_starts[group]).min(rows.len())
    }

    /// The earliest and the latest time of any group, as `from A to B`.
    pub(crate) fn extent(&self) -> Option<String> {
        let axis = self.axis()?;
        let (first, last) = axis.bounds();
        Some(format!("from {} to {}", axis.label(first)?, axis.label(last)?))
    }
}

fn first_times(axis: &Axis, groups: &Groups) -> Vec<usize> {
    let ticks: Vec<_> = groups.ranges().map(|rows| axis.calendar.tick(axis.times()[rows.start])).collect();
    let mut by_time: Vec<_> = (0..ticks.len()).collect();
    by_time.sort_by(|&one, &other| ticks[one].total_cmp(&ticks[other]));
    // Groups of one row have no step, so the closest two of them give it.
    let distances = by_time.windows(2).map(|pair| ticks[pair[1]] - ticks[pair[0]]);
    let step = axis.step_in_ticks.or_else(|| distances.filter(|&distance| distance > 0.0).reduce(f64::min));
    let offset = |group: usize| ((ticks[group] - ticks[by_time[0]]) / step.unwrap_or(1.0)).round();

    let longest = groups.ranges().map(|rows| rows.len()).max().unwrap_or(0);
    let fits = offset(by_time[ticks.len() - 1]) + (longest as f64) < MAX_SHARED_STEPS as f64;
    let widest_stretch = match fits {
        true => MAX_SHARED_STEPS,
        false => longest.min((MAX_SHARED_STEPS - groups.rows) / ticks.len()),
    };
    let mut firsts = vec![0; ticks.len()];
    let mut covered = groups.range(by_time[0]).len();
    for pair in by_time.windows(2) {
        let (previous, group) = (pair[0], pair[1]);
        let unshortened = firsts[previous] as f64 + (offset(group) - offset(previous));
        firsts[group] = unshortened.min(covered as f64 + widest_stretch as f64) as usize;
        covered = covered.max(firsts[group] + groups.range(group).len());
    }
    firsts
}
