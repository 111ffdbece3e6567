//! Each way that a call can be refused.

use ntsa_systems::{Error, MAX_MAGNITUDE, MAX_STEPS, MAX_VALUES, Noise, Simulation, System, add_noise};

use crate::{bits, from, with};

const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

macro_rules! assert_rejects {
    ($result:expr, $($pattern:tt)+) => {{
        let error = $result.err();
        assert!(matches!(&error, Some(error) if matches!(error, $($pattern)+)), "got {error:?}");
    }};
}

#[test]
fn unknown_names_come_with_the_choices() {
    for text in ["", "lorentz", "ar3:0.5"] {
        let result = text.parse::<System>();
        assert_rejects!(result, Error::UnknownName { kind: "system", known, .. } if known.contains(&"chen"));
        let result = text.parse::<Noise>();
        assert_rejects!(result, Error::UnknownName { kind: "noise", known, .. } if known.contains(&"ar1"));
    }
    let error = System::Henon.simulate(1, &with(&[("c", 1.0)])).unwrap_err();
    assert_eq!(error.to_string(), "henon has no parameter `c`; it has: a, b");
}

#[test]
fn unreadable_noise_settings_come_with_an_example() {
    for text in ["white:1", "ar1:", "ar1:x", "ar1:0.1:0.2", "ar2:9:0.5:1", "moving-average:1.5"] {
        assert_rejects!(text.parse::<Noise>(), Error::NoiseSettings { .. });
    }
    let expected = Error::NoiseSettings { text: "ar2:9".into(), example: "ar2:20:0.95".into() };
    assert_eq!("ar2:9".parse::<Noise>(), Err(expected));
}

#[test]
fn every_parameter_must_be_finite() {
    for system in System::ALL {
        for &(parameter, _) in system.parameters() {
            for value in NOT_FINITE {
                let result = system.simulate(1, &with(&[(parameter, value)]));
                assert_rejects!(result, Error::InvalidParameter { name, .. } if *name == parameter);
            }
        }
    }
}

#[test]
fn delayed_systems_keep_to_their_ranges() {
    for (system, parameter, inside, outside) in [
        (System::MackeyGlass, "beta", [0.0, 10.0], &[-0.1, 10.1][..]),
        (System::MackeyGlass, "gamma", [0.0, 10.0], &[-0.1, 10.1]),
        (System::MackeyGlass, "n", [0.0, 100.0], &[-0.1, 100.1]),
        (System::MackeyGlass, "tau", [0.01, 1000.0], &[0.009, 1000.1]),
        (System::CoupledLogistic, "delay", [0.0, 1000.0], &[-1.0, 0.5, 1001.0]),
    ] {
        let run = |value| system.simulate(2, &from(system.default_start(), &[(parameter, value)]));
        assert!(inside.into_iter().all(|value| run(value).is_ok()), "{parameter}");
        for &value in outside {
            assert_rejects!(run(value), Error::InvalidParameter { name, .. } if *name == parameter);
        }
    }
}

#[test]
fn noise_settings_keep_to_their_ranges() {
    for (template, setting, inside, outside) in [
        ("ar1:#", "coefficient", ["-0.999", "0.999"], ["-1", "1", "NaN"]),
        ("skewed-ar:#", "coefficient", ["-0.999", "0.999"], ["-1", "1", "NaN"]),
        ("ar2:#:0.9", "period", ["2", "1e6"], ["1.9", "1000001", "NaN"]),
        ("ar2:20:#", "radius", ["0", "0.999999"], ["-0.1", "1", "NaN"]),
        ("moving-average:#", "window", ["1", "1000000"], ["0", "1000001", "4000000000"]),
        ("smooth:#", "timescale", ["0.1", "1e4"], ["0.09", "10001", "NaN"]),
        ("sparse-counts:#", "rate", ["1e-300", "100"], ["0", "101", "NaN"]),
    ] {
        let run = |value| template.replace('#', value).parse::<Noise>().unwrap().series(5, 0);
        for value in inside {
            assert!(run(value).unwrap().iter().all(|x| x.is_finite()), "{template} at {value}");
        }
        for value in outside {
            assert_rejects!(run(value), Error::InvalidParameter { name, .. } if *name == setting);
        }
    }
}

#[test]
fn steps_must_be_positive_and_whole_for_maps() {
    let run = |system: System, step| system.simulate(1, &Simulation { step: Some(step), ..with(&[]) });
    for system in System::ALL {
        for step in NOT_FINITE.into_iter().chain([0.0, -1.0]) {
            assert_rejects!(run(system, step), Error::InvalidStep { .. });
        }
        assert_eq!(matches!(run(system, 1.5), Err(Error::InvalidStep { .. })), system.is_map());
    }
}

#[test]
fn the_start_must_be_complete_and_finite() {
    let run = |start: &[f64]| System::Henon.simulate(1, &from(start, &[]));
    for found in [0, 1, 3] {
        assert_eq!(run(&vec![0.0; found]), Err(Error::StartLength { system: "henon", expected: 2, found }));
    }
    for value in NOT_FINITE {
        assert_rejects!(run(&[0.0, value]), Error::NotFinite { input: "initial state", index: 1, .. });
    }
    assert_rejects!(run(&[0.0, 2.0 * MAX_MAGNITUDE]), Error::Diverged { variable: "y", time: 0.0, .. });
}

#[test]
fn output_is_limited() {
    for samples in [MAX_VALUES + 1, usize::MAX] {
        let expected = Err(Error::TooManyValues { samples, variables: 1, limit: MAX_VALUES });
        assert_eq!(System::Henon.series(samples), expected);
        assert_eq!(Noise::White.series(samples, 0), expected);
    }
    let result = System::Lorenz.simulate(MAX_VALUES / 3 + 1, &with(&[]));
    assert_rejects!(result, Error::TooManyValues { variables: 3, .. });
}

#[test]
fn work_is_limited() {
    for system in System::ALL {
        for (step, transient) in [(Some(1e12), None), (Some(f64::MAX), None), (None, Some(usize::MAX))] {
            let result = system.simulate(2, &Simulation { step, transient, ..with(&[]) });
            assert_rejects!(result, Error::TooManySteps { limit: MAX_STEPS, .. });
        }
    }
    let crawl = Simulation { step: Some(1e-300), transient: Some(usize::MAX), ..with(&[]) };
    assert_rejects!(System::MackeyGlass.simulate(1, &crawl), Error::TooManySteps { .. });
}

#[test]
fn divergence_says_where_and_when() {
    // 2 → −8 → −288 → −332928 → −4.4e11.
    let result = System::Logistic.simulate(10, &from(&[2.0], &[("r", 4.0)]));
    assert_rejects!(result, Error::Diverged { system: "logistic", variable: "x", time: 4.0, .. });
    for (system, change) in [
        (System::CoupledLogistic, &[("rx", 5.0)][..]),
        (System::Duffing, &[("force", 0.0), ("damping", -1e3)]),
        (System::MackeyGlass, &[("n", 0.0), ("beta", 10.0)]),
    ] {
        assert_rejects!(system.simulate(10, &with(change)), Error::Diverged { .. });
    }
}

#[test]
fn stiff_flows_are_abandoned() {
    for sigma in [1e9, 1e300] {
        assert_rejects!(System::Lorenz.simulate(10, &with(&[("sigma", sigma)])), Error::TooStiff { .. });
    }
}

#[test]
fn refused_noise_leaves_the_series_alone() {
    let run = |series: [f64; 2], level| {
        let mut noisy = series;
        let result = add_noise(&mut noisy, level, 0);
        assert_eq!(bits(&noisy), bits(&series));
        result
    };
    for level in NOT_FINITE.into_iter().chain([-0.1]) {
        assert_rejects!(run([1.0, 2.0], level), Error::InvalidParameter { name: "level", .. });
    }
    for value in NOT_FINITE {
        assert_rejects!(run([1.0, value], 0.1), Error::NotFinite { input: "series", index: 1, .. });
    }
    assert_rejects!(run([0.0, f64::MAX], 0.1), Error::NoiseOverflow { .. });
    assert_rejects!(run([0.0, 1.0], f64::MAX), Error::NoiseOverflow { .. });
}
