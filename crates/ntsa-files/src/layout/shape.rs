//! The width of a table and the type of each column, by majority of its first rows.

use std::collections::BTreeMap;

use crate::cell::{Kind, Missing};
use crate::record::Record;

/// A row that is neither blank nor a comment.
pub(super) struct Row<'a> {
    pub record: &'a Record,
    pub kinds: Vec<Kind>,
}

impl Row<'_> {
    pub fn kind(&self, column: usize) -> Kind {
        self.kinds.get(column).copied().unwrap_or(Kind::Empty)
    }

    pub fn has_value(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_value())
    }

    /// Whether the row holds words and no values.
    pub fn is_text(&self) -> bool {
        !self.has_value() && self.kinds.contains(&Kind::Text)
    }
}

pub(super) struct Shape<'a> {
    pub rows: Vec<Row<'a>>,
    /// The usual type of each column.
    pub kinds: Vec<Kind>,
}

impl<'a> Shape<'a> {
    /// `None` if there are no rows.
    pub fn of(head: &'a [Record], missing: &Missing) -> Option<Self> {
        let rows: Vec<_> = head
            .iter()
            .filter(|record| !record.is_comment && !record.is_blank())
            .map(|record| Row { record, kinds: record.cells().map(|cell| Kind::of(cell, missing)).collect() })
            .collect();
        let mut voters: Vec<_> = rows.iter().filter(|row| row.has_value()).collect();
        if voters.is_empty() {
            voters.extend(rows.last());
        }
        let mut widths = BTreeMap::new();
        for row in &voters {
            *widths.entry(row.kinds.len()).or_insert(0) += 1;
        }
        let (width, _) = widths.into_iter().max_by_key(|&(_, count)| count)?;
        let usual_kind = |column| {
            let count = |kind| voters.iter().filter(|row| row.kind(column) == kind).count();
            let kinds = [Kind::Text, Kind::Time, Kind::Number].into_iter().filter(|&kind| count(kind) > 0);
            kinds.max_by_key(|&kind| count(kind)).unwrap_or(Kind::Empty)
        };
        let kinds = (0..width).map(usual_kind).collect();
        Some(Self { rows, kinds })
    }

    fn columns(&self, wanted: impl Fn(Kind) -> bool) -> impl Iterator<Item = usize> {
        (0..self.kinds.len()).filter(move |&column| wanted(self.kinds[column]))
    }

    /// Whether the row has a value where values belong, or else nothing but missing samples.
    pub fn may_be_data(&self, row: &Row) -> bool {
        self.columns(Kind::is_value).any(|column| row.kind(column) == self.kinds[column])
            || row.kinds.iter().all(|kind| matches!(kind, Kind::Missing | Kind::Empty))
            || self.has_known_label(row, &self.rows) == Some(true)
    }

    /// Whether the row is unlike the rows `below`, as `Station,12` is unlike `north,0.5`.
    pub fn is_odd(&self, row: &Row, below: &[Row]) -> bool {
        let is_misfit =
            |column| !matches!(row.kind(column), Kind::Missing) && row.kind(column) != self.kinds[column];
        let labels_recur =
            below.first().is_some_and(|first| self.has_known_label(first, &below[1..]) == Some(true));
        row.kinds.len() != self.kinds.len()
            || self.columns(Kind::is_value).any(is_misfit)
            || (labels_recur && self.has_known_label(row, below) == Some(false))
    }

    /// Whether a row of values among `others` has this row's label. `None` if there is no column of labels.
    fn has_known_label(&self, row: &Row, others: &[Row]) -> Option<bool> {
        let column = self.columns(|kind| kind == Kind::Text).next()?;
        let label = row.record.cell(column);
        Some(
            !label.is_empty()
                && others.iter().any(|other| other.record.cell(column) == label && other.has_value()),
        )
    }

    /// The number of columns up to the last one that holds something.
    pub fn used(&self) -> usize {
        self.kinds.iter().rposition(|&kind| kind != Kind::Empty).map_or(1, |last| last + 1)
    }
}
