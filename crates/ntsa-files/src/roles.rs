//! Decides what each column is for, and takes the times out of the table.

use crate::collect::{RawColumn, RawTable};
use crate::groups::Groups;
use crate::table::find_column;
use crate::time::axis::Times;
use crate::time::find::{find_time, is_time_name};
use crate::time::take::{take_dates, take_numbers};
use crate::{Error, TimeColumn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Series,
    /// Numbers that are no series, though they can be had by name: row numbers, or times that were turned
    /// off.
    Index,
    Time,
    Dates,
    Group,
    Text,
    Empty,
}

/// The role of each column, and the times if there are any.
pub(crate) fn assign(
    table: &mut RawTable,
    groups: &Groups,
    wanted: &TimeColumn,
) -> Result<(Vec<Role>, Option<Times>), Error> {
    let columns = &mut table.columns;
    let mut roles: Vec<_> = columns.iter().map(role_by_contents).collect();
    let index = row_numbers(columns, &roles, table.has_header);
    if let Some(index) = index {
        roles[index] = Role::Index;
    }
    let chosen = match wanted {
        TimeColumn::Column(wanted) => {
            Some(find_column(&columns.iter().map(|column| &column.name).collect::<Vec<_>>(), wanted)?)
        }
        _ => find_time(columns, &roles, index, groups),
    };
    let Some(chosen) = chosen else { return Ok((roles, None)) };
    if *wanted == TimeColumn::None {
        if roles[chosen] == Role::Series && is_time_name(&columns[chosen].name) {
            roles[chosen] = Role::Index;
        }
        return Ok((roles, None));
    }
    if roles[chosen] == Role::Group {
        let value = columns[chosen].name.clone();
        return Err(Error::BadOption { flag: "--time", value, expected: "another column than --group" });
    }
    let times = match roles[chosen] {
        Role::Dates => take_dates(columns, &mut roles, chosen, groups)?,
        _ => take_numbers(columns, &mut roles, chosen)?,
    };
    roles[chosen] = Role::Time;
    // A running number ahead of the times, as in `id,date,level`.
    if roles[0] == Role::Series && counts_rows(&columns[0].values) && series(&roles).count() > 1 {
        roles[0] = Role::Index;
    }
    Ok((roles, Some(times)))
}

fn role_by_contents(column: &RawColumn) -> Role {
    let numbers = column.values.iter().filter(|value| !value.is_nan()).count();
    match column.dates {
        Some(_) => Role::Dates,
        None if column.values.is_empty() => Role::Group,
        // Remarks may hold the odd number.
        None if column.texts > 10 * numbers => Role::Text,
        None if numbers == 0 && column.problem.is_none() => Role::Empty,
        None => Role::Series,
    }
}

pub(crate) fn series(roles: &[Role]) -> impl Iterator<Item = usize> {
    (0..roles.len()).filter(|&column| roles[column] == Role::Series)
}

/// The index column that pandas and R put first, without a name or with one made up on reading it back.
fn row_numbers(columns: &[RawColumn], roles: &[Role], has_header: bool) -> Option<usize> {
    let first = roles.iter().position(|&role| role != Role::Empty)?;
    let column = &columns[first];
    let is_nameless = has_header && (!column.is_named || is_index_name(&column.name));
    let is_whole = || column.values.iter().all(|value| value.fract() == 0.0);
    (is_nameless && roles[first] == Role::Series && series(roles).count() > 1 && is_whole()).then_some(first)
}

pub(crate) fn is_index_name(name: &str) -> bool {
    matches!(name, "Unnamed: 0" | "...1" | "#")
}

pub(crate) fn counts_rows(values: &[f64]) -> bool {
    values.first().is_some_and(|&first| {
        (first == 0.0 || first == 1.0) && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    })
}
