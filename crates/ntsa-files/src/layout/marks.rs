//! Finds each column's decimal mark.

use crate::cell::number::{self, Mark};
use crate::record::Record;
use crate::separator::Separator;

/// How many cells of a column read in each way.
#[derive(Default)]
struct Votes {
    point: usize,
    comma: usize,
    /// Such as `1.234` and `1,234`.
    either: usize,
    whole: usize,
}

impl Votes {
    fn count<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut votes = Self::default();
        for cell in cells {
            match (number::parse(cell, b'.'), number::parse(cell, b',')) {
                (None, None) => {}
                (Some(_), None) => votes.point += 1,
                (None, Some(_)) => votes.comma += 1,
                _ if number::has_mark(cell) => votes.either += 1,
                _ => votes.whole += 1,
            }
        }
        votes
    }
}

/// A column's own cells decide its mark; where they cannot, the other columns do, if they agree.
pub(super) fn find(rows: &[&Record], width: usize, separator: Separator, given: Option<char>) -> Vec<Mark> {
    if let Some(mark) = given {
        return vec![if mark == ',' { Mark::Comma } else { Mark::Point }; width];
    }
    let votes: Vec<_> =
        (0..width).map(|column| Votes::count(rows.iter().map(|row| row.cell(column)))).collect();
    let any_point = votes.iter().any(|votes| votes.point > votes.comma);
    let any_comma = votes.iter().any(|votes| votes.comma > votes.point);
    let decide = |votes: &Votes| match (any_point, any_comma) {
        _ if votes.comma > votes.point => Mark::Comma,
        _ if votes.point > 0 => Mark::Point,
        (true, false) => Mark::Point,
        (false, true) => Mark::Comma,
        (true, true) => Mark::Doubtful,
        // `987` next to `1.234`, in the dialect of countries that group thousands with a point.
        _ if separator == Separator::Byte(b';') && votes.either > 0 && votes.whole > 0 => Mark::Doubtful,
        _ => Mark::Unseen,
    };
    votes.iter().map(decide).collect()
}
