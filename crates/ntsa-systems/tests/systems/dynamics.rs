//! Orbits against known exponents, recurrences and closed forms.

use ntsa_systems::{Simulation, System};

use crate::{assert_near, from, lyapunov, seeded, with};

fn exponent(system: System, options: &Simulation, samples: usize) -> f64 {
    let start = system.simulate(1, options).unwrap().states.as_slice().into();
    lyapunov::largest(system, start, &options.parameters, samples).unwrap()
}

#[test]
fn lorenz_and_henon_have_their_known_exponents() {
    assert_near("lorenz", exponent(System::Lorenz, &seeded(0), 200_000), 0.906, 0.015);
    assert_near("henon", exponent(System::Henon, &seeded(0), 200_000), 0.419, 0.004);
}

#[test]
fn a_stable_fixed_point_has_the_exponent_of_its_slope() {
    // The slope there is 2 − r.
    assert_near("logistic", exponent(System::Logistic, &with(&[("r", 2.5)]), 1000), 0.5_f64.ln(), 1e-3);
}

#[test]
fn every_system_is_chaotic_or_not_as_it_says() {
    for system in System::ALL {
        for seed in 0..3 {
            let per_sample = exponent(system, &seeded(seed), 10_000) * system.default_step();
            let agrees = if system.is_chaotic() { per_sample > 3e-3 } else { per_sample.abs() < 5e-4 };
            assert!(agrees, "{system}, seed {seed}: {per_sample} per sample");
        }
    }
}

#[test]
fn every_orbit_stays_bounded_and_keeps_moving() {
    for system in System::ALL {
        for seed in 0..3 {
            let states = system.simulate(5000, &seeded(seed)).unwrap().states;
            assert!(states.amax() < 100.0, "{system}, seed {seed}");
            for column in states.rows(4000, 1000).column_iter() {
                assert!(column.max() - column.min() > 0.1, "{system}, seed {seed}");
            }
        }
    }
}

#[test]
fn default_steps_resolve_each_cycle() {
    for system in System::ALL.into_iter().filter(|system| !system.is_map()) {
        let series = system.series(20_000).unwrap();
        let peaks = series.windows(3).filter(|w| w[0] < w[1] && w[1] >= w[2]).count();
        assert_near(system, series.len() as f64 / peaks as f64, 35.0, 20.0);
    }
}

#[test]
fn henon_obeys_its_recurrence() {
    for x in System::Henon.series(1000).unwrap().windows(3) {
        assert_near("x", x[2], 1.0 - 1.4 * x[1] * x[1] + 0.3 * x[0], 1e-14);
    }
}

#[test]
fn step_and_transient_select_rows_of_the_same_orbit() {
    for system in [System::Henon, System::CoupledLogistic, System::Lorenz, System::MackeyGlass] {
        let every = system.simulate(40, &from(system.default_start(), &[])).unwrap();
        let options = Simulation { step: Some(3.0 * every.step), transient: Some(2), ..seeded(0) };
        let thinned = system.simulate(10, &options).unwrap();
        assert_eq!(thinned.step, 3.0 * every.step);
        for (index, row) in thinned.states.row_iter().enumerate() {
            assert_near(system, (row - every.states.row(3 * (index + 2))).amax(), 0.0, 1e-9);
        }
    }
}

#[test]
fn the_last_value_of_a_repeated_parameter_holds() {
    let run = |parameters| System::Logistic.simulate(2, &from(&[0.5], parameters)).unwrap().states[1];
    assert_eq!(run(&[("r", 1.0), ("r", 3.0)]), 0.75);
}

#[test]
fn lorenz_converges_at_fourth_order() {
    // Steps this short are taken whole, so the sampling step is the integration step.
    let end = |steps: usize| {
        let options = Simulation {
            step: Some(0.5 / steps as f64),
            transient: Some(steps),
            ..from(&[-5.0, -7.0, 20.0], &[])
        };
        System::Lorenz.simulate(1, &options).unwrap().states
    };
    let (coarse, middle, fine) = (end(500), end(1000), end(2000));
    assert_near("order", ((coarse - &middle).norm() / (middle - fine).norm()).log2(), 4.0, 0.2);
}

#[test]
fn rotors_follow_their_closed_forms() {
    // At the higher frequency, RK4 is unstable unless it halves its steps.
    for (omega, tolerance) in [(1.0, 1e-5), (100.0, 5e-3)] {
        let orbit = System::Sine.simulate(100, &from(&[0.0, 1.0], &[("omega", omega)])).unwrap();
        for (row, &x) in orbit.variable(0).unwrap().iter().enumerate() {
            assert_near("sine", x, (omega * orbit.step * row as f64).sin(), tolerance);
        }
    }
    let orbit = System::TwoTorus.simulate(100, &from(System::TwoTorus.default_start(), &[])).unwrap();
    for (row, &x) in orbit.variable(0).unwrap().iter().enumerate() {
        let time = orbit.step * row as f64;
        assert_near("torus", x, time.sin() + (time * (5_f64.sqrt() - 1.0) / 2.0).sin(), 1e-5);
    }
}

#[test]
fn mackey_glass_relaxes_exponentially_until_the_delay_has_passed() {
    let level = 2.0 * 1.2 / (1.0 + 1.2_f64.powi(10));
    let orbit = System::MackeyGlass.simulate(12, &from(&[1.2; 5], &[])).unwrap();
    for (row, &x) in orbit.variable(0).unwrap().iter().enumerate() {
        assert_near("x", x, level + (1.2 - level) * (-0.1 * orbit.step * row as f64).exp(), 1e-8);
    }
}

#[test]
fn mackey_glass_variables_lag_by_quarters_of_the_delay() {
    let options = Simulation { step: Some(17.0 / 4.0), ..seeded(0) };
    let states = System::MackeyGlass.simulate(50, &options).unwrap().states;
    for row in 4..50 {
        for lag in 1..=4 {
            assert_near("x", states[(row, lag)], states[(row - lag, 0)], 1e-9);
        }
    }
}

#[test]
fn by_default_x_drives_y_and_y_leaves_x_alone() {
    let run = |start: [f64; 2]| System::CoupledLogistic.simulate(200, &from(&start, &[])).unwrap();
    assert_eq!(run([0.4, 0.2]).variable(0), run([0.4, 0.3]).variable(0));
    assert_ne!(run([0.4, 0.2]).variable(1), run([0.3, 0.2]).variable(1));
}

#[test]
fn coupling_acts_after_its_delay_in_both_directions() {
    for delay in [0, 1, 5] {
        let options = from(&[0.4, 0.2], &[("y_to_x", 0.02), ("delay", delay as f64)]);
        let orbit = System::CoupledLogistic.simulate(200, &options).unwrap();
        let (x, y) = (orbit.variable(0).unwrap(), orbit.variable(1).unwrap());
        for t in 0..199_usize {
            let past = t.saturating_sub(delay);
            assert_near("x", x[t + 1], x[t] * (3.8 * (1.0 - x[t]) - 0.02 * y[past]), 1e-14);
            assert_near("y", y[t + 1], y[t] * (3.5 * (1.0 - y[t]) - 0.1 * x[past]), 1e-14);
        }
    }
}
