//! Turns the columns of a file into a table: stacks the groups, and puts absent rows in their places.

use crate::cell::Missing;
use crate::collect::{EmptyRows, RawTable};
use crate::groups::{Groups, RowOrder};
use crate::limits::check_shape;
use crate::roles::{self, Role};
use crate::table::{StoredColumn, Table};
use crate::time::axis::Axis;
use crate::time::grid::{Gap, open_gaps};
use crate::{Error, ReadOptions};

pub(crate) fn assemble(mut raw: RawTable, options: &ReadOptions, missing: &Missing) -> Result<Table, Error> {
    if raw.rows == 0 {
        return Err(Error::Empty);
    }
    let (mut groups, order) = match raw.labels.take() {
        Some(labels) => labels.stack(),
        None => (Groups { rows: raw.rows, ..Groups::default() }, RowOrder::default()),
    };
    for column in &mut raw.columns {
        order.apply(&mut column.values);
        if let Some(dates) = &mut column.dates {
            dates.finish();
            order.apply(&mut dates.seconds);
        }
    }

    let (roles, times) = roles::assign(&mut raw, &groups, &options.time)?;
    let mut notes = std::mem::take(&mut raw.notes);
    let (mut axis, gaps) = match times {
        Some(times) => {
            let (axis, gaps) = Axis::fit(times, &groups, |row| raw.lines.of(order.in_file(row)), &mut notes)?;
            (Some(axis), gaps)
        }
        None => (None, gaps_of_empty_rows(&raw.empty_rows, &roles, &mut notes)),
    };
    check_shape(raw.rows + gaps.iter().map(|gap| gap.rows).sum::<usize>(), roles.len())?;
    widen(&mut groups, &gaps);
    if let Some(axis) = &mut axis {
        axis.fill(&gaps);
    }

    let first_series = roles.iter().position(|&role| role == Role::Series).unwrap_or(0);
    let label = (0..first_series).find(|&column| roles[column] == Role::Text && raw.columns[column].is_named);
    if let Some(column) = label.filter(|_| options.group.is_none() && axis.is_none()) {
        let name = &raw.columns[column].name;
        notes.push(format!(
            "`{name}` holds text and was ignored; if it names separate records, pass it to --group"
        ));
    }
    let columns = raw.columns.into_iter().zip(roles).map(|(column, role)| {
        let mut values = if matches!(role, Role::Series | Role::Index) { column.values } else { Vec::new() };
        if !values.is_empty() {
            missing.blank_sentinels(&mut values);
            open_gaps(&mut values, &gaps);
        }
        StoredColumn { name: column.name, role, values, problem: column.problem }
    });
    Ok(Table { columns: columns.collect(), groups, axis, notes })
}

/// Without times, an empty row may be the only trace of a missing sample. A blank line is one in a single
/// column; among several columns it takes a row of empty cells. Rows with labels or numbers would have kept
/// those.
fn gaps_of_empty_rows(empty_rows: &[EmptyRows], roles: &[Role], notes: &mut Vec<String>) -> Vec<Gap> {
    if roles.iter().any(|role| !matches!(role, Role::Series | Role::Empty)) {
        return Vec::new();
    }
    let is_one_column = roles.iter().filter(|&&role| role == Role::Series).count() == 1;
    let gaps: Vec<_> = empty_rows
        .iter()
        .map(|run| Gap {
            before_row: run.before_row,
            rows: run.bare_rows + if is_one_column { run.blank_lines } else { 0 },
        })
        .filter(|gap| gap.rows > 0)
        .collect();
    let what = if is_one_column { "blank line" } else { "empty row" };
    match gaps.iter().map(|gap| gap.rows).sum() {
        0_usize => {}
        1 => notes.push(format!("1 {what} between values was read as a missing sample")),
        count => notes.push(format!("{count} {what}s between values were read as missing samples")),
    }
    gaps
}

/// Moves each group down by the rows that are inserted above it.
fn widen(groups: &mut Groups, gaps: &[Gap]) {
    let (mut gaps, mut shift) = (gaps.iter().peekable(), 0);
    for boundary in groups.starts.iter_mut().chain([&mut groups.rows]) {
        while let Some(gap) = gaps.next_if(|gap| gap.before_row < *boundary) {
            shift += gap.rows;
        }
        *boundary += shift;
    }
}
