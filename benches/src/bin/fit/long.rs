//! Fits the weights of the verdict, on simulated recordings of 20 to 15,000 samples.

use std::io;

use ntsa_analysis::{Dynamics, internal::verdict_terms};
use ntsa_systems::family::{Nature, Specimen, recording, short};
use rayon::prelude::*;

use crate::{
    calibration,
    softmax::{Example, Softmax},
    table,
};

const PATH: &str = "crates/ntsa-analysis/src/analysis/rivals/weights.rs";
const ABOUT: &str =
    "Each term's weight for chaotic, periodic, quasi-periodic, a noisy cycle, stochastic and changing.";
/// The seeds, of which one in `SHORT_EVERY` gives a short series, and one in `CHECK_EVERY` is kept for a check.
const SEEDS: u64 = 6000;
const SHORT_EVERY: u64 = 4;
const CHECK_EVERY: usize = 5;
const RIDGE: f64 = 3.0;

pub fn run() -> io::Result<()> {
    let measure = |seed: u64| {
        let specimen = draw(seed);
        Some((verdict_terms((&specimen.values).into()).ok()?, class_of(specimen.nature)?))
    };
    let measured: Vec<_> = (0..SEEDS).into_par_iter().filter_map(measure).collect();
    let names: Vec<&str> = measured[0].0.iter().map(|&(name, _)| name).collect();
    let example = |(terms, class): &(Vec<(&str, f64)>, usize)| Example {
        terms: terms.iter().map(|&(_, term)| term).collect(),
        class: *class,
    };
    let examples: Vec<Example> = measured.iter().map(example).collect();
    check(&examples);
    table::write(PATH, "long", ABOUT, &names, &Softmax::fit(&examples, Dynamics::KINDS.len(), RIDGE).weights)
}

/// Lengths are spread evenly in their logarithm for short series, and lean to the long end for recordings.
fn draw(seed: u64) -> Specimen {
    let share = (seed as f64 * 0.618_033_988_749_895).fract();
    match seed % SHORT_EVERY {
        0 => short(seed, (20.0 * 25_f64.powf(share)) as usize),
        _ => recording(seed, (100.0 * 150_f64.powf(share.sqrt())) as usize),
    }
}

fn class_of(nature: Nature) -> Option<usize> {
    use Nature::*;
    [Chaotic, Periodic, QuasiPeriodic, NoisyCycle, Stochastic, Changing].iter().position(|&own| own == nature)
}

/// Prints how a fit to the other examples does on those that are kept back.
fn check(examples: &[Example]) {
    let part = |is_kept_back: bool| {
        let chosen =
            examples.iter().enumerate().filter(move |(nth, _)| (nth % CHECK_EVERY == 0) == is_kept_back);
        chosen.map(|(_, example)| example)
    };
    let model = Softmax::fit(&Vec::from_iter(part(false).cloned()), Dynamics::KINDS.len(), RIDGE);
    let answers: Vec<_> =
        part(true).map(|example| (model.probabilities(&example.terms), example.class)).collect();
    for (class, kind) in Dynamics::KINDS.iter().enumerate() {
        println!(
            "\nThe probability of {}, on {} series that the fit has not seen:",
            kind.name(),
            answers.len()
        );
        calibration::print(&Vec::from_iter(
            answers.iter().map(|(chances, truth)| (chances[class], *truth == class)),
        ));
    }
}
