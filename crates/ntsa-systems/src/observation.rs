//! Measurement noise.

use crate::error::{Error, check_finite, require};
use crate::random::{NORMAL_BOUND, Stream};

/// Adds white Gaussian noise whose standard deviation is `level` times that of the series.
///
/// The noise is independent of every [`Noise`](crate::Noise), even at the same seed. Use a different
/// seed for each series that should get different noise. An empty or constant series is left as it is.
///
/// ```
/// use ntsa_systems::{System, add_noise};
///
/// let clean = System::Henon.series(1000)?;
/// let mut noisy = clean.clone();
/// add_noise(&mut noisy, 0.01, 1)?;
/// assert!(clean.iter().zip(&noisy).all(|(a, b)| a != b && (a - b).abs() < 0.05));
/// # Ok::<(), ntsa_systems::Error>(())
/// ```
///
/// # Errors
///
/// If `level` is negative or not finite, a value is not finite, or the result could overflow. The
/// series is then unchanged.
pub fn add_noise(series: &mut [f64], level: f64, seed: u64) -> Result<(), Error> {
    require(level >= 0.0 && level.is_finite(), "level", level, "finite and not negative")?;
    check_finite("series", series)?;
    let largest = series.iter().fold(0.0, |largest, value| value.abs().max(largest));
    if largest == 0.0 {
        return Ok(());
    }
    // Working in units of the largest value keeps the squares from overflowing or vanishing.
    let count = series.len() as f64;
    let mean = series.iter().map(|value| value / largest).sum::<f64>() / count;
    let variance =
        series.iter().map(|value| value / largest - mean).map(|gap| gap * gap).sum::<f64>() / count;
    let sigma = level * (variance.sqrt() * largest);
    if !(largest + NORMAL_BOUND * sigma).is_finite() {
        return Err(Error::NoiseOverflow { level, largest });
    }
    let mut stream = Stream::new("observation", seed);
    for value in series {
        *value += sigma * stream.normal();
    }
    Ok(())
}

/// [`add_noise`] to each column, in proportion to its own spread and independently of the others.
///
/// # Errors
///
/// As for [`add_noise`].
pub fn add_noise_to_each(columns: &mut nalgebra::DMatrix<f64>, level: f64, seed: u64) -> Result<(), Error> {
    let rows = columns.nrows().max(1);
    columns
        .as_mut_slice()
        .chunks_mut(rows)
        .zip(0_u64..)
        .try_for_each(|(column, nth)| add_noise(column, level, seed.wrapping_add(nth << 32)))
}
