//! A column on its way from a draft to a table.

use std::sync::Arc;

use super::stack::{Origin, RowOrder};
use crate::cells::Cells;
use crate::cells::bad_cell::{BadCell, Fault};
use crate::cells::dates::Dates;
use crate::cells::labels::{Labels, NO_LABEL};
use crate::cells::numbers::Numbers;
use crate::error::Error;
use crate::limits::MAX_GROUPS;
use crate::names::name_or_position;
use crate::place::Numbering;
use crate::role::Role;
use crate::time::spelling::Spelling;

#[derive(Clone)]
pub(super) struct RawColumn {
    pub name: String,
    pub is_named: bool,
    pub role: Role,
    /// Numbers, or seconds in a column of dates. NaN is missing and an infinity is a bad cell. Empty for
    /// labels.
    pub values: Vec<f64>,
    /// The cells are times of day with no date.
    pub is_clock: bool,
    pub utc_offset: Option<i32>,
    /// The numbers run 0, 1, 2 or 1, 2, 3, either in the draft or once the groups are stacked.
    pub counts_rows: bool,
    /// The cells of a column of text, in the order of the draft.
    pub labels: Option<Arc<Labels>>,
    /// What is wrong with the column as a whole.
    pub problem: Option<Error>,
    first_bad: Option<BadCell>,
}

impl RawColumn {
    /// A column with no cells yet.
    pub fn named(name: &str, index: usize) -> Self {
        Self {
            name: name_or_position(name, index),
            is_named: !name.is_empty(),
            role: Role::Empty,
            values: Vec::new(),
            is_clock: false,
            utc_offset: None,
            counts_rows: false,
            labels: None,
            problem: None,
            first_bad: None,
        }
    }

    /// A column of times that were worked out.
    pub fn of_times(name: &str, values: Vec<f64>, spelling: Spelling) -> Self {
        Self {
            role: if spelling == Spelling::Number { Role::Series } else { Role::Dates },
            values,
            is_clock: spelling == Spelling::Clock,
            utc_offset: spelling.utc_offset(),
            ..Self::named(name, 0)
        }
    }

    /// A series whose `values` come from several columns, and which quotes the earliest of their bad cells.
    pub fn merged(name: &str, sources: &[&Self], values: Vec<f64>) -> Self {
        let first_bad =
            sources.iter().filter_map(|source| source.first_bad.clone()).min_by_key(|bad| bad.row);
        Self { role: Role::Series, values, first_bad, ..Self::named(name, 0) }
    }

    /// A column that gives `problem` if it is used.
    pub fn unusable(name: &str, problem: Error) -> Self {
        Self { role: Role::Unusable, problem: Some(problem), ..Self::named(name, 0) }
    }

    /// What is left of a column that is no series, in a table with other rows.
    pub fn without_cells(&self) -> Self {
        let holds = match self.role {
            Role::Index => "row numbers",
            Role::Dates => "dates",
            role => return Self { role, problem: self.problem.clone(), ..Self::named(&self.name, 0) },
        };
        Self::unusable(&self.name, Error::NotASeries { column: self.name.clone(), holds })
    }

    /// Takes the cells, and the role that they suggest.
    pub fn fill(&mut self, cells: Cells, numbering: &Numbering) {
        match cells {
            Cells::Numbers(numbers) => self.fill_numbers(numbers),
            Cells::Dates(dates) => self.fill_dates(dates, numbering),
            Cells::Labels(Labels { flaw: Some(reason), .. }) | Cells::Unusable { reason } => {
                self.role = Role::Unusable;
                self.problem = Some(Error::Unusable { column: self.name.clone(), reason });
            }
            Cells::Labels(labels) if labels.names.is_empty() => {
                self.values = vec![f64::NAN; labels.codes.len()]
            }
            Cells::Labels(labels) => match Dates::from_labels(&labels) {
                Some(dates) => self.fill_dates(dates, numbering),
                None => (self.role, self.labels) = (Role::Text, Some(Arc::new(labels))),
            },
        }
    }

    fn fill_numbers(&mut self, Numbers { values, texts, first_bad, kept_texts }: Numbers) {
        let numbers = || values.iter().filter(|value| value.is_finite());
        // Remarks may hold the odd number.
        self.role = if texts > 0 && texts > 10 * numbers().count() {
            Role::Text
        } else if first_bad.is_none() && numbers().next().is_none() {
            Role::Empty
        } else {
            Role::Series
        };
        self.labels = (self.role == Role::Text).then(|| Arc::new(kept_texts.labels));
        self.counts_rows = counts_rows(&values);
        self.values = values;
        self.first_bad = first_bad;
    }

    fn fill_dates(&mut self, mut dates: Dates, numbering: &Numbering) {
        if let Some(BadCell { row, text, .. }) = dates.finish() {
            self.problem =
                Some(Error::AmbiguousDate { place: numbering.place(row), column: self.name.clone(), text });
        }
        self.role = Role::Dates;
        self.is_clock = dates.is_clock();
        self.utc_offset = dates.offset();
        self.values = dates.seconds;
        self.first_bad = dates.first_bad;
    }

    /// Takes the role of `--by`, `--group` or `--names`, and gives back the cells as a label for every row.
    pub fn fill_as_labels(
        &mut self,
        cells: Cells,
        role: Role,
        numbering: &Numbering,
    ) -> Result<Labels, Error> {
        self.role = role;
        let column = self.name.clone();
        let labels = match cells {
            Cells::Labels(Labels { flaw: Some(reason), .. }) | Cells::Unusable { reason } => {
                return Err(Error::Unusable { column, reason });
            }
            Cells::Labels(labels) => labels,
            Cells::Numbers(Numbers { first_bad: Some(bad), .. }) => {
                return Err(bad.fault.at(numbering.place(bad.row), &column, bad.text.as_bytes()));
            }
            Cells::Numbers(numbers) => Labels::from_values(&numbers.values, |value| Some(value.to_string()))?,
            Cells::Dates(dates) => {
                let spelling = match dates.is_clock() {
                    true => Spelling::Clock,
                    false => Spelling::of_dates(&dates.seconds, dates.offset()),
                };
                Labels::from_values(&dates.seconds, |time| spelling.write(time))?
            }
        };
        if labels.names.len() > MAX_GROUPS {
            return Err(Error::TooManyGroups { limit: MAX_GROUPS });
        }
        if let Some(row) = labels.codes.iter().position(|&code| code == NO_LABEL) {
            let flag = match role {
                Role::By => "--by",
                Role::Names => "--names",
                _ => "--group",
            };
            return Err(Error::NoGroup { place: numbering.place(row), flag, column });
        }
        Ok(labels)
    }

    pub fn reorder(&mut self, order: &RowOrder) {
        order.apply(&mut self.values);
        self.counts_rows = self.counts_rows || counts_rows(&self.values);
    }

    /// Moves the rows from `first_row` on into a column of their own.
    pub fn split_off(&mut self, first_row: usize) -> Self {
        let mut values = std::mem::take(&mut self.values);
        let mut part = self.clone();
        if first_row == 0 || values.is_empty() {
            values.shrink_to_fit();
            part.values = values;
        } else {
            part.values = values.split_off(first_row);
            self.values = values;
        }
        part
    }

    /// Why the column is no series: its own problem, or else the first bad cell among these rows.
    pub fn problem_as_series(&self, origin: &Origin) -> Option<Error> {
        self.problem_among(0..self.values.len(), origin)
    }

    /// As [`Self::problem_as_series`], for some of the rows.
    pub fn problem_among(&self, rows: impl Iterator<Item = usize>, origin: &Origin) -> Option<Error> {
        if self.problem.is_some() {
            return self.problem.clone();
        }
        let first_bad = self.first_bad.as_ref()?;
        let row = self.earliest_row(rows, origin, f64::is_infinite)?;
        Some(match origin.in_draft(row) == first_bad.row {
            true => first_bad.fault.at(origin.place(row), &self.name, first_bad.text.as_bytes()),
            // Only the column's first bad cell was kept for quoting, and it lies in another part.
            false => Error::BadCell { place: origin.place(row), column: self.name.clone() },
        })
    }

    /// Takes out the values, if every one is a time.
    pub fn take_times(&mut self, origin: &Origin) -> Result<Vec<f64>, Error> {
        if let Some(problem) = &self.problem {
            return Err(problem.clone());
        }
        let is_bad_row =
            |row: &usize| self.first_bad.as_ref().is_some_and(|bad| bad.row == origin.in_draft(*row));
        let quoted =
            self.first_bad.as_ref().and_then(|bad| Some(((0..self.values.len()).find(is_bad_row)?, bad)));
        let (row, text) = match quoted {
            Some((row, bad)) if bad.fault == Fault::Ambiguous => {
                return Err(bad.fault.at(origin.place(row), &self.name, bad.text.as_bytes()));
            }
            Some((row, bad)) => (row, bad.text.clone()),
            None => match self.earliest_row(0..self.values.len(), origin, |time| !time.is_finite()) {
                Some(row) => (row, String::new()),
                None => {
                    self.role = Role::Time;
                    return Ok(std::mem::take(&mut self.values));
                }
            },
        };
        Err(Error::NotATime { place: origin.place(row), column: self.name.clone(), text })
    }

    /// Of the rows whose value passes the test, the one that comes first in the draft.
    fn earliest_row(
        &self,
        rows: impl Iterator<Item = usize>,
        origin: &Origin,
        test: impl Fn(f64) -> bool,
    ) -> Option<usize> {
        rows.filter(|&row| test(self.values[row])).min_by_key(|&row| origin.in_draft(row))
    }
}

/// The positions of the series.
pub(super) fn series(columns: &[RawColumn]) -> impl Iterator<Item = usize> {
    (0..columns.len()).filter(|&index| columns[index].role == Role::Series)
}

fn counts_rows(values: &[f64]) -> bool {
    values.first().is_some_and(|&first| {
        (first == 0.0 || first == 1.0) && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    })
}
