//! Short records, such as ecologists and economists have: maps in every regime, and noises that resemble them.

mod flows;
mod maps;
mod measurement;
mod noises;
mod regime;

use super::{Nature, Specimen, dice::Dice};
use regime::Regime;

/// The share of each source of series.
const SOURCES: [(f64, Source); 10] = [
    (0.35, Source::Map(Regime::Chaos)),
    (0.04, Source::DrivenMap(Regime::Chaos)),
    (0.03, Source::ChaoticFlow),
    (0.12, Source::Map(Regime::Cycle)),
    (0.08, Source::Map(Regime::Torus)),
    (0.02, Source::CyclicFlow),
    (0.025, Source::DrivenMap(Regime::Rest)),
    (0.015, Source::DrivenMap(Regime::Cycle)),
    (0.01, Source::DrivenMap(Regime::Torus)),
    (0.31, Source::Noise),
];

#[derive(Clone, Copy)]
enum Source {
    Map(Regime),
    /// A map whose state is disturbed at random in every step.
    DrivenMap(Regime),
    ChaoticFlow,
    CyclicFlow,
    Noise,
}

/// A random series of `len` samples, of the kinds that short records are, with up to about 35% measurement noise.
///
/// Some 42% are chaotic: maps of one to four variables with random parameters, some forced or disturbed at random,
/// and coarsely sampled flows. The rest are the same maps on cycles and invariant circles or shaken about a resting
/// point, and noises of many sorts. A map is named by its largest Lyapunov exponent, the only one that is given.
/// Those between 0.004 and 0.04 a step are left out, since no short record could show them.
///
/// ```
/// let specimen = ntsa_systems::family::short(7, 50);
/// assert_eq!(specimen.values.len(), 50);
/// assert_eq!(specimen, ntsa_systems::family::short(7, 50));
/// ```
pub fn short(seed: u64, len: usize) -> Specimen {
    let dice = &mut Dice::new("short", seed);
    let mut specimen = match dice.weighted(&SOURCES) {
        Source::Map(regime) => regime::draw(regime, false, len, dice),
        Source::DrivenMap(regime) => regime::draw(regime, true, len, dice),
        Source::ChaoticFlow => flows::chaotic(len, dice),
        Source::CyclicFlow => flows::cyclic(len, dice),
        Source::Noise => noises::draw(len, dice),
    };
    specimen.noise = measurement::disturb(&mut specimen.values, dice);
    specimen
}

/// A specimen with no measurement noise, of which only the nature is known.
fn clean(kind: &'static str, nature: Nature, values: Vec<f64>) -> Specimen {
    Specimen { kind, nature, values, noise: 0.0, exponents: Vec::new(), period: None, change: None }
}

/// The mean and the standard deviation.
fn moments(values: &[f64]) -> (f64, f64) {
    let count = values.len().max(1) as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / count).sqrt())
}
