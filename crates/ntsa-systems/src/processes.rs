//! Generating each kind of noise.

use std::f64::consts::TAU;
use std::iter::repeat_with;

use crate::error::{Error, check_size, require};
use crate::noise::Noise;
use crate::random::Stream;

/// Draws the next value of a process.
type Process = Box<dyn FnMut(&mut Stream) -> f64>;

impl Noise {
    /// Draws a realisation. Different seeds, and different kinds of noise at one seed, are independent.
    /// A longer run extends a shorter one.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or `samples` is past [`MAX_VALUES`](crate::MAX_VALUES).
    pub fn series(self, samples: usize, seed: u64) -> Result<Vec<f64>, Error> {
        check_size(samples, 1)?;
        let stream = &mut Stream::new(self.name(), seed);
        let mut process: Process = match self {
            Self::White => Box::new(Stream::normal),
            Self::Uniform => Box::new(|stream| 3_f64.sqrt() * stream.signed()),
            Self::HeavyTailed => Box::new(student_t3),
            Self::Ar1 { coefficient } => ar1(coefficient, stream)?,
            Self::Ar2 { period, radius } => ar2(period, radius, stream)?,
            Self::MovingAverage { window } => moving_average(window, stream)?,
            Self::Smooth { timescale } => smooth(timescale, stream)?,
            Self::Pink => pink(stream)?,
            Self::RandomWalk => {
                let mut position = 0.0;
                Box::new(move |stream| {
                    position += stream.normal();
                    position
                })
            }
            Self::SkewedAr { coefficient } => {
                let mut linear = ar1(coefficient, stream)?;
                Box::new(move |stream| libm::exp(linear(stream)))
            }
            Self::SparseCounts { rate } => poisson(rate)?,
        };
        Ok((0..samples).map(|_| process(stream)).collect())
    }
}

fn student_t3(stream: &mut Stream) -> f64 {
    let [z, a, b, c] = std::array::from_fn(|_| stream.normal());
    z / (a * a + b * b + c * c).max(f64::MIN_POSITIVE).sqrt()
}

fn ar1(coefficient: f64, stream: &mut Stream) -> Result<Process, Error> {
    require(coefficient.abs() < 1.0, "coefficient", coefficient, "strictly between -1 and 1")?;
    let gain = (1.0 - coefficient * coefficient).sqrt();
    let mut value = stream.normal();
    Ok(Box::new(move |stream| {
        value = coefficient * value + gain * stream.normal();
        value
    }))
}

fn ar2(period: f64, radius: f64, stream: &mut Stream) -> Result<Process, Error> {
    require((2.0..=1e6).contains(&period), "period", period, "from 2 to 1000000")?;
    require((0.0..=0.999_999).contains(&radius), "radius", radius, "from 0 to 0.999999")?;
    let (a1, a2) = (2.0 * radius * libm::cos(TAU / period), -radius * radius);
    // The Yule–Walker equations give a stationary start, and the gain for unit variance.
    let rho = a1 / (1.0 - a2);
    let unexplained = (1.0 - rho * rho).max(0.0);
    let gain = (unexplained * (1.0 - a2 * a2)).sqrt();
    let mut older = stream.normal();
    let mut newer = rho * older + unexplained.sqrt() * stream.normal();
    Ok(Box::new(move |stream| {
        (older, newer) = (newer, a1 * newer + a2 * older + gain * stream.normal());
        newer
    }))
}

fn moving_average(window: usize, stream: &mut Stream) -> Result<Process, Error> {
    require((1..=1_000_000).contains(&window), "window", window as f64, "from 1 to 1000000")?;
    let mut ring: Vec<f64> = repeat_with(|| stream.normal()).take(window).collect();
    let mut sum: f64 = ring.iter().sum();
    let mut oldest = 0;
    Ok(Box::new(move |stream| {
        let fresh = stream.normal();
        sum += fresh - std::mem::replace(&mut ring[oldest], fresh);
        oldest = (oldest + 1) % window;
        sum / (window as f64).sqrt()
    }))
}

fn smooth(timescale: f64, stream: &mut Stream) -> Result<Process, Error> {
    require((0.1..=1e4).contains(&timescale), "timescale", timescale, "from 0.1 to 10000")?;
    let pole = libm::exp(-1.0 / timescale);
    // The squared impulse response of four equal poles sums to (1 + 9q + 9q² + q³) / (1 − q)⁷.
    let q = pole * pole;
    let gain = (libm::pow(1.0 - q, 7.0) / (1.0 + q * (9.0 + q * (9.0 + q)))).sqrt();
    let mut stages = [0.0; 4];
    let mut process = move |stream: &mut Stream| {
        stages.iter_mut().fold(gain * stream.normal(), |input, stage| {
            *stage = pole * *stage + input;
            *stage
        })
    };
    // Run until the filters have forgotten that they began at rest.
    for _ in 0..(30.0 * timescale) as usize {
        process(stream);
    }
    Ok(Box::new(process))
}

/// Equal variance at time constants in geometric progression adds up to a 1/f spectrum.
fn pink(stream: &mut Stream) -> Result<Process, Error> {
    let mut bands = (0..11)
        .map(|band| ar1(libm::exp(-4.0 / f64::from(1 << (2 * band))), stream))
        .collect::<Result<Vec<_>, _>>()?;
    let scale = (bands.len() as f64).sqrt();
    Ok(Box::new(move |stream| bands.iter_mut().map(|band| band(stream)).sum::<f64>() / scale))
}

/// Counts the arrivals in unit time: each uniform factor is one exponential wait.
fn poisson(rate: f64) -> Result<Process, Error> {
    require(rate > 0.0 && rate <= 100.0, "rate", rate, "above 0 and at most 100")?;
    let floor = libm::exp(-rate);
    Ok(Box::new(move |stream| {
        let (mut count, mut product) = (0.0, stream.uniform());
        while product > floor {
            count += 1.0;
            product *= stream.uniform();
        }
        count
    }))
}
