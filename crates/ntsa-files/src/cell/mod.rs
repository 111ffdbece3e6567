//! What a single cell holds.

pub(crate) mod date;
pub(crate) mod number;

use crate::ReadOptions;

/// The broad type of a cell, which is all that finding the table needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    Missing,
    Number,
    Time,
    Text,
}

impl Kind {
    pub fn of(cell: &[u8], missing: &Missing) -> Self {
        if cell.is_empty() {
            Self::Empty
        } else if missing.matches_text(cell) {
            Self::Missing
        } else if number::is_number(cell) {
            Self::Number
        } else if date::parse(cell).is_some() {
            Self::Time
        } else {
            Self::Text
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Time)
    }
}

/// The spellings and values that stand for a missing sample.
#[derive(Clone, Debug)]
pub(crate) struct Missing {
    words: Vec<String>,
    sentinels: Vec<f64>,
}

impl Missing {
    pub fn new(options: &ReadOptions) -> Self {
        let usual = ["NA", "NaN", "-NaN", "N/A", "null", "#N/A", "<NA>"];
        let mut missing = Self { words: usual.map(String::from).into(), sentinels: Vec::new() };
        for text in &options.missing {
            let text = text.trim();
            match text.replace(',', ".").parse::<f64>() {
                // An array of 32-bit floats holds -999.9 only approximately.
                Ok(value) if value.is_finite() => missing.sentinels.extend([value, f64::from(value as f32)]),
                _ => missing.words.push(text.into()),
            }
        }
        missing
    }

    pub fn matches_text(&self, cell: &[u8]) -> bool {
        cell.is_empty() || self.words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
    }

    /// Replaces the sentinels by NaN. This is a step of its own because 9999 is a fine value for a time.
    pub fn blank_sentinels(&self, values: &mut [f64]) {
        if !self.sentinels.is_empty() {
            values
                .iter_mut()
                .filter(|value| self.sentinels.contains(value))
                .for_each(|value| *value = f64::NAN);
        }
    }
}

/// Removes padding, no-break spaces included, and the quotes that padding hid from the CSV parser.
#[inline]
pub(crate) fn trim(cell: &[u8]) -> &[u8] {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    if matches!(cell, [b'#'..=b'~', .., b'#'..=b'~']) {
        return cell;
    }
    let mut cell = cell.trim_ascii();
    while let Some(rest) = cell.strip_prefix(NO_BREAK_SPACE).or_else(|| cell.strip_suffix(NO_BREAK_SPACE)) {
        cell = rest.trim_ascii();
    }
    match cell {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        _ => cell,
    }
}
