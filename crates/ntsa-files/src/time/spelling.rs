//! Writes times out.

use super::calendar::{DAY, date_of};

/// What the numbers in a time column mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spelling {
    Number,
    /// Seconds since the first midnight.
    Clock,
    /// Seconds since 1970, always at midnight.
    Date,
    /// Seconds since 1970, on a clock `offset` seconds ahead of UTC if the file says so.
    DateTime {
        offset: Option<i32>,
    },
}

impl Spelling {
    /// Dates are written as in ISO 8601. `None` past the year 9999.
    pub fn write(self, time: f64) -> Option<String> {
        let date = || date_of(time + 5e-7);
        Some(match self {
            Self::Number => time.to_string(),
            Self::Clock => clock(time),
            Self::Date => date()?.to_string(),
            Self::DateTime { offset } => format!("{}T{}{}", date()?, clock(time), zone(offset)),
        })
    }
}

/// The time of day to the microsecond, which is about what a float of seconds since 1970 resolves.
fn clock(time: f64) -> String {
    let microseconds = (time.rem_euclid(DAY) * 1e6).round() as u64 % 86_400_000_000;
    let seconds = microseconds / 1_000_000;
    let fraction = format!(".{:06}", microseconds % 1_000_000);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn zone(offset: Option<i32>) -> String {
    match offset {
        None => String::new(),
        Some(0) => "Z".into(),
        Some(offset) => {
            let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
            format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)
        }
    }
}
