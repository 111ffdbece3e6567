//! Why a table could not be made or used.

use crate::place::Place;
use crate::text::name_list;

/// Why a table could not be made or used.
///
/// Messages name the `ntsa` flag that settles the matter.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum Error {
    /// An option has a value that makes no sense.
    #[error("{flag} takes {expected}, not `{value}`")]
    BadOption { flag: &'static str, value: String, expected: &'static str },
    /// The table could not be spread or resampled.
    #[error(transparent)]
    Reshape(#[from] crate::ReshapeError),
    /// There are no rows.
    #[error("the table is empty: it has no rows of data")]
    Empty,
    /// Two columns of a draft differ in length.
    #[error("column `{column}` has {rows} rows where `{first}` has {expected}")]
    UnequalLengths { column: String, rows: usize, first: String, expected: usize },

    /// The table is past [`MAX_COLUMNS`](crate::MAX_COLUMNS).
    #[error("{columns} columns are more than the limit of {limit}; a series must run down a column")]
    TooManyColumns { columns: usize, limit: usize },
    /// The table is past [`MAX_CELLS`](crate::MAX_CELLS).
    #[error("{rows} rows of {columns} columns are more than the limit of {limit} cells")]
    TooManyCells { rows: usize, columns: usize, limit: usize },
    /// The table is past [`MAX_GROUPS`](crate::MAX_GROUPS).
    #[error("the --group column has more than the limit of {limit} different labels")]
    TooManyGroups { limit: usize },

    /// A mark may be the decimal mark or group thousands.
    #[error(
        "{place}, column `{column}`: the mark in `{text}` may be decimal or group thousands; \
         name the decimal mark with --decimal . or --decimal ,"
    )]
    AmbiguousNumber { place: Place, column: String, text: String },
    /// A column of numbers holds text.
    #[error("{place}, column `{column}`: `{text}` is not a number; {NAME_AS_MISSING}")]
    NotANumber { place: Place, column: String, text: String },
    /// A number has another decimal mark than the rest of its column.
    #[error(
        "{place}, column `{column}`: `{text}` is not a number; \
         its decimal mark is not the expected one, which --decimal sets"
    )]
    OtherDecimalMark { place: Place, column: String, text: String },
    /// A part of a table has a bad cell, like the one that is quoted for another part.
    #[error("{place}, column `{column}`: the cell holds no finite number; {NAME_AS_MISSING}")]
    BadCell { place: Place, column: String },
    /// A column of numbers holds an infinity.
    #[error("{place}, column `{column}`: `{text}` is infinite; {NAME_AS_MISSING}")]
    Infinite { place: Place, column: String, text: String },

    /// No column has this name or position.
    #[error("there is no column `{wanted}`; the columns are {}", name_list(columns))]
    NoSuchColumn { wanted: String, columns: Vec<String> },
    /// Several columns have this name.
    #[error("columns {first} and {second} are both called `{wanted}`; give the position instead")]
    AmbiguousColumn { wanted: String, first: usize, second: usize },
    /// There are several series and none was chosen.
    #[error("the file holds {} series ({}); choose one with --column", series.len(), name_list(series))]
    SeveralSeries { series: Vec<String> },
    /// No column holds a series.
    #[error("no column holds a series of numbers; the columns are {}", name_list(columns))]
    NoSeries { columns: Vec<String> },
    /// The chosen column holds something else.
    #[error("column `{column}` holds {holds}, not a series")]
    NotASeries { column: String, holds: &'static str },
    /// The chosen column could not be converted.
    #[error("column `{column}` cannot be used: {reason}")]
    Unusable { column: String, reason: String },
    /// A row belongs to no group.
    #[error("{place}: the {flag} column `{column}` is empty")]
    NoGroup { place: Place, flag: &'static str, column: String },

    /// A cell of the time column is empty or unreadable.
    #[error("{place}, column `{column}`: {}; correct it, or remove the row", no_time(text))]
    NotATime { place: Place, column: String, text: String },
    /// The dates make sense with either the day or the month first.
    #[error(
        "{place}, column `{column}`: `{text}` may have the day or the month first; \
         pass --date-order dmy or --date-order mdy"
    )]
    AmbiguousDate { place: Place, column: String, text: String },
    /// A time is earlier than the one before it.
    #[error("{place}, column `{column}`: times are out of order, {time} follows {previous}; {advice}")]
    UnsortedTime { place: Place, column: String, time: String, previous: String, advice: Box<str> },
    /// A time equals the one before it.
    #[error("{place}, column `{column}`: the time {time} is repeated; {advice}")]
    RepeatedTime { place: Place, column: String, time: String, advice: Box<str> },
    /// The times do not lie on an even grid.
    #[error(
        "{place}, column `{column}`: times are irregular, {time} follows {previous} where the usual \
         step is {step}; {advice}"
    )]
    IrregularTime {
        place: Place,
        column: String,
        time: String,
        previous: String,
        step: Box<str>,
        advice: Box<str>,
    },
    /// A stream's second row was passed on before the step showed that a row ahead of it is absent.
    #[error("{place}, column `{column}`: a row is absent just after the first; start the stream at this row")]
    AbsentAtStart { place: Place, column: String },
    /// Filling in the absent times would swamp the data, or pass [`MAX_FILLED_ROWS`](crate::MAX_FILLED_ROWS).
    #[error(
        "{place}, column `{column}`: the time jumps from {previous} to {time}, and {absent} absent rows \
         are more than the limit of {limit} for this file; correct the time, or split the file there"
    )]
    TooManyAbsentRows {
        place: Place,
        column: String,
        time: String,
        previous: String,
        absent: u64,
        limit: usize,
    },

    /// Text is no span.
    #[error(
        "`{span}` is not a range; write rows counted from 1 as 41-240, or times as 1996..2000 or \
         1996-03..1996-06-15"
    )]
    UnreadableSpan { span: String },
    /// A list of spans is empty.
    #[error("the list of ranges is empty")]
    NoSpans,
    /// A span ends before it starts.
    #[error("the range `{span}` runs backwards; put the earlier end first")]
    BackwardSpan { span: String },
    /// A span of rows passes the last one.
    #[error("the range `{span}` goes past the end: there are {rows} rows{}", times_instead(times.as_deref()))]
    SpanPastEnd { span: String, rows: usize, times: Option<String> },
    /// No row lies in a span.
    #[error("the range `{span}` holds no rows; {table}")]
    EmptySpan { span: String, table: String },
    /// A span has dates where the table has numbers, or the like.
    #[error("the range `{span}` is not written like the table's rows or times; {table}")]
    WrongKindOfSpan { span: String, table: String },

    /// One of two tables to be joined has no time column.
    #[error("the tables cannot be aligned: the {table} has no times")]
    JoinWithoutTimes { table: &'static str },
    /// Two tables to be joined have times that cannot be compared.
    #[error(
        "the tables cannot be aligned: the times of the first are {first}, and those of the second are {second}"
    )]
    DifferentKindsOfTime { first: &'static str, second: &'static str },
    /// Two tables to be joined have different steps.
    #[error("the tables cannot be aligned: the first has steps of {first}, and the second of {second}")]
    DifferentSteps { first: String, second: String },
    /// The times of one table fall between those of the other.
    #[error(
        "the tables cannot be aligned: their times are offset, with {one} in one and {other} in the other"
    )]
    OffsetGrids { one: String, other: String },
    /// Two tables to be joined share no time.
    #[error("the tables share no time: the first runs {first}, and the second {second}")]
    NoOverlap { first: String, second: String },
    /// Two tables to be joined have a column of the same name.
    #[error("both tables have a column called `{name}`; rename one")]
    RepeatedSeries { name: String },
}

impl Error {
    /// Replaces the advice of an error about the order or the spacing of times.
    pub(crate) fn with_advice(mut self, better: String) -> Self {
        if let Self::UnsortedTime { advice, .. }
        | Self::RepeatedTime { advice, .. }
        | Self::IrregularTime { advice, .. } = &mut self
        {
            *advice = better.into();
        }
        self
    }
}

const NAME_AS_MISSING: &str = "if it marks a missing sample, name it with --missing";

fn no_time(text: &str) -> String {
    if text.is_empty() { "the time is missing".into() } else { format!("`{text}` is not a time") }
}

fn times_instead(times: Option<&str>) -> String {
    times.map(|times| format!(", {times}; a range of times is written A..B")).unwrap_or_default()
}
