//! Converts between dates and seconds since 1970.

use std::ops::RangeInclusive;

use jiff::civil::{Date, ISOWeekDate, Weekday, date};
use jiff::{SignedDuration, ToSpan};

use super::names::Part;

pub(crate) const DAY: f64 = 86_400.0;

/// Daily rows are at least this far apart, with summer time and an unpunctual clock.
pub(crate) const SHORTEST_DAY: f64 = 22.0 * 3600.0;

const EPOCH: Date = date(1970, 1, 1);

/// Half of what a float of seconds since 1970 resolves, roughly.
pub(crate) const HALF_MICROSECOND: f64 = 5e-7;

/// The whole numbers that are more likely years than row numbers.
pub(crate) const USUAL_YEARS: RangeInclusive<f64> = 1000.0..=2500.0;

/// Seconds since 1970 at the start of the day.
pub(crate) fn midnight(date: Date) -> f64 {
    date.duration_since(EPOCH).as_secs() as f64
}

pub(crate) fn date_of(seconds: f64) -> Option<Date> {
    let days = Some((seconds / DAY).floor()).filter(|days| days.abs() < 1e7)?;
    EPOCH.checked_add(SignedDuration::from_hours(24 * days as i64)).ok()
}

/// The midnight so many months after the date of `seconds`.
pub(crate) fn months_later(seconds: f64, months: i8) -> Option<f64> {
    date_of(seconds)?.checked_add(months.months()).ok().map(midnight)
}

/// The midnight of a date whose parts are numbers in a table.
pub(crate) fn from_parts(year: f64, month: f64, day: f64) -> Option<f64> {
    let is_whole = [year, month, day].iter().all(|part| part.fract() == 0.0);
    Date::new(year as i16, month as i8, day as i8).ok().filter(|_| is_whole).map(midnight)
}

/// The dates of numbers such as 20240131 or 202401, if all of them are such.
pub(crate) fn from_compact(numbers: &[f64]) -> Option<Vec<f64>> {
    let has_days = *numbers.first()? >= 1e7;
    let convert = |&number: &f64| {
        let (months, day) = if has_days { ((number / 100.0).floor(), number % 100.0) } else { (number, 1.0) };
        let year = (months / 100.0).floor();
        from_parts(year, months % 100.0, day).filter(|_| (1600.0..2400.0).contains(&year))
    };
    numbers.iter().map(convert).collect()
}

/// The time that `value` names within the year, month, day, hour or minute that begins at `start`.
pub(crate) fn with_part(start: f64, part: Part, value: f64) -> Option<f64> {
    let date = date_of(start)?;
    let year = f64::from(date.year());
    let whole = |least: f64, greatest: f64| {
        Some(value).filter(|value| value.fract() == 0.0 && (least..=greatest).contains(value))
    };
    match part {
        Part::Year => from_parts(value, 1.0, 1.0),
        Part::Quarter => from_parts(year, 3.0 * whole(1.0, 4.0)? - 2.0, 1.0),
        Part::Month => from_parts(year, value, 1.0),
        Part::Week => {
            let monday = ISOWeekDate::new(date.year(), whole(1.0, 53.0)? as i8, Weekday::Monday).ok()?;
            Some(midnight(monday.date()))
        }
        Part::DayOfYear => Some(start + (whole(1.0, f64::from(date.days_in_year()))? - 1.0) * DAY),
        Part::Day => from_parts(year, f64::from(date.month()), value),
        Part::Hour => (0.0..=24.0).contains(&value).then_some(start + 3600.0 * value),
        Part::Minute => Some(start + 60.0 * whole(0.0, 59.0)?),
        Part::Second => (0.0..61.0).contains(&value).then_some(start + value),
    }
}

/// A time of day, counted on from the `previous` one: a clock that falls back by most of a day has passed midnight.
pub(crate) fn after_midnights(clock: f64, previous: f64) -> f64 {
    clock + DAY * ((previous - clock) / DAY + 0.25).floor().max(0.0)
}
