//! Joins the end of a series to its start, as a Fourier transform takes them to be.

use ntsa_embedding::internal::mean;

/// A join needs a bridge if it is this many times as rough as the rest, and holds this share of all roughness.
const ROUGHER: f64 = 10.0;
const SHARE: f64 = 0.01;

/// At least four `values`, followed by a bridge back to the first if they need one.
pub(super) fn matched(mut values: Vec<f64>) -> Vec<f64> {
    let len = values.len();
    let bend = |at: usize| (values[at % len] - 2.0 * values[(at + 1) % len] + values[(at + 2) % len]).powi(2);
    let (inside, join) = ((0..len - 2).map(bend).sum::<f64>(), bend(len - 2) + bend(len - 1));
    if join <= inside * SHARE.max(2.0 * ROUGHER / len as f64) {
        return values;
    }
    let centre = mean(&values);
    let spread: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    let steps: f64 = values.windows(2).map(|two| (two[1] - two[0]).powi(2)).sum();
    let memory = (spread / steps).sqrt();
    // Mirrored in the end point at first, which carries the slope on, and later in time alone, which stays in range.
    let beyond =
        |end: f64, mirror: f64, step: usize| mirror + 2.0 * (end - mirror) * (-(step as f64) / memory).exp();
    let length = (len / 4).max(2);
    for step in 1..=length {
        let back = length + 1 - step;
        let (from, to) =
            (beyond(values[len - 1], values[len - 1 - step], step), beyond(values[0], values[back], back));
        let share = (std::f64::consts::FRAC_PI_2 * step as f64 / (length + 1) as f64).sin().powi(2);
        values.push(from + share * (to - from));
    }
    values
}
