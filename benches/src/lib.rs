//! Inputs and timing that the benchmarks and studies share.

use std::{hint::black_box, time::Instant};

use ntsa_systems::{Noise, System, add_noise};

/// The lag of the Lorenz series at its default step.
pub const LORENZ_LAG: usize = 8;

/// A kind of input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// Lorenz at step 0.02.
    Clean,
    /// The same with 10% noise.
    Noisy,
    /// White noise.
    White,
    /// Counts, 90% of them zero.
    Zeros,
    /// One cycle of 50 samples, repeated exactly.
    Periodic,
}

impl Signal {
    /// That many samples of it.
    pub fn series(self, len: usize) -> Vec<f64> {
        let made = match self {
            Self::Clean => System::Lorenz.series(len),
            Self::Noisy => System::Lorenz.series(len).and_then(|mut x| add_noise(&mut x, 0.1, 1).map(|()| x)),
            Self::White => Noise::White.series(len, 1),
            Self::Zeros => Noise::SparseCounts { rate: 0.105 }.series(len, 1),
            Self::Periodic => {
                Noise::White.series(50, 1).map(|cycle| cycle.into_iter().cycle().take(len).collect())
            }
        };
        made.expect("benchmark sizes are within the generators' limits")
    }
}

/// The seconds that one call takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}
