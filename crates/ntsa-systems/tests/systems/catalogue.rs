//! Names, shapes and the README's tables.

use ntsa_systems::{Noise, Simulation, System};

const README: &str = include_str!("../../README.md");

#[test]
fn names_parse_back_in_either_case() {
    for system in System::ALL {
        assert_eq!(system.to_string().parse(), Ok(system));
        assert_eq!(system.name().to_uppercase().parse(), Ok(system));
    }
    for noise in Noise::ALL {
        assert_eq!(noise.to_string(), noise.name());
        assert_eq!(noise.name().to_uppercase().parse(), Ok(noise));
    }
}

#[test]
fn noise_settings_print_as_they_parse() {
    for (text, noise) in [
        ("ar1:-0.5", Noise::Ar1 { coefficient: -0.5 }),
        ("ar2:12:0.9", Noise::Ar2 { period: 12.0, radius: 0.9 }),
        ("moving-average:3", Noise::MovingAverage { window: 3 }),
        ("smooth:1.5", Noise::Smooth { timescale: 1.5 }),
        ("skewed-ar:0.2", Noise::SkewedAr { coefficient: 0.2 }),
        ("sparse-counts:4", Noise::SparseCounts { rate: 4.0 }),
    ] {
        assert_eq!(text.parse(), Ok(noise));
        assert_eq!(noise.to_string(), text);
    }
}

#[test]
fn a_trajectory_has_a_row_for_each_sample_and_begins_at_the_start() {
    let options = Simulation { transient: Some(0), ..Simulation::default() };
    for system in System::ALL {
        let width = system.variables().len();
        for samples in 0..3 {
            let orbit = system.simulate(samples, &options).unwrap();
            assert_eq!((orbit.states.shape(), orbit.step), ((samples, width), system.default_step()));
            assert_eq!(orbit.variable(width - 1).map(<[f64]>::len), Some(samples));
            assert_eq!(orbit.variable(width), None);
        }
        assert_eq!(system.simulate(1, &options).unwrap().states.as_slice(), system.default_start());
    }
}

#[test]
fn the_readme_lists_every_system_and_noise_with_its_defaults() {
    for system in System::ALL {
        let kind = if system.is_map() { "map" } else { "flow" };
        let row =
            format!("| `{system}` | {kind} | {} | {} |", system.variables().len(), system.default_step());
        assert!(README.contains(&row), "no row starts {row}");
    }
    for noise in Noise::ALL {
        let mut cells = README.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
        assert!(cells.any(|cell| cell.parse() == Ok(noise)), "no row for {noise}");
    }
}
