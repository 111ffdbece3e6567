//! Series that are driven by noise.

use std::f64::consts::TAU;

use libm::{cos, exp, pow, sin, tanh};

use super::{clean, moments};
use crate::family::{Nature, Specimen, dice::Dice};

const TRANSIENT: usize = 200;
/// The share of linear noises that are seen through a curved scale.
const SKEWED_SHARE: f64 = 0.2;

type Maker = fn(usize, &mut Dice) -> Vec<f64>;

const LINEAR: [(&str, Maker); 8] = [
    ("white noise", white),
    ("autoregression", autoregression),
    ("ARMA", arma),
    ("ringing", ringing),
    ("power law", power_law),
    ("walk", walk),
    ("trend", trend),
    ("season and noise", season),
];
const OTHERS: [(&str, Nature, Maker); 6] = [
    ("counts", Nature::Stochastic, counts),
    ("threshold autoregression", Nature::Stochastic, threshold),
    ("changing variance", Nature::Stochastic, volatile),
    ("pulses", Nature::Stochastic, pulses),
    ("two wells", Nature::Stochastic, two_wells),
    ("wandering cycle", Nature::NoisyCycle, wandering_cycle),
];

pub(super) fn draw(len: usize, dice: &mut Dice) -> Specimen {
    if dice.chance(0.2) {
        let (kind, nature, make) = dice.pick(&OTHERS);
        return clean(kind, nature, make(len, dice));
    }
    let (kind, make) = dice.pick(&LINEAR);
    let mut values = make(len, dice);
    if !dice.chance(SKEWED_SHARE) {
        return clean(kind, Nature::Stochastic, values);
    }
    let ((mean, spread), bend) = (moments(&values), dice.between(0.2, 1.1));
    values.iter_mut().for_each(|x| *x = exp(bend * (*x - mean) / spread.max(f64::MIN_POSITIVE)));
    clean("skewed noise", Nature::Stochastic, values)
}

/// Iterates a rule of the two latest values, past its transient.
fn iterate(len: usize, mut rule: impl FnMut(f64, f64) -> f64) -> Vec<f64> {
    let (mut last, mut before) = (0.0, 0.0);
    let mut step = || {
        (last, before) = (rule(last, before), last);
        last
    };
    (0..TRANSIENT).for_each(|_| _ = step());
    (0..len).map(|_| step()).collect()
}

fn white(len: usize, dice: &mut Dice) -> Vec<f64> {
    let shape = dice.whole(0, 4);
    iterate(len, |_, _| match shape {
        0 => dice.between(0.0, 1.0),
        1 => dice.normal() * exp(0.7 * dice.normal()),
        _ => dice.normal(),
    })
}

fn autoregression(len: usize, dice: &mut Dice) -> Vec<f64> {
    let a = 0.98 * sin(TAU * dice.between(0.0, 1.0));
    iterate(len, |last, _| a * last + dice.normal())
}

fn arma(len: usize, dice: &mut Dice) -> Vec<f64> {
    // Any partial autocorrelations within ±1 give a stationary process.
    let [first, second, echo, late_echo] = [0.95, 0.9, 1.0, 0.6].map(|most| most * dice.between(-1.0, 1.0));
    let mut shocks = [0.0; 3];
    iterate(len, |last, before| {
        shocks = [dice.normal(), shocks[0], shocks[1]];
        first * (1.0 - second) * last + second * before + shocks[0] + echo * shocks[1] + late_echo * shocks[2]
    })
}

fn ringing(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (period, radius) = (dice.log_between(2.2, 30.0), 1.0 - dice.log_between(0.005, 0.3));
    let a = 2.0 * radius * cos(TAU / period);
    iterate(len, |last, before| a * last - radius * radius * before + dice.normal())
}

/// White noise integrated a fractional number of times: from violet, through pink, to darker than red.
fn power_law(len: usize, dice: &mut Dice) -> Vec<f64> {
    let order = dice.between(-1.0, 1.4);
    let mut response = vec![1.0];
    for lag in 1..TRANSIENT {
        response.push(response[lag - 1] * (lag as f64 - 1.0 + order) / lag as f64);
    }
    let shocks: Vec<f64> = (1..len + TRANSIENT).map(|_| dice.normal()).collect();
    shocks.windows(TRANSIENT).map(|past| past.iter().rev().zip(&response).map(|(x, r)| x * r).sum()).collect()
}

fn walk(len: usize, dice: &mut Dice) -> Vec<f64> {
    let drift = if dice.chance(0.5) { 0.4 * dice.between(-1.0, 1.0) } else { 0.0 };
    let momentum = dice.between(-1.5, 0.9).max(0.0);
    iterate(len, |last, before| last + momentum * (last - before) + drift + dice.normal())
}

/// Red noise about a rise that is anything from a straight line to a step.
fn trend(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (height, middle) = (dice.log_between(1.0, 30.0), dice.between(0.0, 1.0));
    let (steepness, a) = (dice.log_between(1.0, 50.0), dice.between(0.0, 0.8));
    let noise = iterate(len, |last, _| a * last + dice.normal());
    let rise = |time: usize| height * tanh(steepness * (time as f64 / len as f64 - middle));
    noise.iter().enumerate().map(|(time, x)| x + rise(time)).collect()
}

fn season(len: usize, dice: &mut Dice) -> Vec<f64> {
    let period = dice.log_between(2.5, 25.0);
    let period = if dice.chance(0.7) { period.round() } else { period };
    let (height, overtone) = (dice.log_between(0.5, 8.0), dice.between(-0.5, 0.7).max(0.0));
    let (a, shift, mut angle) = (dice.between(-0.5, 0.95), dice.between(0.0, TAU), 0.0);
    iterate(len, |last, _| {
        angle += TAU / period;
        a * last + height * (sin(angle + shift) + overtone * sin(2.0 * angle)) + dice.normal()
    })
}

/// Poisson counts at a rate that wanders.
fn counts(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (rate, swing, a) = (dice.log_between(0.5, 20.0), dice.between(0.0, 0.5), dice.between(0.0, 0.9));
    let logs = iterate(len, |last, _| a * last + swing * dice.normal());
    logs.into_iter().map(|log| dice.poisson((rate * exp(log)).min(500.0))).collect()
}

fn threshold(len: usize, dice: &mut Dice) -> Vec<f64> {
    let [below, above, edge] = [0.9, 0.9, 1.0].map(|most| most * dice.between(-1.0, 1.0));
    iterate(len, |last, _| (last - edge) * if last < edge { below } else { above } + dice.normal())
}

fn volatile(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (reaction, memory, mut variance) = (dice.between(0.1, 0.5), dice.between(0.0, 0.5), 1.0);
    iterate(len, |last, _| {
        variance = 1.0 + reaction * last * last + memory * variance;
        variance.sqrt() * dice.normal()
    })
}

/// Jumps at random times, each of which dies away.
fn pulses(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (rate, decay, variety) = (dice.between(0.05, 0.4), dice.between(0.2, 0.9), dice.between(0.0, 1.0));
    iterate(len, |last, _| decay * last + if dice.chance(rate) { exp(variety * dice.normal()) } else { 0.0 })
}

fn two_wells(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (depth, shaking) = (dice.between(1.2, 3.0), dice.between(0.3, 0.7));
    iterate(len, |last, _| tanh(depth * last) + shaking * dice.normal())
}

fn wandering_cycle(len: usize, dice: &mut Dice) -> Vec<f64> {
    let (period, jitter) = (dice.log_between(3.0, 20.0), dice.log_between(0.03, 0.3));
    let (swing, sharpness) = (dice.between(0.0, 0.15), dice.between(0.5, 2.5));
    let (mut angle, mut size) = (0.0, 0.0);
    iterate(len, |_, _| {
        angle += TAU / period * (1.0 + jitter * dice.normal());
        size = 0.8 * size + swing * dice.normal();
        exp(size) * pow(1.1 + sin(angle), sharpness)
    })
}
