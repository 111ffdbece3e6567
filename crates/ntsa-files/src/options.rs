//! What the user can say about a file.

use std::str::FromStr;

use crate::Error;

/// Settings for reading a file. The default works everything out from the contents.
///
/// Error messages name each field by its flag in the `ntsa` command, given here in brackets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// Which column holds the times (`--time`).
    pub time: TimeColumn,
    /// The name or position of a column whose labels split the rows into separate records (`--group`).
    pub group: Option<String>,
    /// The name or position of the sheet to read from a workbook (`--sheet`).
    pub sheet: Option<String>,
    /// Further spellings of a missing sample (`--missing`). Numbers match by value: `-999` covers `-999.0`.
    pub missing: Vec<String>,
    /// The byte between cells (`--separator`). A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
    /// The decimal mark, `.` or `,` (`--decimal`). The other one may then group thousands.
    pub decimal: Option<char>,
    /// How to read dates such as `01/02/2024` (`--date-order`).
    pub date_order: Option<DateOrder>,
    /// Whether a row of column names stands above the data (`--header`).
    pub header: Option<bool>,
}

impl ReadOptions {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(mark) = self.decimal.filter(|mark| !matches!(mark, '.' | ',')) {
            return Err(Error::BadOption { flag: "--decimal", value: mark.into(), expected: "`.` or `,`" });
        }
        let unusable =
            |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"\"\r\n".contains(byte);
        match self.separator.filter(unusable) {
            Some(byte) => Err(Error::BadOption {
                flag: "--separator",
                value: byte.escape_ascii().to_string(),
                expected: "a punctuation mark, a space or a tab",
            }),
            None => Ok(()),
        }
    }
}

/// Which column holds the times. Parses from `auto`, `none`, or a column's name or position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TimeColumn {
    /// A column of dates, or a leading column of steadily stepping numbers, beside other columns.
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
