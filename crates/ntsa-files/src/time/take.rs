//! Takes the times out of the column, or columns, that hold them.

use super::axis::Times;
use super::calendar::DAY;
use super::dates;
use super::spelling::Spelling;
use crate::Error;
use crate::collect::RawColumn;
use crate::groups::Groups;
use crate::roles::{Role, series};

/// A date and a time of day in neighbouring columns are one time.
pub(crate) fn take_dates(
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
pub(crate) fn take_numbers(
    columns: &mut [RawColumn],
    roles: &mut [Role],
    chosen: usize,
) -> Result<Times, Error> {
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
