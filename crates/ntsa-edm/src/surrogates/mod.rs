//! Random series that keep some properties of the data, and lose the rest.

mod ends;
mod seasonal;
mod spectrum;

use std::{fmt, ops::Range};

use nalgebra::DMatrix;
use ntsa_embedding::{
    MAX_MATRIX_VALUES, Samples, Series,
    internal::{check_count, stream},
};
use ntsa_neighbors::Progress;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use seasonal::Season;
use spectrum::Spectrum;

use crate::{Error, error::check_size, transform::check_period};

/// The most surrogates in one call.
pub const MAX_SURROGATES: usize = 100_000;
/// Fewer samples than this have no spectrum worth keeping, and are shuffled.
const SHORTEST: usize = 4;

/// What a surrogate keeps, which is the hypothesis that it stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum SurrogateKind {
    /// The values, in random order: independent noise.
    Shuffle,
    /// The spectrum, with random Fourier phases: linear Gaussian noise (Theiler et al. 1992).
    Phase,
    /// The values exactly and the spectrum closely: linear noise seen through a static distortion
    /// (Schreiber and Schmitz 1996).
    #[default]
    Iaaft,
    /// The mean cycle of this many samples, plus an IAAFT surrogate of what is left: a season and noise.
    Seasonal(f64),
}

impl fmt::Display for SurrogateKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shuffle => f.write_str("shuffled surrogates"),
            Self::Phase => f.write_str("phase-randomised surrogates"),
            Self::Iaaft => f.write_str("IAAFT surrogates"),
            Self::Seasonal(period) => {
                write!(f, "seasonal surrogates of period {}", (period * 100.0).round() / 100.0)
            }
        }
    }
}

/// Settings of [`surrogates`].
#[derive(Debug, Clone)]
pub struct SurrogateOptions {
    /// [`SurrogateKind::Iaaft`] by default.
    pub kind: SurrogateKind,
    /// How many to make; 1 by default.
    pub count: usize,
    /// Seeds them. Surrogate `i` is the same whatever the count.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for SurrogateOptions {
    fn default() -> Self {
        Self { kind: SurrogateKind::default(), count: 1, seed: 0, progress: Progress::default() }
    }
}

/// Surrogates of a series, one to a column. Each has the series' length and gaps, and is made group by group.
///
/// A Fourier transform joins the end of a series to its start. Where they do not match, the jump would turn
/// into noise all over the surrogate, so the ends are first joined by a smooth bridge, which is cut off again.
///
/// ```
/// use ntsa_edm::{SurrogateOptions, surrogates};
///
/// let mut henon = ntsa_systems::System::Henon.series(301)?;
/// let mut made = surrogates(&henon, &SurrogateOptions::default())?.as_slice().to_vec();
/// assert_ne!(made, henon);
/// [&mut made, &mut henon].map(|values| values.sort_by(f64::total_cmp));
/// assert_eq!(made, henon);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn surrogates<'a>(
    series: impl Into<Series<'a>>,
    options: &SurrogateOptions,
) -> Result<DMatrix<f64>, Error> {
    let series = series.into();
    let count = check_count("the number of surrogates", options.count, 1..=MAX_SURROGATES)?;
    check_size("samples × surrogates", &[series.len(), count], MAX_MATRIX_VALUES)?;
    let source = Surrogates::new(series, options.kind)?;
    let mut made = DMatrix::zeros(series.len(), count);
    options.progress.begin("surrogates", count);
    made.as_mut_slice().par_chunks_mut(series.len()).enumerate().try_for_each(|(index, column)| {
        column.copy_from_slice(&source.draw(options.seed, index, &options.progress)?);
        Ok::<(), Error>(options.progress.advance(1)?)
    })?;
    Ok(made)
}

/// What is worked out once for all the surrogates of a series.
pub(crate) struct Surrogates {
    len: usize,
    unit: f64,
    parts: Vec<Part>,
}

/// One group, from its first sample that is present to its last.
struct Part {
    rows: Range<usize>,
    /// The positions in it that are not missing, and their values: ascending, if they are imposed by rank.
    present: Vec<usize>,
    values: Vec<f64>,
    spectrum: Option<Spectrum>,
    season: Option<Season>,
    keeps_values: bool,
}

impl Surrogates {
    pub fn new(series: Series, kind: SurrogateKind) -> Result<Self, Error> {
        let unit = Samples::new(series)?.unit();
        if let SurrogateKind::Seasonal(period) = kind {
            check_period(period, &series)?;
        }
        let part = |group: Range<usize>| {
            let is_present = |row: &usize| !series.values[*row].is_nan();
            let rows = group.clone().find(is_present)?..group.rev().find(is_present)? + 1;
            let values = series.values[rows.clone()].iter().map(|value| value / unit).collect();
            Some(Part::new(rows, values, kind))
        };
        Ok(Self { len: series.len(), unit, parts: series.group_ranges().filter_map(part).collect() })
    }

    pub fn draw(&self, seed: u64, index: usize, progress: &Progress) -> Result<Vec<f64>, Error> {
        let mut random = stream(seed, index as u64);
        let mut made = vec![f64::NAN; self.len];
        for part in &self.parts {
            let mut values = match &part.spectrum {
                Some(spectrum) => {
                    let whole = spectrum.draw(&mut random, progress)?;
                    part.present.iter().map(|&at| whole[at]).collect()
                }
                None => {
                    let mut values = part.values.clone();
                    values.shuffle(&mut random);
                    values
                }
            };
            if part.keeps_values {
                spectrum::impose(&part.values, &mut values, &mut Vec::new());
            }
            if let Some(season) = &part.season {
                season.restore(&part.present, &mut values);
            }
            let made = &mut made[part.rows.clone()];
            part.present.iter().zip(values).for_each(|(&at, value)| made[at] = value * self.unit);
        }
        Ok(made)
    }
}

impl Part {
    fn new(rows: Range<usize>, mut whole: Vec<f64>, kind: SurrogateKind) -> Self {
        let present: Vec<usize> = (0..whole.len()).filter(|&at| !whole[at].is_nan()).collect();
        let mut values: Vec<f64> = present.iter().map(|&at| whole[at]).collect();
        let season = match kind {
            SurrogateKind::Seasonal(period) => Some(Season::take_out(period, &present, &mut values)),
            _ => None,
        };
        present.iter().zip(&values).for_each(|(&at, &value)| whole[at] = value);
        for ends in present.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
            let (start, slope) =
                (whole[ends[0]], (whole[ends[1]] - whole[ends[0]]) / (ends[1] - ends[0]) as f64);
            (ends[0] + 1..ends[1]).for_each(|at| whole[at] = start + slope * (at - ends[0]) as f64);
        }
        let has_spectrum = kind != SurrogateKind::Shuffle && values.len() >= SHORTEST;
        let keeps_values = has_spectrum && kind != SurrogateKind::Phase;
        let spectrum = has_spectrum.then(|| Spectrum::new(ends::matched(whole), keeps_values));
        let values = if keeps_values { spectrum::ascending(values) } else { values };
        Self { rows, present, values, spectrum, season, keeps_values }
    }
}
