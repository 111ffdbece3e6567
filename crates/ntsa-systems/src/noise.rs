//! The catalogue of random processes, and their names.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A random process with no deterministic structure: a negative control.
///
/// Unless a variant says otherwise, the process has mean 0 and variance 1, and is stationary from the
/// first sample. A noise prints and parses as its name, followed by its settings where they are not
/// the defaults: `ar1`, `ar1:0.5`, `ar2:12:0.9`.
///
/// ```
/// use ntsa_systems::Noise;
///
/// let noise: Noise = "ar1:0.5".parse()?;
/// assert_eq!(noise, Noise::Ar1 { coefficient: 0.5 });
/// assert_eq!(noise.series(100, 7)?, noise.series(200, 7)?[..100]);
/// # Ok::<(), ntsa_systems::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Noise {
    /// Independent Gaussian values.
    White,
    /// Independent values, uniform between −√3 and √3.
    Uniform,
    /// Independent values from Student's t with 3 degrees of freedom, scaled to variance 1.
    HeavyTailed,
    /// First-order autoregression, or red noise.
    Ar1 {
        /// The autocorrelation at lag 1, strictly between −1 and 1. The default is 0.9.
        coefficient: f64,
    },
    /// Resonant second-order autoregression, with poles at `radius · exp(±2πi / period)`.
    Ar2 {
        /// The period in samples, from 2 to a million. The default is 20.
        period: f64,
        /// From 0 to 0.999999; the nearer to 1, the longer it rings. The default is 0.95.
        radius: f64,
    },
    /// A running mean of white noise, uncorrelated from lag `window` on.
    MovingAverage {
        /// The number of values averaged, from 1 to a million. The default is 10.
        window: usize,
    },
    /// White noise through four first-order low-pass filters: smooth enough to pass for a flow.
    Smooth {
        /// Each filter's time constant in samples, from 0.1 to 10,000. The default is 3.
        timescale: f64,
    },
    /// Power close to 1/f, for periods from a few samples to a million. Short runs miss the slowest
    /// components, so their mean is not 0 and their variance is below 1.
    Pink,
    /// The running sum of white noise. It is not stationary.
    RandomWalk,
    /// The exponential of [`Ar1`](Self::Ar1): log-normal values from linear dynamics. The mean is √e.
    SkewedAr {
        /// The coefficient before the distortion, strictly between −1 and 1. The default is 0.9.
        coefficient: f64,
    },
    /// Independent Poisson counts, which are mostly zeros at the default rate.
    SparseCounts {
        /// The mean and the variance, above 0 and at most 100. The default is 0.1.
        rate: f64,
    },
}

impl Noise {
    /// Every noise, with its default settings.
    pub const ALL: [Self; 11] = [
        Self::White,
        Self::Uniform,
        Self::HeavyTailed,
        Self::Ar1 { coefficient: 0.9 },
        Self::Ar2 { period: 20.0, radius: 0.95 },
        Self::MovingAverage { window: 10 },
        Self::Smooth { timescale: 3.0 },
        Self::Pink,
        Self::RandomWalk,
        Self::SkewedAr { coefficient: 0.9 },
        Self::SparseCounts { rate: 0.1 },
    ];

    /// The kebab-case name, without settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::White => "white",
            Self::Uniform => "uniform",
            Self::HeavyTailed => "heavy-tailed",
            Self::Ar1 { .. } => "ar1",
            Self::Ar2 { .. } => "ar2",
            Self::MovingAverage { .. } => "moving-average",
            Self::Smooth { .. } => "smooth",
            Self::Pink => "pink",
            Self::RandomWalk => "random-walk",
            Self::SkewedAr { .. } => "skewed-ar",
            Self::SparseCounts { .. } => "sparse-counts",
        }
    }

    fn full_name(self) -> String {
        let name = self.name();
        match self {
            Self::Ar1 { coefficient: value }
            | Self::SkewedAr { coefficient: value }
            | Self::Smooth { timescale: value }
            | Self::SparseCounts { rate: value } => format!("{name}:{value}"),
            Self::Ar2 { period, radius } => format!("{name}:{period}:{radius}"),
            Self::MovingAverage { window } => format!("{name}:{window}"),
            Self::White | Self::Uniform | Self::HeavyTailed | Self::Pink | Self::RandomWalk => name.into(),
        }
    }

    fn with_settings(self, settings: &[&str]) -> Option<Self> {
        Some(match (self, settings) {
            (_, []) => self,
            (Self::Ar1 { .. }, [a]) => Self::Ar1 { coefficient: a.parse().ok()? },
            (Self::Ar2 { .. }, [a, b]) => Self::Ar2 { period: a.parse().ok()?, radius: b.parse().ok()? },
            (Self::MovingAverage { .. }, [a]) => Self::MovingAverage { window: a.parse().ok()? },
            (Self::Smooth { .. }, [a]) => Self::Smooth { timescale: a.parse().ok()? },
            (Self::SkewedAr { .. }, [a]) => Self::SkewedAr { coefficient: a.parse().ok()? },
            (Self::SparseCounts { .. }, [a]) => Self::SparseCounts { rate: a.parse().ok()? },
            _ => return None,
        })
    }
}

impl fmt::Display for Noise {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if Self::ALL.contains(self) { formatter.pad(self.name()) } else { formatter.pad(&self.full_name()) }
    }
}

impl FromStr for Noise {
    type Err = Error;

    /// Reads a name, in either case, and any settings. [`Noise::series`] checks their ranges.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        let noise =
            Self::ALL.into_iter().find(|noise| noise.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
                Error::UnknownName {
                    kind: "noise",
                    name: name.into(),
                    known: Self::ALL.map(Self::name).into(),
                }
            })?;
        // No noise has three settings, so there is no need to collect more.
        noise
            .with_settings(&parts.take(3).collect::<Vec<_>>())
            .ok_or_else(|| Error::NoiseSettings { text: text.into(), example: noise.full_name() })
    }
}
