//! Option values such as `1-4,6`. Ranges include both ends, and rows count from 1.

use std::{ops::Range, str::FromStr};

use ntsa_embedding::Sampling;

/// The most values that a list may expand to.
const MAX_VALUES: usize = 100_000;

/// Whole numbers, in the order given and without repeats.
#[derive(Debug, Clone)]
pub struct List<T>(pub Vec<T>);

impl<T: TryFrom<i64>> FromStr for List<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut values: Vec<i64> =
            spans(text)?.into_iter().flat_map(|(low, high)| low..=high).take(MAX_VALUES + 1).collect();
        if values.len() > MAX_VALUES {
            return Err(format!("a list may hold at most {MAX_VALUES} values"));
        }
        let mut seen = std::collections::HashSet::new();
        values.retain(|&value| seen.insert(value));
        let convert = |value| T::try_from(value).map_err(|_| format!("{value} is out of range"));
        values.into_iter().map(convert).collect::<Result<_, _>>().map(Self)
    }
}

/// Rows, as the libraries count them.
#[derive(Debug, Clone)]
pub struct RowRanges(pub Vec<Range<usize>>);

impl FromStr for RowRanges {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |(low, high)| {
            if low >= 1 { Ok(low as usize - 1..high as usize) } else { Err("rows count from 1".into()) }
        };
        spans(text)?.into_iter().map(range).collect::<Result<_, _>>().map(Self)
    }
}

fn spans(text: &str) -> Result<Vec<(i64, i64)>, String> {
    let span = |item: &str| {
        let item = item.trim();
        // A leading minus is a sign.
        let dash =
            item.match_indices('-').find(|&(at, _)| at > 0).map(|(at, _)| (&item[..at], &item[at + 1..]));
        let (low, high) = item.split_once("..").or(dash).unwrap_or((item, item));
        match (low.trim().parse(), high.trim().parse()) {
            (Ok(low), Ok(high)) if low <= high => Ok((low, high)),
            (Ok(_), Ok(_)) => Err(format!("the range {item} runs backwards")),
            _ => Err(format!("`{item}` is no whole number or range; a list looks like 1-4,6")),
        }
    };
    text.split(',').map(span).collect()
}

pub fn sampling(text: &str) -> Result<Sampling, &'static str> {
    match text.parse() {
        Ok(count) => Ok(Sampling::AtMost(count)),
        Err(_) if text.eq_ignore_ascii_case("all") => Ok(Sampling::All),
        Err(_) => Err("give a number or `all`"),
    }
}

#[test]
fn reads_ranges_and_signs() {
    let list = |text: &str| text.parse::<List<isize>>().map(|list| list.0);
    assert_eq!(list("1-4, 6,2").unwrap(), [1, 2, 3, 4, 6]);
    assert_eq!(list("-3--2,-1-1,4..5").unwrap(), [-3, -2, -1, 0, 1, 4, 5]);
    assert!(["", "4-1", "1-", "1.5", "1-9999999999"].iter().all(|text| list(text).is_err()));
    assert_eq!("41-240,300".parse::<RowRanges>().unwrap().0, [40..240, 299..300]);
    assert!("0-5".parse::<RowRanges>().is_err());
}
