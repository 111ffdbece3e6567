//! Options that are lists, such as `1-4,6`. Ranges in text include both ends.

use std::{collections::HashSet, convert::Infallible, str::FromStr};

use serde::{Deserialize, Deserializer, de::Error};

use crate::job::{Named, OneOrMany, Result as JobResult, Task};

/// The most values that a list may expand to.
const MAX_VALUES: usize = 100_000;

/// Whole numbers, in the order given. In text they may be ranges, and repeats are dropped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct List<T>(pub Vec<T>);

impl<T: TryFrom<i64>> FromStr for List<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ranges: Vec<_> = text.split(',').map(range).collect::<Result<_, _>>()?;
        let mut values: Vec<i64> = ranges.into_iter().flatten().take(MAX_VALUES + 1).collect();
        if values.len() > MAX_VALUES {
            return Err(format!("a list may hold at most {MAX_VALUES} values"));
        }
        let mut seen = HashSet::new();
        values.retain(|&value| seen.insert(value));
        let convert = |value| T::try_from(value).map_err(|_| format!("{value} is out of range"));
        values.into_iter().map(convert).collect::<Result<_, _>>().map(Self)
    }
}

fn range(text: &str) -> Result<std::ops::RangeInclusive<i64>, String> {
    let text = text.trim();
    // A leading minus is a sign.
    let dash = text.match_indices('-').find(|&(at, _)| at > 0).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let (low, high) = text.split_once("..").or(dash).unwrap_or((text, text));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
        (Ok(_), Ok(_)) => Err(format!("the range {text} runs backwards")),
        _ => Err(format!("`{text}` is no whole number or range; a list looks like 1-4,6")),
    }
}

impl<'de, T: Deserialize<'de> + TryFrom<i64>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give whole numbers within the option's range, or text such as 1-4,6")]
        enum Given<T> {
            Numbers(OneOrMany<T>),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Numbers(values) => Ok(Self(values.into())),
            Given::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}

/// A first and a last step. In text: `0-100`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Steps(pub [usize; 2]);

impl FromStr for Steps {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ends = |range: std::ops::RangeInclusive<i64>| {
            Some([usize::try_from(*range.start()).ok()?, usize::try_from(*range.end()).ok()?])
        };
        let steps = range(text).ok().and_then(ends).filter(|[first, last]| first < last);
        steps.map(Self).ok_or("give a first step and a later one, such as 0-100")
    }
}

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give a first and a last step, such as (0, 100)")]
        enum Given {
            Ends([usize; 2]),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Ends(ends) => Ok(Self(ends)),
            Given::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}

/// One whole number for all columns, or one for each. In text: `3` or `3,2,3`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PerColumn(pub Vec<usize>);

impl FromStr for PerColumn {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split(',').map(|number| number.trim().parse()).collect::<Result<_, _>>().map(Self)
    }
}

impl<'de> Deserialize<'de> for PerColumn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        OneOrMany::deserialize(deserializer).map(|numbers| Self(numbers.into()))
    }
}

/// Columns, by name or by position from 1. An entry that is no name itself may list several with commas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Names(pub Vec<String>);

impl Names {
    /// The columns that these names stand for.
    pub(crate) fn columns<'a>(&self, task: &Task<'a>) -> JobResult<Vec<Named<'a>>> {
        Ok(self.0.iter().map(|list| task.columns(list)).collect::<JobResult<Vec<_>>>()?.concat())
    }
}

impl From<&str> for Names {
    fn from(list: &str) -> Self {
        Self(vec![list.into()])
    }
}

impl FromStr for Names {
    type Err = Infallible;

    fn from_str(list: &str) -> Result<Self, Infallible> {
        Ok(list.into())
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        OneOrMany::deserialize(deserializer).map(|names| Self(names.into()))
    }
}

/// The coordinates of a state, as (column, lag). In text: `x:0,x:2,rain:1`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Terms(pub Vec<(String, usize)>);

impl FromStr for Terms {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let term = |text: &str| {
            let (name, lag) = text.rsplit_once(':').unwrap_or((text, "0"));
            Some((name.trim().into(), lag.trim().parse().ok()?))
        };
        let terms: Option<_> = text.split(',').map(term).collect();
        terms.map(Self).ok_or("give a column and a lag of 0 or more, such as x:2")
    }
}

impl<'de> Deserialize<'de> for Terms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give a list of (column, lag), with lags of 0 or more")]
        enum Given {
            Pairs(Vec<(String, usize)>),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Pairs(pairs) => Ok(Self(pairs)),
            Given::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}

#[test]
fn reads_ranges_and_signs() {
    let list = |text: &str| text.parse::<List<isize>>().map(|list| list.0);
    assert_eq!(list("1-4, 6,2").unwrap(), [1, 2, 3, 4, 6]);
    assert_eq!(list("-3--2,-1-1,4..5").unwrap(), [-3, -2, -1, 0, 1, 4, 5]);
    assert!(["", "4-1", "1-", "1.5", "1-9999999999"].iter().all(|text| list(text).is_err()));
}
