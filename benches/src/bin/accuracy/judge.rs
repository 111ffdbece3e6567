//! What counts as right, cautious and wrong.

use ntsa_analysis::{Analysis, Structure};
use ntsa_systems::System;

use crate::cases::{Case, Source};

/// D2 is right within the first distance of the truth, and wrong beyond the second.
const D2_TOLERANCES: [f64; 2] = [0.2, 0.3];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The verdict is right, and so are the lag, the dimension and D2.
    Right,
    /// The verdict is right and nothing is wrong, but the dimension or D2 is missing, or D2 is rough.
    Partial,
    Inconclusive,
    Wrong(&'static str),
}

/// What is measured from a system's equations.
#[derive(Debug, Clone, Copy)]
pub struct Truth {
    pub d2: f64,
    /// Per unit time.
    pub lyapunov: f64,
}

pub fn judge(case: &Case, analysis: &Analysis, truth: Option<Truth>) -> Outcome {
    match (analysis.structure, case.source, truth) {
        (Structure::LowDimensional, Source::System { system, .. }, Some(truth)) => {
            numbers(system, analysis, truth.d2)
        }
        (Structure::LowDimensional, ..) => Outcome::Wrong("noise called low-dimensional"),
        (Structure::NoiseLike, Source::System { .. }, _) => Outcome::Wrong("system called noise"),
        (Structure::NoiseLike, ..) => Outcome::Right,
        _ => Outcome::Inconclusive,
    }
}

fn numbers(system: System, analysis: &Analysis, d2: f64) -> Outcome {
    // From the fewest coordinates that can hold the attractor to the Takens bound, which rounding may lower.
    let fewest = match system {
        _ if system.is_map() => d2.ceil() as usize,
        System::Sine | System::VanDerPol => 2,
        _ => 3,
    };
    let dimensions = fewest..=(2.0 * d2 + 1.5) as usize;
    let error = analysis.correlation_dimension.map(|found| (found.value - d2).abs());
    if system.is_map() && analysis.lag != 1 {
        Outcome::Wrong("lag")
    } else if analysis.dimension.is_some_and(|dim| !dimensions.contains(&dim)) {
        Outcome::Wrong("dimension")
    } else if error.is_some_and(|error| error > D2_TOLERANCES[1]) {
        Outcome::Wrong("D2")
    } else if analysis.dimension.is_some() && error.is_some_and(|error| error <= D2_TOLERANCES[0]) {
        Outcome::Right
    } else {
        Outcome::Partial
    }
}
