//! The exponents after the first, and the dimension that they imply.

use rayon::prelude::*;

use super::panel::{NO_GROWTH, Panel};
use super::record::Record;

/// A model with over this many times the best one's squared error may lack a coordinate, and has no say.
const WORSE_THAN_BEST: f64 = 4.0;

/// The leading exponents for each row, with the spurious ones set aside as the [module](super) says.
pub(super) fn agreed(panel: &Panel, record: &Record) -> Vec<f64> {
    let is_chaotic = panel.finds_chaos(record);
    let least_error = panel.witnesses.iter().map(|witness| witness.error).fold(f64::INFINITY, f64::min);
    let good = panel.witnesses.par_iter().filter(|witness| witness.error <= WORSE_THAN_BEST * least_error);
    let spectra: Vec<Vec<f64>> = good.map(|witness| witness.spectrum(record)).collect();
    let mut spectrum = vec![panel.rate];
    for place in 1..spectra.iter().map(Vec::len).min().unwrap_or(0) {
        let lowest = spectra.iter().map(|exponents| exponents[place]).fold(spectrum[place - 1], f64::min);
        let is_known = if is_chaotic {
            spectrum.iter().sum::<f64>() >= 0.0
        } else {
            is_zero(panel.rate, record) && is_zero(lowest, record)
        };
        if !is_known {
            break;
        }
        spectrum.push(lowest);
    }
    spectrum
}

fn is_zero(exponent: f64, record: &Record) -> bool {
    (exponent * record.cycle).abs() < NO_GROWTH
}

/// The dimension of a volume that neither grows nor shrinks.
pub(super) fn kaplan_yorke(spectrum: &[f64], record: &Record, panel: &Panel) -> Option<f64> {
    if spectrum.iter().all(|&exponent| is_zero(exponent, record)) {
        return Some(spectrum.len() as f64);
    }
    if !panel.finds_chaos(record) {
        return None;
    }
    let (last, leading) = spectrum.split_last()?;
    let growth: f64 = leading.iter().sum();
    if growth + last < 0.0 {
        return Some(leading.len() as f64 + growth / -last);
    }
    // A map that folds, such as the logistic, stretches in all the directions that it has.
    let has_no_more = panel.witnesses.iter().any(|witness| witness.emulator.window_len() == spectrum.len());
    has_no_more.then_some(spectrum.len() as f64)
}
