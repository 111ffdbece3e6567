//! Maps of a state, on systems whose equations are known.

use ntsa_models::{
    DMatrix, Error, Progress,
    state::{KernelMap, LinearMap},
};
use ntsa_systems::{System, add_noise};

fn henon(samples: usize) -> Vec<f64> {
    System::Henon.series(samples).unwrap()
}

/// The last two samples, newest first, and the next.
fn pairs(series: &[f64]) -> (DMatrix<f64>, Vec<f64>) {
    (DMatrix::from_fn(series.len() - 2, 2, |row, lag| series[row + 1 - lag]), series[2..].to_vec())
}

fn rms(left: &[f64], right: &[f64]) -> f64 {
    (left.iter().zip(right).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / left.len() as f64).sqrt()
}

#[test]
fn a_kernel_map_finds_henons_values_and_slopes() {
    for samples in [100, 400, 5000] {
        let series = henon(samples + 200);
        let ((states, targets), (new, truth)) = (pairs(&series[..samples]), pairs(&series[samples..]));
        let map = KernelMap::fit(&states, &targets, &Progress::default()).unwrap();
        assert!(rms(&map.predict(&new), &truth) < 1e-4);
        assert!(rms(&map.refit(&new, &truth).unwrap().predict(&states), &targets) < 1e-4);
        let slopes = map.jacobian(&new);
        for row in 0..new.nrows() {
            assert!((slopes[(row, 0)] + 2.8 * new[(row, 0)]).abs() < 0.01);
            assert!((slopes[(row, 1)] - 0.3).abs() < 0.01);
        }
    }
}

#[test]
fn a_kernel_maps_variance_is_that_of_its_errors() {
    let (states, mut targets) = pairs(&henon(2002));
    add_noise(&mut targets, 0.2, 1).unwrap();
    let map = KernelMap::fit(&states.rows(0, 400).into(), &targets[..400], &Progress::default()).unwrap();
    let new = states.rows(400, 1600).into();
    let ratio =
        map.variance(&new).iter().sum::<f64>() / 1600.0 / rms(&map.predict(&new), &targets[400..]).powi(2);
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
    let variances = map.variance(&DMatrix::from_row_slice(3, 2, &[0.6, 0.6, 9.0, 9.0, f64::NAN, 0.0]));
    assert!(variances[1] > 5.0 * variances[0] && variances[2].is_nan());
}

#[test]
fn a_linear_map_finds_a_plane() {
    let (states, _) = pairs(&henon(50));
    let targets: Vec<f64> = states.row_iter().map(|state| 3.0 + 2.0 * state[0] - state[1]).collect();
    let map = LinearMap::fit(&states, &targets, &Progress::default()).unwrap();
    assert!(rms(&map.predict(&states), &targets) < 1e-7);
    assert!(rms(map.jacobian(&states.rows(0, 1).into()).as_slice(), &[2.0, -1.0]) < 1e-7);
    assert!(map.variance(&states).iter().all(|&variance| variance < 1e-12));
    let few = LinearMap::fit(&states.rows(0, 2).into(), &targets[..2], &Progress::default());
    assert!(matches!(few, Err(Error::TooFew { found: 2, .. })));
}
