//! What a single cell holds.

pub(crate) mod failure;
mod kind;
mod missing;
pub(crate) mod number;
pub(crate) mod serial;

pub(crate) use kind::Kind;
pub(crate) use missing::Missing;

/// Removes padding, no-break spaces included, and the quotes that padding hid from the CSV parser.
#[inline(always)]
pub(crate) fn trim(cell: &[u8]) -> &[u8] {
    if matches!(cell, [b'#'..=b'~', .., b'#'..=b'~']) { cell } else { trim_padded(cell) }
}

fn trim_padded(cell: &[u8]) -> &[u8] {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    let mut cell = cell.trim_ascii();
    while let Some(rest) = cell.strip_prefix(NO_BREAK_SPACE).or_else(|| cell.strip_suffix(NO_BREAK_SPACE)) {
        cell = rest.trim_ascii();
    }
    match cell {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        _ => cell,
    }
}
