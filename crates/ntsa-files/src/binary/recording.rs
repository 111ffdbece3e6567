//! What the formats with channels and a sampling rate share.

use ntsa_table::{Draft, TimeColumn, check_shape, find_column};

use crate::expansion::Expansion;
use crate::{Error, ReadOptions};

/// The columns of a file.
pub(crate) struct Contents {
    pub draft: Draft,
    /// The column that the format itself makes the time.
    pub time_name: Option<String>,
}

impl From<Draft> for Contents {
    fn from(draft: Draft) -> Self {
        Self { draft, time_name: None }
    }
}

pub(super) struct Channel {
    pub name: String,
    /// The samples, or why they cannot be used.
    pub samples: Result<Vec<f64>, String>,
}

/// When the samples were taken.
pub(super) enum Clock {
    /// Steadily from time 0, in a column of this name.
    Steady { name: &'static str, rate: f64 },
    /// At these seconds since 1970.
    Dates(Vec<f64>),
    /// At these seconds since the start.
    Seconds(Vec<f64>),
}

pub(super) const SECONDS_NAME: &str = "time (s)";

/// The positions of the channels that the user will ask for. Unknown names are for the table to report.
pub(super) fn wanted_positions(names: &[impl AsRef<str>], options: &ReadOptions) -> Vec<usize> {
    let find = |wanted: &str| find_column(names, wanted).ok();
    let find_list = |list: &String| match find(list) {
        Some(position) => vec![position],
        None => list.split(',').filter_map(find).collect(),
    };
    options.channels.iter().flat_map(find_list).collect()
}

/// Every channel is a series, whatever it holds. The times come last, so that channels keep their positions,
/// and are left out if `--time` overrules them.
pub(super) fn with_clock(
    channels: Vec<Channel>,
    clock: Clock,
    notes: Vec<String>,
    options: &ReadOptions,
    expansion: &Expansion,
) -> Result<Contents, Error> {
    let usable = || channels.iter().filter_map(|channel| channel.samples.as_ref().ok());
    let rows = usable().next().map_or(0, Vec::len);
    check_shape(rows, usable().count())?;
    let mut time_name = String::from(match clock {
        Clock::Steady { name, .. } => name,
        Clock::Dates(_) => "time",
        Clock::Seconds(_) => SECONDS_NAME,
    });
    while channels.iter().any(|channel| channel.name == time_name) {
        time_name.push('_');
    }

    let mut draft = Draft::new().with_notes(notes);
    for Channel { name, samples } in channels {
        draft = match samples {
            Ok(values) => draft.with_series(name, values),
            Err(reason) => draft.with_unusable(name, reason),
        };
    }
    if options.time != TimeColumn::Auto || rows == 0 {
        return Ok(draft.into());
    }
    let draft = match clock {
        Clock::Steady { rate, .. } => {
            expansion.add_cells(rows)?;
            draft.with_numbers(&time_name, (0..rows).map(|row| row as f64 / rate).collect())
        }
        Clock::Dates(seconds) => draft.with_dates(&time_name, seconds, None),
        Clock::Seconds(seconds) => draft.with_numbers(&time_name, seconds),
    };
    Ok(Contents { draft, time_name: Some(time_name) })
}
