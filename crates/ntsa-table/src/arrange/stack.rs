//! Orders the rows by part and, within each part, by group.

use std::collections::HashMap;

use crate::cells::labels::Labels;
use crate::groups::Groups;
use crate::place::{Numbering, Place};

/// The labels of the columns that split the rows: `--by`, `--group` and `--names`.
#[derive(Default)]
pub(super) struct RowLabels {
    pub parts: Option<Labels>,
    pub groups: Option<Labels>,
    pub names: Option<Labels>,
}

impl RowLabels {
    pub fn codes(&self) -> Vec<&[u32]> {
        [&self.parts, &self.groups, &self.names]
            .into_iter()
            .flatten()
            .map(|labels| &labels.codes[..])
            .collect()
    }

    pub fn reorder(&mut self, order: &RowOrder) {
        for labels in [&mut self.parts, &mut self.groups, &mut self.names].into_iter().flatten() {
            order.apply(&mut labels.codes);
        }
    }
}

/// The rows that become one table.
pub(super) struct Part {
    pub name: String,
    pub first_row: usize,
    /// Rows count from `first_row`.
    pub groups: Groups,
}

pub(super) struct Stack {
    pub parts: Vec<Part>,
    /// Every group of every part, without names.
    pub runs: Groups,
    pub order: RowOrder,
}

impl Stack {
    /// Parts and groups stand in order of first appearance, each with its rows in the order of the draft.
    /// No label may be missing.
    pub fn new(rows: usize, parts: Option<Labels>, groups: Option<Labels>) -> Self {
        match (parts, groups) {
            (None, groups) => {
                let (groups, order) = match groups {
                    Some(labels) => stack_labels(labels),
                    None => (Groups::one(rows), RowOrder::default()),
                };
                let runs = Groups { names: Vec::new(), starts: groups.starts.clone(), rows };
                Self { parts: vec![Part { name: String::new(), first_row: 0, groups }], runs, order }
            }
            (Some(parts), None) => {
                let (mut runs, order) = stack_labels(parts);
                let names = std::mem::take(&mut runs.names);
                let parts = names.into_iter().zip(runs.ranges());
                let parts = parts.map(|(name, rows)| Part {
                    name,
                    first_row: rows.start,
                    groups: Groups::one(rows.len()),
                });
                Self { parts: parts.collect(), runs, order }
            }
            (Some(parts), Some(groups)) => Self::nested(parts, &groups),
        }
    }

    fn nested(parts: Labels, groups: &Labels) -> Self {
        let pairs = || parts.codes.iter().copied().zip(groups.codes.iter().copied());
        let mut groups_of_part = vec![Vec::new(); parts.names.len()];
        let mut rank_in_part = HashMap::new();
        for (part, group) in pairs() {
            rank_in_part.entry((part, group)).or_insert_with(|| {
                groups_of_part[part as usize].push(groups.names[group as usize].clone());
                groups_of_part[part as usize].len() - 1
            });
        }
        let (first_runs, run_count) = running_starts(groups_of_part.iter().map(Vec::len));
        let run_of = |pair: (u32, u32)| (first_runs[pair.0 as usize] + rank_in_part[&pair]) as u32;
        let (runs, order) = stack_codes(&pairs().map(run_of).collect::<Vec<_>>(), run_count);

        let part = |((name, names), first_run): ((String, Vec<String>), usize)| {
            let last_run = first_run + names.len() - 1;
            let first_row = runs.range(first_run).start;
            let starts = runs.starts[first_run..last_run].iter().map(|start| start - first_row).collect();
            Part {
                name,
                first_row,
                groups: Groups { names, starts, rows: runs.range(last_run).end - first_row },
            }
        };
        let parts = parts.names.into_iter().zip(groups_of_part).zip(first_runs).map(part).collect();
        Self { parts, runs, order }
    }
}

fn stack_labels(labels: Labels) -> (Groups, RowOrder) {
    let (runs, order) = stack_codes(&labels.codes, labels.names.len());
    (Groups { names: labels.names, ..runs }, order)
}

/// A counting sort of the rows by code. Every code below `count` must occur.
fn stack_codes(codes: &[u32], count: usize) -> (Groups, RowOrder) {
    let mut sizes = vec![0; count];
    for &code in codes {
        sizes[code as usize] += 1;
    }
    let (mut next_free, rows) = running_starts(sizes.into_iter());
    let runs = Groups { names: Vec::new(), starts: next_free[1..].to_vec(), rows };
    if codes.is_sorted() {
        return (runs, RowOrder::default());
    }
    let mut order = vec![0; rows];
    for (row, &code) in codes.iter().enumerate() {
        order[next_free[code as usize]] = row as u32;
        next_free[code as usize] += 1;
    }
    (runs, RowOrder(order))
}

/// Where each of these lengths starts when they are laid end to end, and their total.
fn running_starts(lengths: impl Iterator<Item = usize>) -> (Vec<usize>, usize) {
    let (mut starts, mut total) = (Vec::new(), 0);
    for length in lengths {
        starts.push(total);
        total += length;
    }
    (starts, total)
}

/// The draft's row for each stacked row. Empty if no row moved.
#[derive(Default)]
pub(super) struct RowOrder(Vec<u32>);

impl RowOrder {
    pub fn of(rows_in_draft: impl Iterator<Item = usize>) -> Self {
        Self(rows_in_draft.map(|row| row as u32).collect())
    }

    /// How many rows there are. `None` if they are the draft's.
    pub fn rows(&self) -> Option<usize> {
        Some(self.0.len()).filter(|&rows| rows > 0)
    }

    /// The order that results if this one is applied after `earlier`.
    pub fn after(self, mut earlier: Self) -> Self {
        if earlier.0.is_empty() {
            return self;
        }
        self.apply(&mut earlier.0);
        earlier
    }

    fn in_draft(&self, row: usize) -> usize {
        self.0.get(row).map_or(row, |&row| row as usize)
    }

    pub fn apply<T: Copy>(&self, values: &mut Vec<T>) {
        if !self.0.is_empty() && !values.is_empty() {
            *values = self.0.iter().map(|&row| values[row as usize]).collect();
        }
    }
}

/// Traces the rows of one part back to the draft.
pub(super) struct Origin<'a> {
    pub order: &'a RowOrder,
    pub numbering: &'a Numbering,
    pub first_row: usize,
}

impl Origin<'_> {
    pub fn in_draft(&self, row: usize) -> usize {
        self.order.in_draft(self.first_row + row)
    }

    pub fn place(&self, row: usize) -> Place {
        self.numbering.place(self.in_draft(row))
    }
}
