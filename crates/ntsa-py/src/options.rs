//! A job's options: described from its clap metadata, and filled from keywords by serde.

use std::any::TypeId;

use clap::{Arg, Args, Command};
use ntsa_analysis::options::{Names, Terms};
use ntsa_table::Spans;
use pyo3::{prelude::*, types::PyDict};
use pythonize::depythonize;
use serde::de::DeserializeOwned;

use crate::{
    arguments::refused,
    errors::{in_python_words, invalid},
};

/// The options that hold one column's name as a plain string, which their type cannot show.
const SINGLE_COLUMNS: [&str; 3] = ["column", "target", "mask"];

/// What Python needs to know of an option.
#[derive(Clone, IntoPyObject)]
pub struct Described {
    name: String,
    aliases: Vec<String>,
    /// `column`, `columns`, `terms`, `spans` or `value`.
    kind: &'static str,
    help: String,
    choices: Vec<String>,
    default: Option<String>,
}

/// The help of the struct as a whole, and its options.
pub fn describe<T: Args>() -> (String, Vec<Described>) {
    let command = T::augment_args(Command::new("job"));
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    (about, command.get_arguments().map(describe_one).collect())
}

fn describe_one(option: &Arg) -> Described {
    let takes_value = option.get_action().takes_values();
    let choices = if takes_value { option.get_possible_values() } else { Vec::new() };
    let defaults = option.get_default_values().iter().map(|value| value.to_string_lossy());
    let default = Vec::from_iter(defaults).join(", ");
    Described {
        name: option.get_id().to_string(),
        aliases: option.get_all_aliases().iter().flatten().map(|alias| alias.replace('-', "_")).collect(),
        kind: kind_of(option),
        help: in_python_words(&option.get_help().map(ToString::to_string).unwrap_or_default()),
        choices: choices.iter().map(|choice| choice.get_name().into()).collect(),
        default: (!default.is_empty() && !option.is_hide_default_value_set()).then_some(default),
    }
}

fn kind_of(option: &Arg) -> &'static str {
    let value = option.get_value_parser().type_id();
    if value == TypeId::of::<Names>() {
        "columns"
    } else if value == TypeId::of::<Terms>() {
        "terms"
    } else if value == TypeId::of::<Spans>() {
        "spans"
    } else if SINGLE_COLUMNS.contains(&option.get_id().as_str()) {
        "column"
    } else {
        "value"
    }
}

/// Fills a struct from those keywords that are its own. The Python half has refused the unknown ones.
pub fn fill<T: DeserializeOwned>(keywords: &Bound<PyDict>) -> PyResult<T> {
    depythonize(keywords).map_err(|error| fault_of_one::<T>(keywords).unwrap_or_else(|| invalid(error)))
}

/// Serde does not say which field it refused, so each keyword is tried alone.
fn fault_of_one<T: DeserializeOwned>(keywords: &Bound<PyDict>) -> Option<PyErr> {
    keywords.iter().find_map(|(name, value)| {
        let alone = PyDict::new(keywords.py());
        alone.set_item(&name, &value).ok()?;
        let error = depythonize::<T>(&alone).err()?;
        Some(refused(&name.to_string(), ntsa_table::excerpt(format!("{value:?}").as_bytes()), error))
    })
}
