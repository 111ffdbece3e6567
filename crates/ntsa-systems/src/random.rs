//! Seeded random streams.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// No draw from [`Stream::normal`] is larger in magnitude, because uniforms have 53 bits.
pub(crate) const NORMAL_BOUND: f64 = 8.6;

pub(crate) struct Stream(Pcg64);

impl Stream {
    /// Each label has a stream of its own, so one seed can serve a signal and the noise added to it.
    pub(crate) fn new(label: &str, seed: u64) -> Self {
        let mix = |key: u64| Pcg64::seed_from_u64(key).random::<u64>();
        Self(Pcg64::seed_from_u64(label.bytes().fold(seed, |key, byte| mix(key) ^ u64::from(byte))))
    }

    /// Uniform on [0, 1).
    pub(crate) fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform on [−1, 1).
    pub(crate) fn signed(&mut self) -> f64 {
        2.0 * self.uniform() - 1.0
    }

    /// Standard normal, by Box–Muller on `libm`, so that the platform's own maths plays no part.
    pub(crate) fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(1.0 - self.uniform())).sqrt() * libm::cos(TAU * self.uniform())
    }
}
