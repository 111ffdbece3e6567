//! A file that has been read.

use crate::groups::Groups;
use crate::roles::Role;
use crate::time::axis::Axis;
use crate::{Error, TimeStep};

/// One series of a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column<'a> {
    /// The name in the header, or the position counted from 1 if there is none.
    pub name: &'a str,
    /// One sample for each row of the table: finite, or NaN where it is missing.
    pub values: &'a [f64],
}

/// The series of a file, evenly spaced in time.
///
/// Rows count from 0, after groups have been stacked and absent times filled in.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) columns: Vec<StoredColumn>,
    pub(crate) groups: Groups,
    pub(crate) axis: Option<Axis>,
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct StoredColumn {
    pub name: String,
    pub role: Role,
    pub values: Vec<f64>,
    pub problem: Option<Error>,
}

impl StoredColumn {
    fn as_series(&self) -> Result<Column<'_>, Error> {
        let holds = match (self.role, &self.problem) {
            (_, Some(problem)) => return Err(problem.clone()),
            (Role::Series | Role::Index, _) => return Ok(Column { name: &self.name, values: &self.values }),
            (Role::Time, _) => "the times (--time none turns that off)",
            (Role::Dates, _) => "dates",
            (Role::Group, _) => "the --group labels",
            (Role::Text, _) => "text",
            (Role::Empty, _) => "only empty or missing cells",
        };
        Err(Error::NotASeries { column: self.name.clone(), holds })
    }
}

impl Table {
    /// The number of rows, which is the length of every series.
    pub fn len(&self) -> usize {
        self.groups.rows
    }

    /// Whether there are no rows. Never true: a file without data gives [`Error::Empty`].
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What was skipped or filled in, as sentences to show the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The names of the columns of numbers, other than time, group and index.
    pub fn series_names(&self) -> Vec<&str> {
        self.with_role(Role::Series).map(|column| column.name.as_str()).collect()
    }

    /// Every series with its name, or the error for its first bad cell.
    pub fn series(&self) -> Vec<(&str, Result<Column<'_>, Error>)> {
        self.with_role(Role::Series).map(|column| (column.name.as_str(), column.as_series())).collect()
    }

    /// The series with this name or at this position in the file, counted from 1; with `None`, the only one.
    ///
    /// An exact name comes first, then a name in another letter case, then a position.
    ///
    /// # Errors
    ///
    /// If the choice is missing, unknown or ambiguous, or the column holds text or an infinity.
    pub fn column(&self, wanted: Option<&str>) -> Result<Column<'_>, Error> {
        let names = || self.columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
        if let Some(wanted) = wanted {
            return self.columns[find_column(&names(), wanted)?].as_series();
        }
        let mut series = self.with_role(Role::Series);
        match (series.next(), series.next()) {
            (Some(only), None) => only.as_series(),
            (Some(_), Some(_)) => Err(Error::SeveralSeries {
                series: self.series_names().into_iter().map(String::from).collect(),
            }),
            // Quoting a cell says more than that there are no numbers.
            (None, _) => match self.with_role(Role::Text).last() {
                Some(text) => text.as_series(),
                None => Err(Error::NoSeries { columns: names() }),
            },
        }
    }

    /// The first row of every group but the first, ascending. Groups stand in order of first appearance.
    pub fn group_starts(&self) -> &[usize] {
        &self.groups.starts
    }

    /// The label of the row's group. `None` without groups, or past the last row.
    pub fn group_name(&self, row: usize) -> Option<&str> {
        self.groups.names.get(self.groups.containing(row)?).map(String::as_str)
    }

    /// The name of the time column, if there is one.
    pub fn time_name(&self) -> Option<&str> {
        self.axis.as_ref().map(|axis| axis.name.as_str())
    }

    /// The time between rows. `None` without a time column, or if no group has two rows.
    pub fn time_step(&self) -> Option<TimeStep> {
        self.axis.as_ref()?.step()
    }

    /// The time `ahead` steps after `row`, as an ISO 8601 date or time or as a plain number.
    ///
    /// The calendar of the row's group continues past both its ends, so the step after 31 January in a series
    /// of month ends is the last of February. `None` without a time column, or if `row` is past the last row.
    pub fn time_label(&self, row: usize, ahead: isize) -> Option<String> {
        self.axis.as_ref()?.label(row, ahead, self.groups.range(self.groups.containing(row)?))
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &StoredColumn> {
        self.columns.iter().filter(move |column| column.role == role)
    }
}

/// The index of the column with this name, in any letter case if that is unambiguous, or at this position.
pub(crate) fn find_column(names: &[impl AsRef<str>], wanted: &str) -> Result<usize, Error> {
    let wanted = wanted.trim();
    for fold in [str::to_owned, str::to_lowercase] {
        let mut matches = (0..names.len()).filter(|&index| fold(names[index].as_ref()) == fold(wanted));
        match (matches.next(), matches.next()) {
            (Some(only), None) => return Ok(only),
            (Some(first), Some(second)) => {
                return Err(Error::AmbiguousColumn {
                    wanted: wanted.into(),
                    first: first + 1,
                    second: second + 1,
                });
            }
            (None, _) => {}
        }
    }
    match wanted.parse::<usize>() {
        Ok(position) if (1..=names.len()).contains(&position) => Ok(position - 1),
        _ => Err(Error::NoSuchColumn {
            wanted: wanted.into(),
            columns: names.iter().map(|name| name.as_ref().into()).collect(),
        }),
    }
}
