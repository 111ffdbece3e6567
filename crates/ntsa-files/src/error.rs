//! Why a file or a column could not be read.

use std::io;

/// Why a file or a column could not be read.
///
/// Lines count from 1, as in an editor; in a workbook or an array they are row numbers. Messages leave out
/// the file's name, which the caller knows, and name the `ntsa` flag that settles the matter.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum Error {
    /// The input could not be opened or read.
    #[error("{message}")]
    Io { kind: io::ErrorKind, message: String },
    /// An option has a value that makes no sense.
    #[error("{flag} takes {expected}, not `{value}`")]
    BadOption { flag: &'static str, value: String, expected: &'static str },
    /// The input is of a kind that is not read.
    #[error("this is {found}; {advice}")]
    Unsupported { found: String, advice: &'static str },
    /// A workbook or an array is cut short or corrupt.
    #[error("this is not a readable {format}: {reason}")]
    Damaged { format: &'static str, reason: String },
    /// There are no rows below the header, or nothing at all.
    #[error("the file is empty: it has no rows of data")]
    Empty,

    /// The input is past a limit on bytes.
    #[error("the file is larger than the limit of {} MiB; split it or keep fewer columns", limit >> 20)]
    FileTooLarge { limit: u64 },
    /// A line is past [`MAX_LINE_BYTES`](crate::MAX_LINE_BYTES).
    #[error("line {line} is longer than the limit of {} MiB; put each sample on its own line", limit >> 20)]
    LineTooLong { line: u64, limit: usize },
    /// The table is past [`MAX_COLUMNS`](crate::MAX_COLUMNS).
    #[error("{columns} columns are more than the limit of {limit}; a series must run down a column")]
    TooManyColumns { columns: usize, limit: usize },
    /// The table is past [`MAX_CELLS`](crate::MAX_CELLS).
    #[error("{rows} rows of {columns} columns are more than the limit of {limit} cells")]
    TooManyCells { rows: usize, columns: usize, limit: usize },
    /// The table is past [`MAX_GROUPS`](crate::MAX_GROUPS).
    #[error("the --group column has more than the limit of {limit} different labels")]
    TooManyGroups { limit: usize },

    /// A row has more cells than the table has columns.
    #[error(
        "line {line} has {cells} cells where the table has {columns}; \
         if the cells were split wrongly, say how with --separator or --decimal"
    )]
    ExtraCells { line: u64, cells: usize, columns: usize },
    /// A row of a space-aligned table lacks a cell, and nothing shows which.
    #[error(
        "line {line} has {cells} of the table's {columns} space-separated cells; write NA for a missing one"
    )]
    AbsentCells { line: u64, cells: usize, columns: usize },
    /// A quote is opened and never closed.
    #[error("line {line} opens a quote that is never closed")]
    OpenQuote { line: u64 },
    /// A comma may be the separator or the decimal mark.
    #[error(
        "line {line}: `{text}` may be one number or two; \
         pass --decimal , if it is one, or --separator , if it is two"
    )]
    AmbiguousComma { line: u64, text: String },
    /// A mark may be the decimal mark or group thousands.
    #[error(
        "line {line}, column `{column}`: the mark in `{text}` may be decimal or group thousands; \
         name the decimal mark with --decimal . or --decimal ,"
    )]
    AmbiguousNumber { line: u64, column: String, text: String },
    /// A column of numbers holds text.
    #[error("line {line}, column `{column}`: `{text}` is not a number; {}", number_advice(text))]
    NotANumber { line: u64, column: String, text: String },
    /// A column of numbers holds an infinity.
    #[error(
        "line {line}, column `{column}`: `{text}` is infinite; if it marks a missing sample, name it with --missing"
    )]
    Infinite { line: u64, column: String, text: String },

    /// No column has this name or position.
    #[error("there is no column `{wanted}`; the columns are {}", list(columns))]
    NoSuchColumn { wanted: String, columns: Vec<String> },
    /// Several columns have this name.
    #[error("columns {first} and {second} are both called `{wanted}`; give the position instead")]
    AmbiguousColumn { wanted: String, first: usize, second: usize },
    /// There are several series and none was chosen.
    #[error("the file holds {} series ({}); choose one with --column", series.len(), list(series))]
    SeveralSeries { series: Vec<String> },
    /// No column holds a series.
    #[error("no column holds a series of numbers; the columns are {}", list(columns))]
    NoSeries { columns: Vec<String> },
    /// The chosen column holds something else.
    #[error("column `{column}` holds {holds}, not a series")]
    NotASeries { column: String, holds: &'static str },
    /// No sheet has this name or position.
    #[error("there is no sheet `{wanted}`; --sheet takes one of {}", list(sheets))]
    NoSuchSheet { wanted: String, sheets: Vec<String> },
    /// Several sheets hold numbers and none was chosen.
    #[error("several sheets hold numbers ({}); choose one with --sheet", list(sheets))]
    SeveralSheets { sheets: Vec<String> },
    /// A row belongs to no group.
    #[error("line {line}: the --group column `{column}` is empty")]
    NoGroup { line: u64, column: String },

    /// A cell of the time column is empty or unreadable.
    #[error("line {line}, column `{column}`: {}; correct it, or {AS_THEY_COME}", no_time(text))]
    NotATime { line: u64, column: String, text: String },
    /// The dates make sense with either the day or the month first.
    #[error(
        "line {line}, column `{column}`: `{text}` may have the day or the month first; \
         pass --date-order dmy or --date-order mdy"
    )]
    AmbiguousDate { line: u64, column: String, text: String },
    /// A time is earlier than the one before it.
    #[error(
        "line {line}, column `{column}`: times are out of order, {time} follows {previous}; \
         sort the rows oldest first, name a column of sites or runs with --group, or {AS_THEY_COME}"
    )]
    UnsortedTime { line: u64, column: String, time: String, previous: String },
    /// A time equals the one before it.
    #[error(
        "line {line}, column `{column}`: the time {time} is repeated; \
         remove the duplicate, name a column of sites or runs with --group, or {AS_THEY_COME}"
    )]
    RepeatedTime { line: u64, column: String, time: String },
    /// The times do not lie on an even grid.
    #[error(
        "line {line}, column `{column}`: times are irregular, {time} follows {previous} where the usual \
         step is {step}; resample the series evenly, or {AS_THEY_COME}"
    )]
    IrregularTime { line: u64, column: String, time: String, previous: String, step: String },
    /// Filling in the absent times would swamp the data, or pass [`MAX_FILLED_ROWS`](crate::MAX_FILLED_ROWS).
    #[error(
        "line {line}, column `{column}`: the time jumps from {previous} to {time}, and {absent} absent rows \
         are more than the limit of {limit} for this file; correct the time, or {AS_THEY_COME}"
    )]
    TooManyAbsentRows { line: u64, column: String, time: String, previous: String, absent: u64, limit: usize },
}

const AS_THEY_COME: &str = "pass --time none to take the rows as they come";

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io { kind: error.kind(), message: error.to_string() }
    }
}

fn number_advice(text: &str) -> &'static str {
    if crate::cell::number::is_number(text.as_bytes()) {
        "its decimal mark is not the expected one, which --decimal sets"
    } else {
        "if it marks a missing sample, name it with --missing"
    }
}

fn no_time(text: &str) -> String {
    if text.is_empty() { "the time is missing".into() } else { format!("`{text}` is not a time") }
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 30;
    let shown: Vec<_> =
        names.iter().take(SHOWN).map(|name| format!("`{}`", excerpt(name.as_bytes()))).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// Text from a file, made short and safe to print on a terminal.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 60;
    let text = printable(&bytes[..bytes.len().min(4 * SHOWN + 4)]);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Text from a file, on one line and without control characters.
pub(crate) fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(char::is_control, " ")
}
