//! The width of a table and the type of each column, by majority of its first rows.

use std::collections::BTreeMap;

use crate::cell::{Kind, Missing};
use crate::record::Record;

/// How far below a row of export details the real header may lie.
pub(super) const MAX_DETAIL_ROWS: usize = 100;

/// How many rows a header may have: group names, names, units and the like.
pub(super) const MAX_HEADER_ROWS: usize = 4;

/// A row that is neither blank nor a comment.
pub(super) struct Row<'a> {
    pub record: &'a Record,
    pub kinds: Vec<Kind>,
    /// The row underlines the columns, or gives their formats or settings, so it holds neither names nor data.
    pub is_annotation: bool,
}

impl<'a> Row<'a> {
    fn of(record: &'a Record, missing: &Missing) -> Self {
        let kinds = record.cells().map(|cell| Kind::of(cell, missing)).collect();
        let mut row = Self { record, kinds, is_annotation: false };
        if record.is_rule() || (record.len() > 1 && record.cells().all(is_rdb_format)) {
            row.mark_as_annotation();
        }
        row
    }

    fn mark_as_annotation(&mut self) {
        self.is_annotation = true;
        self.kinds.iter_mut().filter(|kind| **kind != Kind::Empty).for_each(|kind| *kind = Kind::Text);
    }

    /// Whether the row has units above the values, and numbers only in columns that are empty below it. An
    /// oscilloscope writes its start and step so.
    fn holds_settings(&self, below: &[Row]) -> bool {
        let mut columns = 0..self.kinds.len();
        let is_unit = |column| {
            self.kind(column) == Kind::Text && below.iter().take(1).any(|row| row.kind(column).is_value())
        };
        let is_unused = |column| below.iter().all(|row| !row.has_value() || row.kind(column) == Kind::Empty);
        self.has_value()
            && columns.clone().any(is_unit)
            && columns.all(|column| !self.kind(column).is_value() || is_unused(column))
    }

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

/// Such as `15s`, `20d` or `14n`: the width and type of a column in the USGS's files.
fn is_rdb_format(cell: &[u8]) -> bool {
    matches!(cell, [width @ .., b's' | b'd' | b'n' | b'S' | b'D' | b'N'] if !width.is_empty() && width.iter().all(u8::is_ascii_digit))
}

pub(super) struct Shape<'a> {
    pub rows: Vec<Row<'a>>,
    /// The usual type of each column.
    pub kinds: Vec<Kind>,
}

impl<'a> Shape<'a> {
    /// `None` if there are no rows.
    pub fn of(head: &'a [Record], missing: &Missing) -> Option<Self> {
        let mut rows: Vec<_> = head
            .iter()
            .filter(|record| !record.is_comment && !record.is_blank())
            .map(|record| Row::of(record, missing))
            .collect();
        for index in 1..rows.len().min(MAX_DETAIL_ROWS) {
            if rows[index - 1].is_text() && rows[index].holds_settings(&rows[index + 1..]) {
                rows[index].mark_as_annotation();
            }
        }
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
    pub fn has_known_label(&self, row: &Row, others: &[Row]) -> Option<bool> {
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
