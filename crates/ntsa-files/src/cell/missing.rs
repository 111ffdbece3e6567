//! What stands for a missing sample.

use super::failure::is_run_of;
use crate::ReadOptions;

/// The spellings and values that stand for a missing sample.
#[derive(Clone, Debug)]
pub(crate) struct Missing {
    words: Vec<String>,
    /// These are matched apart from the words, because 9999 is a fine value for a time.
    pub sentinels: Vec<f64>,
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
        cell.is_empty()
            || is_run_of(b'*', cell)
            || is_run_of(b'-', cell)
            || self.words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
    }
}
