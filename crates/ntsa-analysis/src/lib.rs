#![doc = include_str!("../README.md")]

use std::fmt;

pub use ntsa_edm::Error;
use ntsa_edm::{Grid, Sampling, Scan, ScanOptions, Split, scan};
use ntsa_embedding::*;

/// Settings of [`analyze`].
#[derive(Debug, Clone, Default)]
pub struct AnalysisOptions {
    /// The lag; chosen from the data by default.
    pub lag: Option<usize>,
    /// The Theiler window; chosen from the data by default.
    pub theiler: Option<usize>,
    /// Seeds every random choice.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

/// The result of [`analyze`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs)]
pub struct Analysis {
    pub lag: usize,
    pub fnn: FalseNeighbours,
    pub cao: Cao,
    pub correlation_dimension: Option<CorrelationDimension>,
    pub takens_bound: Option<usize>,
    pub forecast: Scan,
}

/// Reconstructs a series and measures how well it can be forecast.
pub fn analyze<'a>(series: impl Into<Series<'a>>, options: &AnalysisOptions) -> Result<Analysis, Error> {
    let series = series.into();
    let AnalysisOptions { lag, theiler, seed, ref progress } = *options;
    let lag = Samples::new(series)?.lag_or_optimal(lag, progress)?;
    let fnn = FnnOptions { lag: Some(lag), theiler, seed, progress: progress.clone(), ..Default::default() };
    let cao = CaoOptions { lag: Some(lag), theiler, seed, progress: progress.clone(), ..Default::default() };
    let d2 = CorrelationOptions {
        lag: Some(lag),
        theiler,
        seed,
        progress: progress.clone(),
        ..Default::default()
    };
    let correlation_dimension = correlation_dimension(series, &d2)?.correlation_dimension;
    let Grid { dims, lags } = Grid::around(&series, lag);
    let (split, validation_rows) = (&Split::suited_to(&series), Sampling::AtMost(1000));
    Ok(Analysis {
        lag,
        fnn: false_nearest_neighbours(series, &fnn)?,
        cao: cao_embedding_dimension(series, &cao)?,
        takens_bound: correlation_dimension
            .map(|d2| takens_bound(d2.value))
            .transpose()?
            .map(|found| found.bound),
        correlation_dimension,
        forecast: scan(series, &ScanOptions { dims, lags, split, validation_rows, ..Default::default() })?,
    })
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_none = |value: Option<String>| value.unwrap_or_else(|| "not found".into());
        let count = |value: Option<usize>| or_none(value.map(|value| value.to_string()));
        writeln!(f, "Lag: {}", self.lag)?;
        writeln!(f, "Dimension: FNN {}, Cao {}", count(self.fnn.dimension), count(self.cao.dimension))?;
        writeln!(f, "D2: {}", or_none(self.correlation_dimension.map(|d2| format!("{:.2}", d2.value))))?;
        writeln!(f, "Takens bound: {}", count(self.takens_bound))?;
        let best = self
            .forecast
            .best
            .map(|best| format!("dim {}, lag {}, rho {:.3}", best.dim, best.lag, best.score));
        writeln!(f, "Forecast: {}", or_none(best))
    }
}
