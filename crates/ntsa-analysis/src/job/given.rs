//! Reads options that a program may give in several forms.

use ntsa_table::Spans;
use serde::{Deserialize, Deserializer, de::Error};

/// One value stands for a list of it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give one value of the right kind, or a list of them")]
pub(crate) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> From<OneOrMany<T>> for Vec<T> {
    fn from(given: OneOrMany<T>) -> Self {
        match given {
            OneOrMany::One(value) => vec![value],
            OneOrMany::Many(values) => values,
        }
    }
}

/// Reads rows or times: the command's text, a (start, stop) counted from 0, or a list of those.
pub(crate) fn spans<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Spans>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Given {
        Rows(usize, usize),
        Text(String),
    }
    let read = |given: Given| match given {
        Given::Rows(start, stop) => Ok(Spans::from(start..stop)),
        Given::Text(text) => text.parse().map_err(D::Error::custom),
    };
    let given = Option::<OneOrMany<Given>>::deserialize(deserializer)?;
    given.map(|each| Vec::from(each).into_iter().map(read).collect()).transpose()
}
