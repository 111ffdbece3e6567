//! The series of the study, and what is true of each.

use ntsa_embedding::{CloudOptions, Points, Sampling, point_cloud_dimension};
use ntsa_systems::{Noise, Simulation, System, add_noise};

pub const LENGTHS: [usize; 5] = [300, 1000, 3000, 10_000, 100_000];
pub const NOISE_LEVELS: [f64; 4] = [0.0, 0.01, 0.05, 0.1];
/// Each realisation's time between samples, as a multiple of the system's own, and its observed variable.
const REALISATIONS: [(f64, usize); 4] = [(1.0, 0), (1.0, 1), (0.25, 0), (2.5, 0)];
const NOISE_SEEDS: u64 = 10;
/// Full states for the true D2, and the range of the correlation sum that it is fitted over.
const STATES: usize = 300_000;
const SUMS: std::ops::Range<f64> = 1e-5..1e-3;

#[derive(Clone, Copy)]
pub enum Source {
    System {
        system: System,
        level: f64,
        pace: f64,
        variable: usize,
    },
    Noise(Noise),
    /// Random, but no distortion of a linear process, so surrogates can tell it apart.
    NonlinearNoise(&'static str, fn(&[f64]) -> Vec<f64>),
}

#[derive(Clone, Copy)]
pub struct Case {
    pub source: Source,
    pub len: usize,
    pub seed: u64,
    /// Whether thresholds were set without looking at it.
    pub held_out: bool,
}

/// Every other system and noise is held out.
pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for len in LENGTHS {
        let share = if len > 10_000 { 2 } else { 1 };
        let mut add = |source, position: usize| {
            cases.push(Case { source, len, seed: cases.len() as u64 + 1, held_out: position % 2 == 1 });
        };
        for (position, system) in systems().enumerate() {
            for level in NOISE_LEVELS {
                for (pace, variable) in REALISATIONS.into_iter().step_by(share) {
                    let pace = if system.is_map() { 1.0 } else { pace };
                    // The second of these is another system, or constant in amplitude and frequency.
                    let is_alone = [System::CoupledLogistic, System::TwoTorus].contains(&system);
                    let variable = if is_alone { 0 } else { variable.min(system.variables().len() - 1) };
                    add(Source::System { system, level, pace, variable }, position);
                }
            }
        }
        for (position, source) in noises().enumerate() {
            (0..NOISE_SEEDS / share as u64).for_each(|_| add(source, position));
        }
    }
    cases
}

/// Lorenz and Hénon come first and third, since every threshold has met them.
fn systems() -> impl Iterator<Item = System> {
    let mut all = System::ALL;
    all.swap(1, 2);
    all.into_iter()
}

fn noises() -> impl Iterator<Item = Source> {
    let harder =
        ["ar1:0.99", "ar1:0.5", "ar2:8:0.99", "ar2:50:0.99", "smooth:20", "smooth:1", "skewed-ar:0.98"];
    let linear = Noise::ALL.into_iter().chain(harder.map(|name| name.parse().expect("these are valid")));
    linear.map(Source::Noise).chain([
        Source::NonlinearNoise("garch", |white| {
            recur(white, |[x, variance], shock| {
                let variance = 0.05 + 0.15 * x * x + 0.8 * variance;
                [variance.sqrt() * shock, variance]
            })
        }),
        Source::NonlinearNoise("threshold-ar", |white| {
            recur(white, |[x, _], shock| [if x < 0.0 { -0.5 } else { 0.9 } * x + shock, 0.0])
        }),
        Source::NonlinearNoise("squared-smooth", |white| {
            let smooth = recur(white, |[x, inner], shock| [0.9 * x + inner, 0.9 * inner + shock]);
            smooth.iter().map(|x| x * x).collect()
        }),
        Source::NonlinearNoise("double-well", |white| {
            recur(white, |[x, _], shock| [x + 0.1 * (x - x.powi(3)) + 0.16 * shock, 0.0])
        }),
        Source::NonlinearNoise("shot", |white| {
            recur(white, |[x, _], shock| [0.9 * x + 5.0 * (shock - 1.6).max(0.0), 0.0])
        }),
        Source::NonlinearNoise("telegraph", |white| {
            recur(white, |[_, state], shock| {
                let state = if shock.abs() > 2.0 { 1.0 - state } else { state };
                [state + 0.05 * shock, state]
            })
        }),
    ])
}

fn recur(white: &[f64], step: impl Fn([f64; 2], f64) -> [f64; 2]) -> Vec<f64> {
    let mut state = [0.0; 2];
    let advance = |&shock: &f64| {
        state = step(state, shock);
        state[0]
    };
    white.iter().map(advance).collect()
}

impl Case {
    pub fn name(&self) -> String {
        match self.source {
            Source::System { system, .. } => system.to_string(),
            Source::Noise(noise) => noise.to_string(),
            Source::NonlinearNoise(name, _) => name.into(),
        }
    }

    pub fn series(&self) -> Result<Vec<f64>, ntsa_systems::Error> {
        let Self { len, seed, .. } = *self;
        match self.source {
            Source::System { system, level, pace, variable } => {
                let step = Some(pace * system.default_step());
                let orbit = system.simulate(len, &Simulation { step, seed, ..Default::default() })?;
                let mut values = orbit.states.column(variable).as_slice().to_vec();
                add_noise(&mut values, level, seed).map(|()| values)
            }
            Source::Noise(noise) => noise.series(len, seed),
            Source::NonlinearNoise(_, drive) => Ok(drive(&Noise::White.series(len, seed)?)),
        }
    }
}

/// D2 of a long orbit's standardised full states, at scales far below those that the series reach.
pub fn true_dimension(system: System) -> Result<f64, crate::Failure> {
    let mut states = system.simulate(STATES, &Simulation::default())?.states;
    for mut column in states.column_iter_mut() {
        column /= column.variance().sqrt();
    }
    let variables = if system == System::CoupledLogistic { 1 } else { states.ncols() };
    let points = Points::from_columns(&states.as_slice()[..variables * STATES], variables)?;
    let options = CloudOptions { theiler: 200, queries: Sampling::AtMost(4000), ..Default::default() };
    let curve = point_cloud_dimension(&points, &options)?.sums;
    // A curve of dimension 1 reaches the smallest radius before the smallest sum.
    let usable: Vec<(&f64, &f64)> =
        curve.radii.iter().zip(&curve.sums[0]).filter(|(_, sum)| **sum >= SUMS.start).collect();
    let end = SUMS.end.max(usable[0].1 * 20.0);
    let last = usable[usable.partition_point(|(_, sum)| **sum < end)];
    Ok((last.1 / usable[0].1).ln() / (last.0 / usable[0].0).ln())
}
