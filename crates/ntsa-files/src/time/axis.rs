//! The checked time column of a table.

use std::ops::Range;

use super::TimeStep;
use super::calendar::Calendar;
use super::grid::{self, Gap, Misfit};
use super::spelling::Spelling;
use crate::groups::Groups;
use crate::{Error, MAX_FILLED_ROWS};

/// More absent rows than this for each row present points to a mistyped time, not to a gap.
const MAX_ABSENT_PER_ROW: usize = 20;

/// A column of times as read.
pub(crate) struct Times {
    pub name: String,
    pub values: Vec<f64>,
    pub spelling: Spelling,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    times: Vec<f64>,
    spelling: Spelling,
    calendar: Calendar,
    /// In the calendar's ticks.
    step: Option<f64>,
}

impl Axis {
    /// Checks the times, and gives the gaps that make them even. `line` gives a row's line in the file.
    pub fn fit(
        times: Times,
        groups: &Groups,
        line: impl Fn(usize) -> u64,
        notes: &mut Vec<String>,
    ) -> Result<(Self, Vec<Gap>), Error> {
        let Times { name, values, spelling } = times;
        if let Some(row) = values.iter().position(|time| !time.is_finite()) {
            return Err(Error::NotATime { line: line(row), column: name, text: String::new() });
        }
        let calendar = Calendar::of(&values, groups, spelling);
        let written = |row: usize| spelling.write(values[row]).unwrap_or_default();
        let place = |row: usize| (line(row), name.clone(), written(row), written(row - 1));
        let grid = grid::fit(groups, |row| calendar.tick(values[row])).map_err(|misfit| {
            let (Misfit::Unsorted { row } | Misfit::Repeated { row } | Misfit::Irregular { row, .. }) =
                misfit;
            let (line, column, time, previous) = place(row);
            let irregular = |step| calendar.step(step, spelling).to_string();
            match misfit {
                Misfit::Irregular { step, .. } => {
                    Error::IrregularTime { line, column, time, previous, step: irregular(step) }
                }
                _ if time == previous => Error::RepeatedTime { line, column, time },
                _ if values[row] < values[row - 1] => Error::UnsortedTime { line, column, time, previous },
                // Two days of the same month.
                _ => Error::IrregularTime { line, column, time, previous, step: irregular(1.0) },
            }
        })?;

        let absent = grid.gaps.iter().fold(0_usize, |sum, gap| sum.saturating_add(gap.rows));
        let limit = (MAX_ABSENT_PER_ROW * values.len()).clamp(1000, MAX_FILLED_ROWS);
        if let Some(widest) = grid.gaps.iter().max_by_key(|gap| gap.rows).filter(|_| absent > limit) {
            let (line, column, time, previous) = place(widest.before_row);
            return Err(Error::TooManyAbsentRows {
                line,
                column,
                time,
                previous,
                absent: absent as u64,
                limit,
            });
        }
        if matches!(calendar, Calendar::BusinessDays { .. }) {
            notes.push(format!("`{name}` has no Saturdays or Sundays, so a step is one business day"));
        }
        if grid.jitter > 0.05 {
            let percent = 100.0 * grid.jitter;
            notes.push(format!("the steps of `{name}` vary by up to {percent:.0}%, and were taken as even"));
        }
        let axis = Self { name, times: values, spelling, calendar, step: grid.step };
        if let Some(step) = axis.step().filter(|_| absent > 0) {
            let rows = if absent == 1 {
                "row was added as a missing sample"
            } else {
                "rows were added as missing samples"
            };
            let name = &axis.name;
            notes.push(format!(
                "{absent} absent {rows}, to keep `{name}` in steps of {step}; --time none turns this off"
            ));
        }
        Ok((axis, grid.gaps))
    }

    /// Inserts the absent times, evenly between their neighbours.
    pub fn fill(&mut self, gaps: &[Gap]) {
        grid::open_gaps(&mut self.times, gaps);
        let mut shift = 0;
        for gap in gaps {
            let first = gap.before_row + shift;
            let [from, to] = [first - 1, first + gap.rows].map(|row| self.calendar.tick(self.times[row]));
            for index in 0..gap.rows {
                let tick = from + (to - from) * (index + 1) as f64 / (gap.rows + 1) as f64;
                self.times[first + index] = self.calendar.time(tick).unwrap_or(f64::NAN);
            }
            shift += gap.rows;
        }
    }

    pub fn step(&self) -> Option<TimeStep> {
        self.step.map(|ticks| self.calendar.step(ticks, self.spelling))
    }

    /// The time `ahead` steps from `row`, whose group has the rows `group`.
    pub fn label(&self, row: usize, ahead: isize, group: Range<usize>) -> Option<String> {
        let nearest = row.saturating_add_signed(ahead).clamp(group.start, group.end - 1);
        let beyond = ahead as f64 - (nearest as f64 - row as f64);
        let mut time = self.times[nearest];
        if beyond != 0.0 {
            time = self.calendar.time(self.calendar.tick(time) + beyond * self.step?)?;
        }
        if let (Spelling::Number, Some(step)) = (self.spelling, self.step) {
            // Sums of steps end in noise: 0.30000000000000004, or 1e-17 for zero.
            let tolerance = 1e-6 * step;
            time = if time.abs() < tolerance { 0.0 } else { grid::shortest_near(time, tolerance) };
        }
        self.spelling.write(time)
    }
}
