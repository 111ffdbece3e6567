//! How errors grow with the level and with the models' own uncertainty, so that one interval fits all.

use super::{
    backtest::Trial,
    blend::{Blend, mix},
};

/// The powers that amounts may be raised to; 0 stands for the logarithm.
const LEVEL_POWERS: [f64; 5] = [1.0, 0.75, 0.5, 0.25, 0.0];
/// The powers of the models' uncertainty that errors may grow by.
const STATE_POWERS: [f64; 3] = [0.0, 0.5, 1.0];
/// The share of its mean that is added to an amount, so that zero has a logarithm.
const SHIFT: f64 = 0.03;
/// The log likelihood, for each origin, that following the state must gain.
const STATE_GAIN: f64 = 4.0;
/// The state makes an interval at most this many times as wide, or as narrow, as usual.
const WIDEST: f64 = 5.0;
/// The trials that the powers are judged on.
const MOST_TRIALS: usize = 2000;

/// A blended forecast, with the blend's view of the next sample.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub predicted: f64,
    pub next: f64,
    pub variance: f64,
}

impl Outlook {
    pub fn of(trial: &Trial, blend: &Blend) -> Self {
        let (weights, first) = (blend.weights(trial.step), blend.weights(1));
        Self {
            predicted: mix(weights, trial.predicted),
            next: mix(first, trial.next),
            variance: mix(first, trial.variance),
        }
    }
}

/// A scale on which errors have about one size.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    /// The mean of the target, if it is an amount.
    mean_amount: Option<f64>,
    level_power: f64,
    state_power: f64,
    /// The median uncertainty of the next sample, on this scale.
    usual: f64,
}

impl Spread {
    /// The scale under which the trials' errors are likeliest, as Laplace errors with one size for each step.
    pub fn fit(trials: &[Trial], blend: &Blend, mean_amount: Option<f64>) -> Self {
        let mean_amount = mean_amount.filter(|&mean| mean > 0.0);
        let origins = trials.chunk_by(|one, next| one.origin == next.origin).count() as f64;
        let some = trials.iter().step_by(trials.len().div_ceil(MOST_TRIALS).max(1));
        let mut cases: Vec<_> =
            some.map(|trial| (trial.step, Outlook::of(trial, blend), trial.observed)).collect();
        cases.retain(|(_, outlook, _)| outlook.predicted.is_finite());
        cases.sort_by_key(|&(step, ..)| step);

        let mut best =
            (f64::NEG_INFINITY, Self { mean_amount, level_power: 1.0, state_power: 0.0, usual: 1.0 });
        for &level_power in &LEVEL_POWERS[..if mean_amount.is_some() { LEVEL_POWERS.len() } else { 1 }] {
            let plain = Self { level_power, ..best.1 };
            let mut sizes: Vec<f64> =
                cases.iter().map(|(_, outlook, _)| plain.uncertainty(outlook)).collect();
            sizes.sort_unstable_by(f64::total_cmp);
            let usual = sizes.get(sizes.len() / 2).copied().unwrap_or(1.0);
            for state_power in STATE_POWERS {
                let spread = Self { state_power, usual, ..plain };
                let cost = if state_power > 0.0 { STATE_GAIN / origins } else { 0.0 };
                let score = spread.mean_likelihood(&cases) - cost;
                if score > best.0 + 1e-9 {
                    best = (score, spread);
                }
            }
        }
        best.1
    }

    fn mean_likelihood(&self, cases: &[(usize, Outlook, f64)]) -> f64 {
        let mut total = 0.0;
        for alike in cases.chunk_by(|one, next| one.0.ilog2() == next.0.ilog2()) {
            let count = alike.len() as f64;
            let size: f64 =
                alike.iter().map(|(_, outlook, observed)| self.error(outlook, *observed).abs()).sum();
            let stretches = alike
                .iter()
                .map(|(_, outlook, observed)| (self.slope(*observed) / self.widening(outlook)).ln());
            total += stretches.sum::<f64>() - count * (size / count).ln();
        }
        total / cases.len() as f64
    }

    /// An error on this scale.
    pub fn error(&self, outlook: &Outlook, observed: f64) -> f64 {
        (self.forward(outlook.predicted) - self.forward(observed)) / self.widening(outlook)
    }

    /// The values that lie these margins below and above a forecast on this scale.
    pub fn bounds(&self, outlook: &Outlook, margins: [f64; 2]) -> [f64; 2] {
        let middle = self.forward(outlook.predicted);
        let [below, above] = margins.map(|margin| margin * self.widening(outlook));
        if (middle + below + above).is_nan() {
            return [f64::NAN; 2];
        }
        [self.back(middle - below).min(outlook.predicted), self.back(middle + above).max(outlook.predicted)]
    }

    fn uncertainty(&self, outlook: &Outlook) -> f64 {
        outlook.variance.sqrt() * self.slope(outlook.next)
    }

    fn widening(&self, outlook: &Outlook) -> f64 {
        let ratio = self.uncertainty(outlook) / self.usual;
        if ratio.is_nan() { 1.0 } else { ratio.clamp(1.0 / WIDEST, WIDEST).powf(self.state_power) }
    }

    /// Box and Cox's transform of an amount.
    fn forward(&self, value: f64) -> f64 {
        let Some(mean) = self.mean_amount else { return value };
        let shifted = value.max(0.0) / mean + SHIFT;
        match self.level_power {
            _ if value.is_nan() => value,
            0.0 => shifted.ln(),
            power => shifted.powf(power) / power,
        }
    }

    fn slope(&self, value: f64) -> f64 {
        self.mean_amount
            .map_or(1.0, |mean| (value.max(0.0) / mean + SHIFT).powf(self.level_power - 1.0) / mean)
    }

    fn back(&self, scaled: f64) -> f64 {
        let Some(mean) = self.mean_amount else { return scaled };
        let shifted = match self.level_power {
            0.0 => scaled.exp(),
            power => (scaled * power).max(0.0).powf(1.0 / power),
        };
        (shifted - SHIFT).max(0.0) * mean
    }
}
