use crate::{Cancelled, MAX_DIM, MAX_FIRST_TIME, MAX_MAGNITUDE, MAX_ROWS, MAX_TABLE_ENTRIES, MIN_MAGNITUDE};

/// Why points could not be viewed, indexed or searched. Rows count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("the dimension must be between 1 and {MAX_DIM}, not {dim}")]
    Dimension { dim: usize },
    #[error("the index holds points of dimension {expected}, but this one has {found}")]
    DimensionMismatch { expected: usize, found: usize },
    #[error("{values} values do not fill rows of {dim} coordinates")]
    Shape { values: usize, dim: usize },
    #[error("the columns differ in length: {expected} and {found}")]
    ColumnLength { expected: usize, found: usize },
    #[error("{rows} rows exceed the limit of {MAX_ROWS}")]
    TooManyRows { rows: usize },
    #[error("the value at index {index} is infinite")]
    Infinite { index: usize },
    #[error("the point has a missing coordinate")]
    MissingCoordinate,
    #[error(
        "the largest value is {magnitude:e}, outside {MIN_MAGNITUDE:e} to {MAX_MAGNITUDE:e} where squared \
         distances are exact; rescale the data"
    )]
    Magnitude { magnitude: f64 },
    #[error("row {row} is outside the points, whose rows are {start}..{end}")]
    RowOutOfRange { row: usize, start: usize, end: usize },
    #[error("row {row} is listed twice")]
    RepeatedRow { row: usize },
    #[error("the mask has {len} entries, but the rows need {needed}")]
    MaskLength { len: usize, needed: usize },
    #[error("group starts must ascend, but {start} follows {previous}")]
    GroupOrder { previous: usize, start: usize },
    #[error("the calendar needs a first time for each of {groups} groups, but has {times}")]
    CalendarLength { times: usize, groups: usize },
    #[error("group {group} begins at step {time} of the calendar, beyond the limit of {MAX_FIRST_TIME}")]
    TimeTooLarge { group: usize, time: usize },
    #[error("the minimum distance must be zero or more, not {value}")]
    MinDistance { value: f64 },
    #[error("radii must be zero or more and ascend, but radius {index} is {value}")]
    Radius { index: usize, value: f64 },
    #[error("{k} neighbours for each of {queries} queries exceed the limit of {MAX_TABLE_ENTRIES} entries")]
    TableTooLarge { queries: usize, k: usize },
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl Error {
    /// Whether an observer stopped the work, as opposed to a fault in the input.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Cancelled)
    }
}
