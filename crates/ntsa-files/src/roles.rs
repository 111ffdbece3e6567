//! Decides what each column is for, and takes the times out of the table.

use crate::collect::{RawColumn, RawTable};
use crate::groups::Groups;
use crate::table::find_column;
use crate::time::axis::Times;
use crate::time::calendar::DAY;
use crate::time::dates;
use crate::time::grid::{self, Steps};
use crate::time::spelling::Spelling;
use crate::{Error, TimeColumn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Series,
    /// Numbers that are no series, though they can be had by name: row numbers, or times that were turned off.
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

fn series(roles: &[Role]) -> impl Iterator<Item = usize> {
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

fn counts_rows(values: &[f64]) -> bool {
    values.first().is_some_and(|&first| {
        (first == 0.0 || first == 1.0) && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    })
}

/// Whether the name, less any unit after it, says that the column is time.
pub(crate) fn is_time_name(name: &str) -> bool {
    const NAMES: &str =
        "t time timestamp datetime date year yr month week day hour minute second seconds zeit datum jahr";
    let word = name.split(['(', '[', '/']).next().unwrap_or(name).trim();
    let word = ["_s", "_ms", "_sec"].iter().find_map(|unit| word.strip_suffix(unit)).unwrap_or(word);
    NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn find_time(columns: &[RawColumn], roles: &[Role], index: Option<usize>, groups: &Groups) -> Option<usize> {
    let is_dates = |&column: &usize| roles[column] == Role::Dates;
    let steps = |column: usize| Steps::sample(groups, |row| columns[column].values[row]);
    let leading = series(roles).next()?;
    // Dates that never change, such as the day of the export, are not the time of the rows.
    let changes = |&column: &usize| {
        let seconds = columns[column].dates.as_ref().map_or(&[][..], |dates| &dates.seconds);
        groups.rows == 1
            || groups.successors().any(|row| seconds[row] != seconds[row - 1] && !seconds[row].is_nan())
    };
    let first_dates = (0..roles.len()).filter(is_dates).find(changes);
    if first_dates.is_some_and(|dates| dates < leading) {
        return first_dates;
    }
    let is_time = |&column: &usize| {
        let (name, steps) = (&columns[column].name, steps(column));
        let rises = steps.share(|step| step >= 0.0) >= 0.9 && steps.share(|step| step > 0.0) > 0.0;
        let fits = || {
            let values = &columns[column].values;
            let is_dense = |grid: grid::Grid| 2 * grid.gaps.len() < groups.rows;
            values.iter().all(|value| value.is_finite())
                && grid::fit(groups, |row| values[row]).is_ok_and(is_dense)
        };
        let is_steady = || groups.rows > 2 && (steps.steady_share() >= 0.8 || (rises && fits()));
        match (column == leading, is_time_name(name)) {
            // `T` is as often a temperature.
            (true, true) => {
                rises
                    || !name.to_ascii_lowercase().split(|c: char| !c.is_alphabetic()).take(1).eq(["t"])
                    || is_steady()
            }
            (true, false) => is_steady() || dates::from_compact(&columns[column].values).is_some(),
            (false, named) => named && is_steady(),
        }
    };
    let has_company = series(roles).count() > 1
        || (is_time_name(&columns[leading].name)
            && (0..roles.len()).any(|c| roles[c] == Role::Empty && columns[c].is_named));
    // A bare running number gives way to a column that is called time.
    let is_counter =
        |&column: &usize| counts_rows(&columns[column].values) && !is_time_name(&columns[column].name);
    let candidates: Vec<_> = series(roles)
        .filter(|_| has_company)
        .filter(|&c| c == leading || is_time_name(&columns[c].name))
        .filter(is_time)
        .collect();
    let named_first =
        candidates.iter().copied().find(|column| !is_counter(column) && series(roles).count() > 2);
    let years_as_index =
        || index.filter(|&index| columns[index].values[0] > 1.0 && steps(index).steady_share() >= 0.8);
    first_dates.or(named_first).or(candidates.first().copied()).or_else(years_as_index)
}

/// A date and a time of day in neighbouring columns are one time.
fn take_dates(
    columns: &mut [RawColumn],
    roles: &mut [Role],
    chosen: usize,
    groups: &Groups,
) -> Result<Times, Error> {
    let is_clock = |column: usize| Some(columns.get(column)?.dates.as_ref()?.is_clock());
    let partner = [chosen + 1, chosen.wrapping_sub(1)]
        .into_iter()
        .find(|&other| is_clock(other).is_some_and(|other| Some(!other) == is_clock(chosen)));
    let is_clock_alone = partner.is_none() && is_clock(chosen) == Some(true);
    let named = partner.filter(|_| !columns[chosen].is_named).unwrap_or(chosen);
    let name = columns[named].name.clone();

    let (mut values, mut offset) = (vec![0.0; groups.rows], None);
    for column in [Some(chosen), partner].into_iter().flatten() {
        let Some(dates) = columns[column].dates.take() else { continue };
        offset = offset.or(dates.offset());
        if let Some(problem) = dates.problem {
            return Err(problem);
        }
        values.iter_mut().zip(dates.seconds).for_each(|(sum, part)| *sum += part);
        roles[column] = Role::Time;
    }
    let spelling = if is_clock_alone {
        // A clock that falls back by most of a day has passed midnight.
        for row in groups.successors() {
            values[row] += DAY * ((values[row - 1] - values[row]) / DAY + 0.25).floor().max(0.0);
        }
        Spelling::Clock
    } else if values.iter().all(|time| time % DAY == 0.0) {
        Spelling::Date
    } else {
        Spelling::DateTime { offset }
    };
    Ok(Times { name, values, spelling })
}

/// Plain numbers, unless they spell dates: 20240131, or a `year` with `month` and `day` columns beside it.
fn take_numbers(columns: &mut [RawColumn], roles: &mut [Role], chosen: usize) -> Result<Times, Error> {
    match columns[chosen].problem.take() {
        Some(Error::NotANumber { line, column, text } | Error::Infinite { line, column, text }) => {
            return Err(Error::NotATime { line, column, text });
        }
        Some(problem) => return Err(problem),
        None => {}
    }
    let (name, values) = (columns[chosen].name.clone(), std::mem::take(&mut columns[chosen].values));
    let called =
        |wanted: &str| series(roles).find(|&column| columns[column].name.eq_ignore_ascii_case(wanted));
    if let Some(month) = called("month").filter(|_| name.eq_ignore_ascii_case("year")) {
        let day = called("day");
        let date = |(row, &year): (usize, &f64)| {
            dates::from_parts(
                year,
                columns[month].values[row],
                day.map_or(1.0, |day| columns[day].values[row]),
            )
        };
        if let Some(values) = values.iter().enumerate().map(date).collect() {
            [Some(month), day].into_iter().flatten().for_each(|column| roles[column] = Role::Time);
            return Ok(Times { name, values, spelling: Spelling::Date });
        }
    }
    Ok(match dates::from_compact(&values) {
        Some(values) => Times { name, values, spelling: Spelling::Date },
        None => Times { name, values, spelling: Spelling::Number },
    })
}
