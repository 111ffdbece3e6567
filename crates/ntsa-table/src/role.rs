//! What a column is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Series,
    /// Numbers that are no series, though they can be had by name: row numbers, or times that were turned
    /// off.
    Index,
    Time,
    Dates,
    Group,
    By,
    Text,
    Empty,
    Unusable,
}
