//! Random series with a given spectrum.

use std::sync::Arc;

use ntsa_embedding::internal::{fourier_plans, mean};
use ntsa_neighbors::{Cancelled, Progress};
use rand::{Rng, RngExt};
use realfft::{ComplexToReal, RealToComplex, num_complex::Complex};

const MAX_ROUNDS: usize = 100;
/// IAAFT ends when a round leaves more than this share of the spectrum's squared error.
const STALLED: f64 = 0.97;

pub(super) struct Spectrum {
    /// Of the centred values, and divided by the length, so that the inverse transform gives values back.
    amplitudes: Vec<f64>,
    /// The data's own phases, as points on the unit circle, if the random ones are to be added to them. Series
    /// that get the same random phases then keep their cross-spectra (Prichard and Theiler 1994).
    phases: Option<Vec<Complex<f64>>>,
    centre: f64,
    /// The centred values, ascending, if they are to be kept.
    sorted: Option<Vec<f64>>,
    forward: Arc<dyn RealToComplex<f64>>,
    inverse: Arc<dyn ComplexToReal<f64>>,
}

impl Spectrum {
    pub fn new(mut values: Vec<f64>, keeps_values: bool, has_companions: bool) -> Self {
        let (centre, len) = (mean(&values), values.len());
        values.iter_mut().for_each(|value| *value -= centre);
        let (forward, inverse) = fourier_plans(len);
        let mut bins = forward.make_output_vec();
        let sorted = keeps_values.then(|| ascending(values.clone()));
        // The buffers come from the plans and the end bins are real, so the transforms have no complaint.
        _ = forward.process(&mut values, &mut bins);
        let amplitudes = bins.iter().map(|bin| bin.norm_sqr().sqrt() / len as f64).collect();
        let phase = |bin: &Complex<f64>| {
            let size = bin.norm_sqr().sqrt();
            if size > 0.0 { bin / size } else { Complex::ONE }
        };
        let phases = has_companions.then(|| bins.iter().map(phase).collect());
        Self { amplitudes, phases, centre, sorted, forward, inverse }
    }

    /// A series with these amplitudes and random phases. If the values are kept, they and the amplitudes
    /// are then imposed in turn, until the two agree as well as they will.
    pub fn draw(&self, random: &mut impl Rng, progress: &Progress) -> Result<Vec<f64>, Cancelled> {
        let len = self.forward.len();
        let with_random_phase = |(bin, &amplitude): (usize, &f64)| match bin == 0 || 2 * bin == len {
            true => Complex::from(if random.random() { amplitude } else { -amplitude }),
            false => direction(random) * amplitude,
        };
        let mut bins: Vec<_> = self.amplitudes.iter().enumerate().map(with_random_phase).collect();
        if let Some(phases) = &self.phases {
            bins.iter_mut().zip(phases).for_each(|(bin, phase)| *bin *= phase);
        }
        let mut scratch =
            vec![Complex::ZERO; self.forward.get_scratch_len().max(self.inverse.get_scratch_len())];
        let (mut values, mut order, mut last_error) = (vec![0.0; len], Vec::new(), f64::INFINITY);
        _ = self.inverse.process_with_scratch(&mut bins, &mut values, &mut scratch);
        for sorted in self.sorted.iter().cycle().take(MAX_ROUNDS) {
            progress.check()?;
            impose(sorted, &mut values, &mut order);
            _ = self.forward.process_with_scratch(&mut values, &mut bins, &mut scratch);
            let mut error = 0.0;
            for (bin, &amplitude) in bins.iter_mut().zip(&self.amplitudes) {
                let size = bin.norm_sqr().sqrt();
                error += (size / len as f64 - amplitude).powi(2);
                *bin = if size > 0.0 { *bin * (amplitude / size) } else { amplitude.into() };
            }
            _ = self.inverse.process_with_scratch(&mut bins, &mut values, &mut scratch);
            if error >= STALLED * std::mem::replace(&mut last_error, error) {
                break;
            }
        }
        values.iter_mut().for_each(|value| *value += self.centre);
        Ok(values)
    }
}

/// Replaces each of `values` by the one of `sorted` that has its rank. `order` is working space.
pub(super) fn impose(sorted: &[f64], values: &mut [f64], order: &mut Vec<u64>) {
    // One word holds a value's top bits and its position, and words sort twice as fast as pairs.
    let positions = values.len().next_power_of_two() as u64 - 1;
    let centre = sorted[sorted.len() / 2];
    let key = |(at, value): (usize, &f64)| {
        let bits = (value - centre).to_bits();
        (bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)) & !positions | at as u64
    };
    order.clear();
    order.extend(values.iter().enumerate().map(key));
    order.sort_unstable();
    order.iter().zip(sorted).for_each(|(key, &value)| values[(key & positions) as usize] = value);
}

pub(super) fn ascending(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// A uniform point on the unit circle: the square of one in the disc, which needs no sine or cosine.
fn direction(random: &mut impl Rng) -> Complex<f64> {
    loop {
        let bits = random.next_u64();
        let point = Complex::new(f64::from(bits as i32), f64::from((bits >> 32) as i32));
        if (1.0..=f64::from(i32::MAX).powi(2)).contains(&point.norm_sqr()) {
            return point * point / point.norm_sqr();
        }
    }
}
