//! Options that are a word, or a word or a number.

use std::{fmt, str::FromStr};

use ntsa_edm::Sampling;
use serde::{Deserialize, Deserializer, de::Error};

/// Whether to take out a season.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Season {
    /// Leave it in.
    #[default]
    Kept,
    /// Take out the calendar's year or day, or else the strongest cycle.
    Found,
    /// Take out the cycle of this many samples.
    Period(f64),
}

impl FromStr for Season {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "no" => Ok(Self::Kept),
            "auto" => Ok(Self::Found),
            _ => text.parse().map(Self::Period).map_err(|_| "give a period in samples, or nothing"),
        }
    }
}

impl<'de> Deserialize<'de> for Season {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give true, or a period in samples")]
        enum Given {
            Wanted(bool),
            Period(f64),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Wanted(false) => Ok(Self::Kept),
            Given::Wanted(true) => Ok(Self::Found),
            Given::Period(period) => Ok(Self::Period(period)),
            Given::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}

/// How many to look at: a number, or `all`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Amount(pub Sampling);

impl FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(count) => Ok(Self(Sampling::AtMost(count))),
            Err(_) if text.eq_ignore_ascii_case("all") => Ok(Self(Sampling::All)),
            Err(_) => Err("give a number or `all`"),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Sampling::AtMost(count) = self.0 { count.fmt(f) } else { f.write_str("all") }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give a number or `all`")]
        enum Given {
            Count(usize),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Count(count) => Ok(Self(Sampling::AtMost(count))),
            Given::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}
