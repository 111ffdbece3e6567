//! Far fewer points that draw the same picture.

use std::ops::Range;

/// About one for each column of pixels.
const STRETCHES: usize = 1500;

/// The rows of the lowest and the highest value of each stretch, in order.
pub(crate) fn envelope(values: &[f64], rows: Range<usize>, len: usize) -> Vec<usize> {
    let width = len.div_ceil(STRETCHES).max(1);
    let mut extremes = Vec::new();
    for start in rows.clone().step_by(width) {
        let present = (start..rows.end.min(start + width)).filter(|&row| !values[row].is_nan());
        let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
        let low = present.clone().min_by(by_value).unwrap_or(start);
        let high = present.max_by(by_value).unwrap_or(start);
        extremes.extend([low.min(high), low.max(high)]);
    }
    extremes.dedup();
    extremes
}

/// The runs of stretches that have a missing value.
pub(crate) fn gaps(values: &[f64]) -> Vec<Range<usize>> {
    let width = values.len().div_ceil(STRETCHES).max(1);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (nth, stretch) in values.chunks(width).enumerate() {
        if stretch.iter().any(|value| value.is_nan()) {
            let rows = nth * width..nth * width + stretch.len();
            match runs.last_mut() {
                Some(last) if last.end == rows.start => last.end = rows.end,
                _ => runs.push(rows),
            }
        }
    }
    runs
}

/// At most `most` items, evenly spaced.
pub(crate) fn spaced<T>(items: impl ExactSizeIterator<Item = T>, most: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(most).max(1);
    items.step_by(step)
}
