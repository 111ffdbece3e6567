//! The libraries' errors as Python's exceptions, and the command's words as Python's.

use std::fmt::Display;

use ntsa_analysis::JobError;
use ntsa_table::{Error as TableError, Place, name_list};
use pyo3::{exceptions::PyValueError, prelude::*};

/// The values that messages write after a flag, and how Python spells each.
const VALUES: [(&str, &str); 9] = [
    ("none", "\"none\""),
    ("dmy", "\"dmy\""),
    ("mdy", "\"mdy\""),
    ("smap", "\"smap\""),
    ("multiview", "\"multiview\""),
    ("seasonal", "\"seasonal\""),
    ("yes", "True"),
    (".", "\".\""),
    (",", "\",\""),
];

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(in_python_words(&error.to_string()))
}

/// An exception from a caller's own function comes back as itself.
pub fn raised(py: Python, error: JobError) -> PyErr {
    if let JobError::Method(ntsa_edm::Error::Custom(own)) = &error
        && let Some(own) = own.downcast_ref::<PyErr>()
    {
        return own.clone_ref(py);
    }
    PyValueError::new_err(message(&error))
}

/// Where the command speaks of a file, Python's data may be an array.
pub fn message(error: &JobError) -> String {
    match error {
        JobError::Table(TableError::SeveralSeries { series }) => {
            let (count, names) = (series.len(), name_list(series));
            format!("one series is needed, not {count} ({names}); choose one with column=")
        }
        JobError::Table(TableError::Infinite { place: Place::Row(row), column, .. }) => {
            format!("the sample of `{column}` at index {row} is infinite; use NaN for a missing sample")
        }
        other => in_python_words(&other.to_string()),
    }
}

/// Writes each `--some-flag` as `some_flag=`. What stands between backticks is the user's own text.
#[pyfunction]
pub fn in_python_words(text: &str) -> String {
    let mut written = String::with_capacity(text.len());
    let mut rest = text;
    let mut is_quoted = false;
    while let Some(at) = rest.find("--") {
        let (before, after) = (&rest[..at], &rest[at + 2..]);
        written.push_str(before);
        is_quoted ^= before.matches('`').count() % 2 == 1;
        let starts_word = written.is_empty() || written.ends_with([' ', '(', '\n']);
        if is_quoted || !starts_word || !after.starts_with(|letter: char| letter.is_ascii_lowercase()) {
            written.push_str("--");
            rest = after;
            continue;
        }
        let (flag, after_flag) = split_word(after);
        let (value, after_value) = split_value(after_flag);
        written.push_str(&format!("{}={value}", flag.replace('-', "_")));
        rest = after_value;
    }
    written + rest
}

fn split_word(text: &str) -> (&str, &str) {
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    text.split_at(end.unwrap_or(text.len()))
}

/// Python's spelling of the value that follows a flag, if one does, and the text after it.
fn split_value(text: &str) -> (&'static str, &str) {
    let found = VALUES.iter().find_map(|(word, spelling)| {
        let after = text.strip_prefix(' ')?.strip_prefix(word)?;
        split_word(after).0.is_empty().then_some((*spelling, after))
    });
    found.unwrap_or(("", text))
}
