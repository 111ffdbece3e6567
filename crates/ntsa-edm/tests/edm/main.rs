//! Forecasts against brute force and against what is known of the systems.
#![allow(clippy::single_range_in_vec_init, reason = "a library is a list of ranges")]

mod auto;
mod calendar;
mod cross;
mod fitted;
mod future;
mod interface;
mod network;
#[cfg(feature = "online")]
mod online;
mod outcomes;
mod scan;
mod simplex;
mod smap;
mod surrogates;

use ntsa_edm::ForecastOptions;
use ntsa_systems::{System, add_noise};

fn noisy(system: System, len: usize, level: f64, seed: u64) -> Vec<f64> {
    let mut x = system.series(len).unwrap();
    add_noise(&mut x, level, seed).unwrap();
    x
}

fn fixed(dim: usize, lag: usize) -> ForecastOptions {
    ForecastOptions { dim: Some(dim), lag: Some(lag), ..Default::default() }
}

#[track_caller]
fn assert_close(got: f64, want: f64, tolerance: f64) {
    assert!(
        (got - want).abs() <= tolerance * want.abs().max(1.0) || (got.is_nan() && want.is_nan()),
        "{got} is not {want}"
    );
}
