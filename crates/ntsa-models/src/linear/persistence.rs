//! How much of an anomaly lasts a step, at each phase of a season. A dry month's flow persists; a flood's does not.

/// The slopes' geometric mean is held below this, so that an anomaly dies out over the cycles.
const MOST_MEAN_SLOPE: f64 = 0.97;
const MOST_SLOPE: f64 = 1.5;
/// Each phase's slope is drawn to the common one, with the weight of this many pairs.
const PRIOR_PAIRS: f64 = 8.0;

/// An error, the one before it, and the phase of the later.
pub(super) struct Pair {
    pub phase: usize,
    pub before: f64,
    pub after: f64,
}

/// The slope of an error on the one before it, for each of the `phases`.
pub(super) fn fit(pairs: &[Pair], phases: usize) -> Vec<f64> {
    let (mut products, mut powers) = (vec![0.0; phases], vec![0.0; phases]);
    for pair in pairs {
        products[pair.phase] += pair.before * pair.after;
        powers[pair.phase] += pair.before * pair.before;
    }
    let power = powers.iter().sum::<f64>() + 1e-24;
    let common = products.iter().sum::<f64>() / power;
    let prior_share = PRIOR_PAIRS / (PRIOR_PAIRS + pairs.len() as f64 / phases as f64);
    let slope = |(product, power): (&f64, &f64)| {
        let own = product / (power + 1e-24);
        (own + prior_share * (common - own)).clamp(-MOST_SLOPE, MOST_SLOPE)
    };
    let slopes: Vec<f64> = products.iter().zip(&powers).map(slope).collect();
    let mean = (slopes.iter().map(|slope| slope.abs().ln()).sum::<f64>() / phases as f64).exp();
    let scale = (MOST_MEAN_SLOPE / mean).min(1.0);
    slopes.iter().map(|slope| slope * scale).collect()
}
