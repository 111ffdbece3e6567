//! What a column is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Series,
    /// A series by the caller's word, which the search for the time passes over. In a table it is `Series`.
    DeclaredSeries,
    /// Numbers that are no series, though they can be had by name: row numbers, or times that were turned
    /// off.
    Index,
    Time,
    Dates,
    Group,
    By,
    Names,
    Text,
    Empty,
    Unusable,
}
