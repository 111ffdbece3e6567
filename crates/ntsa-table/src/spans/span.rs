//! Reads a list of spans. What they mean depends on the table, and is settled later.

use std::ops::Range;
use std::str::FromStr;

use super::period::Period;
use crate::error::Error;

/// Stretches of rows or of time. As text, a list with commas between:
///
/// | Span | Meaning |
/// |---|---|
/// | `41-240`, `300` | Rows, counted from 1, with both ends included |
/// | `A..B`, `A..`, `..B` | Times in every group, with both ends included |
/// | `1996-03`, `1996Q1`, `1996-03-15` | That period in every group |
///
/// Times are plain numbers or ISO dates of any precision, as the table has them, and the end includes its whole
/// period: `1996..2000-06` runs through 30 June. `A..B` is rows on a table without times, and on one with dates
/// if the ends are whole numbers that cannot be years. Row numbers refer to the table before any
/// [`select`](crate::Table::select).
///
/// Ranges of `usize` convert to rows counted from 0, without their end.
///
/// ```
/// use ntsa_table::{Spans, Table};
///
/// let table = Table::from_series("x", vec![0.0; 300]);
/// assert_eq!(table.timeline().resolve(&"41-240,300".parse()?)?, [40..240, 299..300]);
/// assert_eq!("41-240".parse::<Spans>()?, Spans::from(40..240));
/// # Ok::<(), ntsa_table::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Spans(pub(super) Vec<Span>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Span {
    /// Counted from 0, without the end.
    Rows(Range<usize>),
    Between {
        text: String,
        from: Option<End>,
        to: Option<End>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    /// A time, a year or a row.
    Number(f64),
    Period(Period),
}

impl Span {
    /// The span as the user would write it.
    pub fn text(&self) -> String {
        match self {
            Self::Rows(rows) if rows.len() == 1 => rows.end.to_string(),
            Self::Rows(rows) => format!("{}-{}", rows.start.saturating_add(1), rows.end),
            Self::Between { text, .. } => text.clone(),
        }
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let unreadable = || Error::UnreadableSpan { span: text.into() };
        if let Some((from, to)) = text.split_once("..") {
            let end = |text: &str| match text.trim() {
                "" => Ok(None),
                text => End::parse(text).map(Some).ok_or_else(unreadable),
            };
            return Ok(Self::Between { text: text.into(), from: end(from)?, to: end(to)? });
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let rows = first.trim().parse::<usize>().ok().zip(last.trim().parse::<usize>().ok());
        match (rows, Period::parse(text).map(End::Period)) {
            (Some((first, last)), _) if (1..=last).contains(&first) => Ok(Self::Rows(first - 1..last)),
            (_, Some(period)) => {
                Ok(Self::Between { text: text.into(), from: Some(period), to: Some(period) })
            }
            (Some((1.., _)), None) => Err(Error::BackwardSpan { span: text.into() }),
            _ => Err(unreadable()),
        }
    }
}

impl End {
    fn parse(text: &str) -> Option<Self> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Self::Number).or_else(|| Period::parse(text).map(Self::Period))
    }
}

impl FromStr for Spans {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(',').map(|span| Span::parse(span.trim())).collect::<Result<_, _>>().map(Self)
    }
}

impl From<Range<usize>> for Spans {
    fn from(rows: Range<usize>) -> Self {
        Self(vec![Span::Rows(rows)])
    }
}

impl From<Vec<Range<usize>>> for Spans {
    fn from(ranges: Vec<Range<usize>>) -> Self {
        Self(ranges.into_iter().map(Span::Rows).collect())
    }
}

impl FromIterator<Spans> for Spans {
    fn from_iter<I: IntoIterator<Item = Spans>>(lists: I) -> Self {
        Self(lists.into_iter().flat_map(|spans| spans.0).collect())
    }
}
