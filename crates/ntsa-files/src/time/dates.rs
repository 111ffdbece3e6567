//! Reads a column of dates, and settles whether the day or the month comes first.

use jiff::civil::Date;

use super::calendar::{date_of, midnight};
use crate::DateOrder::{self, DayFirst, MonthFirst};
use crate::Error;
use crate::cell::date::{self, Stamp};
use crate::error::excerpt;

pub(crate) struct Dates {
    /// Known once given, or once a cell reads in only one order.
    order: Option<DateOrder>,
    /// Seconds since 1970; with the day first while the order is unknown.
    pub seconds: Vec<f64>,
    /// The other reading, kept from the first ambiguous cell until the order is known.
    month_first: Vec<f64>,
    first: Option<Stamp>,
    ambiguity: Option<Error>,
    pub problem: Option<Error>,
}

impl Dates {
    pub fn new(order: Option<DateOrder>) -> Self {
        Self {
            order,
            seconds: Vec::new(),
            month_first: Vec::new(),
            first: None,
            ambiguity: None,
            problem: None,
        }
    }

    /// Whether the cells are times of day with no date.
    pub fn is_clock(&self) -> bool {
        self.first.is_some_and(|first| !first.has_date())
    }

    /// The offset from UTC of the first cell. All the others are moved to it.
    pub fn offset(&self) -> Option<i32> {
        self.first?.offset
    }

    pub fn push(&mut self, cell: &[u8], line: u64, column: &str) {
        let seconds = self.read(cell, line, column).unwrap_or_else(|| {
            self.problem.get_or_insert_with(|| Error::NotATime {
                line,
                column: column.into(),
                text: excerpt(cell),
            });
            f64::NAN
        });
        self.seconds.push(seconds);
        if self.ambiguity.is_some() && self.month_first.len() < self.seconds.len() {
            self.month_first.push(seconds);
        }
    }

    fn read(&mut self, cell: &[u8], line: u64, column: &str) -> Option<f64> {
        let stamp = date::parse(cell)?;
        let first = *self.first.get_or_insert(stamp);
        if stamp.has_date() != first.has_date() {
            return None;
        }
        let shift = first.offset.zip(stamp.offset).map_or(0.0, |(first, this)| f64::from(first - this));
        let reading = |order| stamp.seconds(order).map(|seconds| seconds + shift);
        if self.order.is_none() {
            match (reading(DayFirst), reading(MonthFirst)) {
                (None, _) => self.settle(MonthFirst),
                (_, None) => self.settle(DayFirst),
                (Some(one), Some(other)) if one != other => {
                    if self.ambiguity.is_none() {
                        self.ambiguity =
                            Some(Error::AmbiguousDate { line, column: column.into(), text: excerpt(cell) });
                        self.month_first = self.seconds.clone();
                    }
                    self.month_first.push(other);
                }
                _ => {}
            }
        }
        reading(self.order.unwrap_or(DayFirst))
    }

    fn settle(&mut self, order: DateOrder) {
        let month_first = std::mem::take(&mut self.month_first);
        if self.ambiguity.take().is_some() && order == MonthFirst {
            self.seconds = month_first;
        }
        self.order = Some(order);
    }

    /// Ends the column. If no cell has shown the order, `problem` says so, unless the series is monthly: over
    /// several years, the field that never changes is the day.
    pub fn finish(&mut self) {
        let is_monthly = |seconds: &[f64]| {
            let mut dates = seconds.iter().filter_map(|&time| date_of(time));
            let Some(first) = dates.next() else { return false };
            dates.clone().any(|date| date.year() != first.year())
                && dates.all(|date| date.day() == first.day())
        };
        if self.ambiguity.is_some() {
            match (is_monthly(&self.seconds), is_monthly(&self.month_first)) {
                (true, false) => self.settle(DayFirst),
                (false, true) => self.settle(MonthFirst),
                _ => self.problem = self.problem.take().or(self.ambiguity.take()),
            }
        }
    }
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
