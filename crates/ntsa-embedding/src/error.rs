use ntsa_neighbors::Cancelled;

use crate::MAX_MATRIX_VALUES;

/// Why a series could not be analysed. Positions count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("the sample at index {index} is infinite; use NaN for a missing sample")]
    Infinite { index: usize },
    #[error("the series is constant: all {present} samples equal {value}")]
    Constant { present: usize, value: f64 },
    #[error("the series is constant within each of its {groups} groups")]
    ConstantGroups { groups: usize },
    #[error("the series is too short for {purpose}: it has {len} samples and needs at least {needed}")]
    TooShort { purpose: &'static str, len: usize, needed: usize },
    #[error(
        "gaps or group boundaries leave {found} complete vectors of {dim} values at lag {lag}, and at least \
         {needed} are needed"
    )]
    TooFewVectors { dim: usize, lag: usize, found: usize, needed: usize },
    #[error(
        "at dimension {dim}, none of {queries} queries has a distinct neighbour among {rows} rows outside the \
         Theiler window of {theiler}"
    )]
    NoNeighbours { dim: usize, queries: usize, rows: usize, theiler: usize },
    #[error("{name} must be {}, not {value}", allowed(*min, *max))]
    Count { name: &'static str, value: usize, min: usize, max: usize },
    #[error("{name} must be between {min} and {max}, not {value}")]
    Real { name: &'static str, value: f64, min: f64, max: f64 },
    #[error("a group starts at {start}, but the series has {len} samples")]
    GroupPastEnd { start: usize, len: usize },
    #[error("the series differ in length: {expected} and {found}")]
    LengthMismatch { expected: usize, found: usize },
    #[error("the series differ in their groups")]
    GroupMismatch,
    #[error("the samples lie {stride} apart in memory; copy them into a contiguous array first")]
    NotContiguous { stride: isize },
    #[error("a term refers to variable {variable}, but there are {variables} variables")]
    UnknownVariable { variable: usize, variables: usize },
    #[error("a matrix of {rows} by {columns} values exceeds the limit of {MAX_MATRIX_VALUES}")]
    MatrixTooLarge { rows: usize, columns: usize },
    #[error("a matrix of {rows} by {columns} values takes {} MiB, which is more memory than there is", (rows * columns) >> 17)]
    OutOfMemory { rows: usize, columns: usize },
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Neighbors(ntsa_neighbors::Error),
}

fn allowed(min: usize, max: usize) -> String {
    if max == usize::MAX { format!("at least {min}") } else { format!("between {min} and {max}") }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<ntsa_neighbors::Error> for Error {
    fn from(error: ntsa_neighbors::Error) -> Self {
        if error.is_cancelled() { Self::Cancelled } else { Self::Neighbors(error) }
    }
}

impl Error {
    /// Whether an observer stopped the work, as opposed to a fault in the input.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Cancelled)
    }
}
