//! Awkward arguments give a sound result or an error, and never a panic.
//!
//! Sizes are either small or past the limits. Those in between are valid, and merely slow.

use ntsa_systems::{Error, MAX_MAGNITUDE, MAX_VALUES, Noise, Simulation, System, add_noise};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::bits;

const EXTREMES: &[f64] = &[
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    1e300,
    1e15,
    MAX_MAGNITUDE * 10.0,
    -1e15,
    f64::MIN_POSITIVE,
    5e-324,
    0.0,
    -0.0,
];

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![select(EXTREMES), -2.0..2.0, (0..5).prop_map(f64::from)]
}

fn length() -> impl Strategy<Value = usize> {
    prop_oneof![4 => 0..3_usize, 4 => 3..40_usize, 1 => select(&[usize::MAX / 2 + 1, usize::MAX][..])]
}

fn samples() -> impl Strategy<Value = usize> {
    prop_oneof![15 => length(), 1 => Just(MAX_VALUES + 1)]
}

fn simulation() -> impl Strategy<Value = (System, Simulation)> {
    select(System::ALL.to_vec()).prop_flat_map(|system| {
        let start = prop_oneof![5 => vec(number(), system.variables().len()), 1 => vec(number(), 0..7)];
        let change = (any::<Index>(), number())
            .prop_map(move |(index, value)| (index.get(system.parameters()).0.into(), value));
        let seed = prop_oneof![Just(0), any::<u64>()];
        (option::of(number()), option::weighted(0.9, length()), seed, option::of(start), vec(change, 0..3))
            .prop_map(move |(step, transient, seed, start, parameters)| {
                (system, Simulation { step, transient, seed, start, parameters })
            })
    })
}

fn noise() -> impl Strategy<Value = Noise> {
    prop_oneof![
        select(Noise::ALL.to_vec()),
        number().prop_map(|coefficient| Noise::Ar1 { coefficient }),
        (number(), number()).prop_map(|(period, radius)| Noise::Ar2 { period, radius }),
        length().prop_map(|window| Noise::MovingAverage { window }),
        number().prop_map(|timescale| Noise::Smooth { timescale }),
        number().prop_map(|coefficient| Noise::SkewedAr { coefficient }),
        number().prop_map(|rate| Noise::SparseCounts { rate }),
    ]
}

fn sound(series: &[f64], samples: usize) -> bool {
    series.len() == samples && series.iter().all(|value| value.is_finite())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn simulate((system, options) in simulation(), samples in samples(), column in length()) {
        match system.simulate(samples, &options) {
            Ok(orbit) => {
                let width = system.variables().len();
                prop_assert_eq!(orbit.states.shape(), (samples, width));
                prop_assert!(orbit.states.iter().all(|value| value.abs() <= MAX_MAGNITUDE));
                prop_assert_eq!(orbit.step, options.step.unwrap_or(system.default_step()));
                let found = orbit.variable(column).map(<[f64]>::len);
                prop_assert_eq!(found, (column < width).then_some(samples));
            }
            Err(error) => prop_assert!((1..300).contains(&error.to_string().len()), "{error}"),
        }
    }

    #[test]
    fn system_series(system in select(System::ALL.to_vec()), samples in samples()) {
        match system.series(samples) {
            Ok(series) => prop_assert!(sound(&series, samples)),
            Err(error) => prop_assert!(samples > MAX_VALUES, "{error}"),
        }
    }

    #[test]
    fn noise_series(noise in noise(), samples in samples(), seed: u64) {
        match noise.series(samples, seed) {
            Ok(series) => prop_assert!(sound(&series, samples)),
            Err(Error::TooManyValues { .. }) => prop_assert!(samples > MAX_VALUES),
            Err(error) => prop_assert!(!Noise::ALL.contains(&noise), "{error}"),
        }
        // Compared as text, since a setting may be NaN.
        let text = noise.to_string();
        prop_assert_eq!(text.parse::<Noise>().map(|noise| noise.to_string()), Ok(text));
    }

    #[test]
    fn added_noise(series in vec(number(), 0..8), level in number(), seed: u64) {
        let mut noisy = series.clone();
        match add_noise(&mut noisy, level, seed) {
            Ok(()) => prop_assert!(sound(&noisy, series.len())),
            Err(_) => prop_assert_eq!(bits(&noisy), bits(&series)),
        }
    }

    #[test]
    fn parsing(
        name in select(&["", "é", "henon", "white", "AR1", "ar2", "moving-average"][..]),
        tail in vec(select(&[":", ":", "1", "-", ".", "e999", "nan", "∞", " ", "\0"][..]), 0..6),
    ) {
        let text = name.to_owned() + &tail.concat();
        prop_assert_eq!(text.parse::<System>().is_ok(), text == "henon");
        match text.parse::<Noise>() {
            Ok(noise) => prop_assert_eq!(noise.name(), name.to_lowercase()),
            Err(Error::UnknownName { name, .. }) => prop_assert!(text.starts_with(&name)),
            Err(Error::NoiseSettings { example, .. }) => prop_assert!(example.parse::<Noise>().is_ok()),
            Err(error) => prop_assert!(false, "{error}"),
        }
    }
}
