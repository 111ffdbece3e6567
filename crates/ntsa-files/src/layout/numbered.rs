//! Tells a header of numbers, such as stations or pandas' `0,1`, from a first row of data.
//!
//! Such names are whole numbers, all different, that are unlike what stands below them. A row that the
//! next ones lead back to, as a sine or a clock leads back to 0, is data however it is written.

use std::collections::HashSet;

use super::shape::{Row, Shape};
use crate::cell::{Kind, number};

/// Fewer values than this show neither their range nor that they all have decimals.
const MIN_VALUES: usize = 5;
/// A name lies at least this many times the range of the values outside that range.
const FAR_RANGES: f64 = 3.0;
/// Smaller whole numbers may well be the starting point of a simulation.
const MIN_STATION_NUMBER: f64 = 10.0;
/// How many values show where a column comes from.
const TREND_VALUES: usize = 30;
/// A column is smooth if extrapolation errs by less than this share of its standard deviation.
const SMOOTH_SHARE: f64 = 0.25;
/// An extrapolation hits within this many times its usual error.
const HIT_ERRORS: f64 = 4.0;

/// Whether the row at `index`, which has no header above it, holds names.
pub(super) fn is_header(shape: &Shape, index: usize) -> bool {
    let (row, below) = (&shape.rows[index], &shape.rows[index + 1..]);
    if shape.kinds[0].is_value() {
        match row.kind(0) {
            Kind::Text => {
                return !row.record.cell(0)[0].is_ascii_digit() && !row.record.cell(0).starts_with(b"#");
            }
            Kind::Empty if row.kinds.len() > 1 && counts_from(0, row, 1) => return true,
            _ => {}
        }
    }
    let is_named =
        |column: usize| shape.kinds[column] == Kind::Number && (column > 0 || row.kind(0) != Kind::Empty);
    let columns = (0..shape.kinds.len()).filter(|&column| is_named(column));
    let Some(columns) = columns.map(|column| Column::of(row, below, column)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let names: HashSet<_> = columns.iter().map(|column| column.first.to_bits()).collect();
    let leads: Vec<_> = columns.iter().filter_map(Column::leads_back_to_first).collect();
    if columns.is_empty()
        || names.len() < columns.len()
        || row.kinds.contains(&Kind::Time)
        || shape.has_known_label(row, below) == Some(true)
        || (!leads.is_empty() && !leads.contains(&false))
    {
        return false;
    }
    let all = |test: fn(&Column) -> bool| columns.iter().all(test);
    let are_decimals = all(|column| column.has_only_decimals);
    if counts_from(0, row, 0) && are_decimals {
        return columns.len() > 2 || below.len() > 1;
    }
    let are_far = all(Column::is_first_far);
    let are_stations = all(|column| column.first >= MIN_STATION_NUMBER) || counts_from(1, row, 0);
    all(|column| column.below.len() >= MIN_VALUES)
        && if columns.len() == 1 {
            are_far && are_decimals
        } else {
            are_far || (are_stations && are_decimals)
        }
}

/// Whether the cells after the first `skipped` count up from `start`.
pub(super) fn counts_from(start: usize, row: &Row, skipped: usize) -> bool {
    let cells = row.record.cells().take(row.record.used()).skip(skipped);
    row.record.used() > skipped && cells.zip(start..).all(|(cell, n)| cell == n.to_string().as_bytes())
}

/// A whole number and the values below it.
struct Column {
    first: f64,
    below: Vec<f64>,
    has_only_decimals: bool,
}

impl Column {
    fn of(row: &Row, below: &[Row], column: usize) -> Option<Self> {
        let is_whole = |cell: &[u8]| cell.strip_prefix(b"-").unwrap_or(cell).iter().all(u8::is_ascii_digit);
        let name = row.record.cell(column);
        let first = number::parse_either(name).filter(|&first| is_whole(name) && first >= 0.0)?;
        let cells =
            || below.iter().filter(|row| row.kind(column) == Kind::Number).map(|row| row.record.cell(column));
        let below: Vec<_> = cells().filter_map(number::parse_either).collect();
        Some(Self { first, has_only_decimals: !below.is_empty() && !cells().any(is_whole), below })
    }

    fn is_first_far(&self) -> bool {
        let low = self.below.iter().copied().fold(f64::INFINITY, f64::min);
        let high = self.below.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        high > low && (self.first - high).max(low - self.first) > FAR_RANGES * (high - low)
    }

    /// Extrapolates backwards with `x[i-1] = gain * x[i] - x[i+1]`, which is exact for ramps and sines.
    /// `None` if the column is too rough for that.
    fn leads_back_to_first(&self) -> Option<bool> {
        let values = &self.below[..self.below.len().min(TREND_VALUES)];
        let &[second, third, _, ..] = values else { return None };
        let mean_of_triples = |term: &dyn Fn(&[f64]) -> f64| {
            values.windows(3).map(term).sum::<f64>() / (values.len() - 2) as f64
        };
        let gain = mean_of_triples(&|x| x[1] * (x[0] + x[2])) / mean_of_triples(&|x| x[1] * x[1]);
        let error = mean_of_triples(&|x| (gain * x[1] - x[2] - x[0]).powi(2)).sqrt();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let deviation = (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt();
        let rounding = 1e-6 * deviation;
        let is_hit = (gain * second - third - self.first).abs() <= HIT_ERRORS * error + rounding;
        // A few values may look smooth by chance, so a miss says nothing about them.
        (error < SMOOTH_SHARE * deviation && (is_hit || values.len() > MIN_VALUES)).then_some(is_hit)
    }
}
