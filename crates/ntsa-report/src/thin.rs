//! Far fewer points that draw the same picture.

use std::ops::Range;

use crate::chart::Point;

/// About one for each column of pixels.
const STRETCHES: usize = 1500;

/// The lowest and highest value of each stretch, in order, against rows counted from 1.
pub(crate) fn envelope(values: &[f64], rows: Range<usize>, len: usize) -> Vec<Point> {
    let width = len.div_ceil(STRETCHES).max(1);
    let mut points = Vec::new();
    for start in rows.clone().step_by(width) {
        let present = (start..rows.end.min(start + width)).filter(|&row| !values[row].is_nan());
        let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
        let (low, high) =
            (present.clone().min_by(by_value).unwrap_or(start), present.max_by(by_value).unwrap_or(start));
        points.extend(
            [low.min(high), low.max(high)]
                .into_iter()
                .take(1 + usize::from(low != high))
                .map(|row| (row as f64 + 1.0, values[row])),
        );
    }
    points
}

/// The runs of stretches that have a missing value.
pub(crate) fn gaps(values: &[f64]) -> Vec<[f64; 2]> {
    let width = values.len().div_ceil(STRETCHES).max(1);
    let mut bands: Vec<[f64; 2]> = Vec::new();
    for (nth, stretch) in
        values.chunks(width).enumerate().filter(|(_, stretch)| stretch.iter().any(|value| value.is_nan()))
    {
        let [from, to] = [nth * width, nth * width + stretch.len()].map(|row| row as f64 + 0.5);
        match bands.last_mut() {
            Some(last) if last[1] == from => last[1] = to,
            _ => bands.push([from, to]),
        }
    }
    bands
}

/// At most `most` items, evenly spaced.
pub(crate) fn spaced<T>(items: impl ExactSizeIterator<Item = T>, most: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(most).max(1);
    items.step_by(step)
}
