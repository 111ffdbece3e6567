//! What the user can say about the columns.

use std::str::FromStr;

use crate::error::Error;

/// Which columns of a [`Draft`](crate::Draft) hold the times and the groups, and how its rows are reshaped.
///
/// Error messages name each field by its flag in the `ntsa` command, given here in brackets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrangement {
    /// Which column holds the times (`--time`).
    pub time: TimeColumn,
    /// The name or position of a column whose labels split the rows into separate records (`--group`).
    pub group: Option<String>,
    /// The column of a long table whose labels name its series, which are spread into columns (`--names`).
    pub names: Option<String>,
    /// The step of an even calendar to average the rows into, such as `1month`, `15min` or `0.5` (`--resample`).
    pub resample: Option<String>,
    /// Read markers such as -999 as data, even far outside the rest of their column (`--keep-sentinels`).
    pub keep_sentinels: bool,
}

/// Which column holds the times. Parses from `auto`, `none`, or a column's name or position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TimeColumn {
    /// A column of dates, or a leading column of steadily stepping numbers, beside other columns. Years
    /// beside a column for each month are unfolded into one monthly series.
    #[default]
    Auto,
    /// No column is time, and rows are taken as they come.
    None,
    /// The column with this name, or at this position counted from 1.
    Column(String),
}

impl FromStr for TimeColumn {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text {
            "auto" => Self::Auto,
            "none" => Self::None,
            column => Self::Column(column.into()),
        })
    }
}

/// The order of day and month in dates that end with the year. Parses from `dmy` or `mdy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `01/02/2024` is 1 February.
    DayFirst,
    /// `01/02/2024` is 2 January.
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => {
                Err(Error::BadOption { flag: "--date-order", value: text.into(), expected: "`dmy` or `mdy`" })
            }
        }
    }
}
