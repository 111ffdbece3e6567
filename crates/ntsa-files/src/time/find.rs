//! Recognises the time column when the user has not named it.

use super::dates;
use super::grid::{self, Grid, Steps};
use crate::collect::RawColumn;
use crate::groups::Groups;
use crate::roles::{Role, counts_rows, series};

/// A column with this share of equal steps is time, and its other steps are faults to report.
const STEADY_SHARE: f64 = 0.8;

/// Dates come first; then numbers that lead the series or are called time; then an index of years.
pub(crate) fn find_time(
    columns: &[RawColumn],
    roles: &[Role],
    index: Option<usize>,
    groups: &Groups,
) -> Option<usize> {
    let leading = series(roles).next()?;
    let numbers = || find_numbers(columns, roles, leading, groups);
    let index_of_years =
        || index.filter(|&index| columns[index].values[0] > 1.0 && is_steady(&columns[index].values, groups));
    columns
        .iter()
        .position(|column| has_changing_dates(column, groups))
        .or_else(numbers)
        .or_else(index_of_years)
}

/// Dates that never change, such as the day of the export, are not the time of the rows.
fn has_changing_dates(column: &RawColumn, groups: &Groups) -> bool {
    column.dates.as_ref().is_some_and(|dates| {
        let changes =
            |row: usize| dates.seconds[row] != dates.seconds[row - 1] && !dates.seconds[row].is_nan();
        groups.successors().any(changes) || groups.successors().next().is_none()
    })
}

fn find_numbers(columns: &[RawColumn], roles: &[Role], leading: usize, groups: &Groups) -> Option<usize> {
    let count = series(roles).count();
    // A lone column is a series, unless it is called time and stands beside a series that is all missing.
    let has_empty_series =
        || columns.iter().zip(roles).any(|(column, &role)| role == Role::Empty && column.is_named);
    if count == 1 && !(is_time_name(&columns[leading].name) && has_empty_series()) {
        return None;
    }
    let is_time = |&index: &usize| {
        let RawColumn { name, values, .. } = &columns[index];
        match (index == leading, is_time_name(name)) {
            // `T` is as often a temperature, so that name needs the values to agree.
            (true, true) => {
                !without_unit(name).eq_ignore_ascii_case("t")
                    || rises(&steps(values, groups))
                    || is_steady(values, groups)
            }
            (true, false) => is_steady(values, groups) || dates::from_compact(values).is_some(),
            (false, is_named) => is_named && is_steady(values, groups),
        }
    };
    let mut candidates = series(roles).filter(is_time);
    let first = candidates.next()?;
    // A bare running number gives way to a column that is called time, if that leaves a series.
    let is_counter = count > 2 && !is_time_name(&columns[first].name) && counts_rows(&columns[first].values);
    Some(if is_counter { candidates.next().unwrap_or(first) } else { first })
}

fn steps(values: &[f64], groups: &Groups) -> Steps {
    Steps::sample(groups, |row| values[row])
}

fn rises(steps: &Steps) -> bool {
    steps.share(|step| step >= 0.0) >= 0.9 && steps.share(|step| step > 0.0) > 0.0
}

/// Whether most steps are equal, or all lie on a grid with fewer gaps than single steps.
fn is_steady(values: &[f64], groups: &Groups) -> bool {
    let steps = steps(values, groups);
    let is_dense = |grid: Grid| 2 * grid.gaps.len() < groups.rows;
    let fits_grid = || {
        values.iter().all(|value| value.is_finite())
            && grid::fit(groups, |row| values[row]).is_ok_and(is_dense)
    };
    groups.rows > 2 && (steps.steady_share() >= STEADY_SHARE || (rises(&steps) && fits_grid()))
}

/// Whether the name says that the column is time.
pub(crate) fn is_time_name(name: &str) -> bool {
    const NAMES: &str =
        "t time timestamp datetime date year yr month week day hour minute second seconds zeit datum jahr";
    NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(without_unit(name)))
}

/// The name less any unit after it, as in `time (s)` or `t_ms`.
fn without_unit(name: &str) -> &str {
    let word = name.split(['(', '[', '/']).next().unwrap_or(name).trim();
    ["_s", "_ms", "_sec"].iter().find_map(|unit| word.strip_suffix(unit)).unwrap_or(word)
}
