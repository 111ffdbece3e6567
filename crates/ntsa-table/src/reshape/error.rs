//! Why a table could not be reshaped.

use crate::place::Place;

/// Why a table could not be spread or resampled, or why a column did not survive that.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum ReshapeError {
    /// Rows can be spread or resampled only by their times.
    #[error("{flag} needs the time of each row; name the column that holds it with --time")]
    NoTimes { flag: &'static str },
    /// Two rows of a long table have the same time, group and label.
    #[error(
        "{place}: `{label}` has a second row for {time}{}, after {first}; remove it, name a column of sites \
         or runs with --group, or average the rows with --resample STEP",
        group.as_ref().map(|group| format!(" in group `{group}`")).unwrap_or_default()
    )]
    RepeatedLabel { place: Place, first: Place, label: String, time: String, group: Option<String> },
    /// Nearly all steps would be empty.
    #[error(
        "--resample {step} would leave {empty} steps empty, more than the limit of {limit} for {rows} rows; \
         choose a longer step"
    )]
    MostlyEmpty { step: String, rows: usize, empty: u64, limit: usize },
    /// The times are too large to be counted in such steps.
    #[error("--resample {step} cannot count the steps up to the time {time}; correct it, or change the step")]
    TimeOutOfReach { step: String, time: String },
    /// A column of a table of years and months was asked for.
    #[error(
        "column `{column}` is not a series, since the years and months were read as the one monthly series \
         `{series}`; to get the columns as they stand, pass --time {years} or --time none"
    )]
    ColumnOfYearTable { column: String, series: String, years: String },
}
