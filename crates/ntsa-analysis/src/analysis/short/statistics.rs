//! Summaries of samples, and of errors that are stored at their samples' times. All skip missing values.

use ntsa_embedding::internal::{fourier_plans, mean};

pub(super) use crate::analysis::statistics::{changes, pairs};

/// No error counts as less than this many standard deviations, so that exact fits tie.
pub(super) const LEAST_ERROR: f64 = 1e-3;
/// The spectrum is sampled at least this many times within the width of a line.
const FINENESS: usize = 8;

pub(super) fn average(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.filter(|x| !x.is_nan()).fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / f64::max(count, 1.0)
}

pub(super) fn moment(values: &[f64], power: i32) -> f64 {
    average(values.iter().map(|x| x.powi(power)))
}

pub(super) fn mean_square(values: &[f64]) -> f64 {
    moment(values, 2)
}

/// The root mean square, and at least [`LEAST_ERROR`].
pub(super) fn size(errors: &[f64]) -> f64 {
    mean_square(errors).sqrt().hypot(LEAST_ERROR)
}

/// The log of the size of one model's errors over another's, at the times that both have.
pub(super) fn log_ratio(errors: &[f64], others: &[f64]) -> f64 {
    let both = errors.iter().zip(others).filter(|(a, b)| !(*a + *b).is_nan());
    let (errors, others): (Vec<f64>, Vec<f64>) = both.map(|(a, b)| (*a, *b)).unzip();
    (size(&errors) / size(&others)).ln()
}

/// The correlation about zero, which is 0 if either side never varies.
pub(super) fn correlation(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (mut product, mut left, mut right) = (0.0, 0.0, 0.0);
    for (a, b) in pairs.filter(|(a, b)| !(a + b).is_nan()) {
        (product, left, right) = (product + a * b, left + a * a, right + b * b);
    }
    if left * right > 0.0 { product / (left * right).sqrt() } else { 0.0 }
}

/// `values` at their `times`, among `len` that are otherwise missing.
pub(super) fn at_times(len: usize, times: &[usize], values: &[f64]) -> Vec<f64> {
    let mut placed = vec![f64::NAN; len];
    times.iter().zip(values).for_each(|(&time, &value)| placed[time] = value);
    placed
}

/// The highest peak of a spectrum.
pub(super) struct Line {
    /// In cycles per sample.
    pub frequency: f64,
    /// Its power over the mean power. In white noise it is about the log of the number of samples.
    pub height: f64,
}

/// Of the lines with two cycles or more.
pub(super) fn strongest_line(values: &[f64]) -> Line {
    let (len, centre) = ((FINENESS * values.len()).next_power_of_two(), mean(values));
    let mut padded: Vec<f64> = values.iter().map(|x| if x.is_nan() { 0.0 } else { x - centre }).collect();
    let total = padded.iter().map(|x| x * x).sum::<f64>().max(f64::MIN_POSITIVE);
    padded.resize(len, 0.0);
    let (forward, _) = fourier_plans(len);
    let mut spectrum = forward.make_output_vec();
    forward.process(&mut padded, &mut spectrum).expect("the buffers have the plan's lengths");
    let powers = spectrum.iter().map(|z| z.norm_sqr()).enumerate().skip(2 * len / values.len().max(1));
    let (at, power) = powers.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((len / 2, 0.0));
    Line { frequency: at as f64 / len as f64, height: power / total }
}
