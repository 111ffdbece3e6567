//! Runs every method on a series, and gathers the evidence.

use ntsa_edm::{Nonlinearity, NonlinearityOptions, nonlinearity_test};
use ntsa_embedding::{
    Cao, CaoOptions, CorrelationDimension, CorrelationOptions, CorrelationSums, FalseNeighbours, FnnOptions,
    Lag, LagOptions, Lyapunov, LyapunovOptions, Samples, cao_embedding_dimension, correlation_dimension,
    false_nearest_neighbours, internal::check_real, lyapunov_exponent, optimal_lag, takens_bound,
};

use crate::{
    Caveat, Error, ForecastSkill, Progress, Reason, Rhythm, Series, Structure, TimeStep, caveats, dimension,
    skill, verdict,
};

/// The fewest samples that [`analyze`] takes.
pub const MIN_SAMPLES: usize = 20;
const MAX_DIM: usize = 10;

/// Settings of [`analyze`].
#[derive(Debug, Clone, Default)]
pub struct AnalysisOptions {
    /// The lag; chosen from the data by default.
    pub lag: Option<usize>,
    /// The Theiler window; chosen from the data by default.
    pub theiler: Option<usize>,
    /// The time between samples, if it is known.
    pub time_step: Option<TimeStep>,
    /// Seeds every random choice.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

/// The result of [`analyze`]. Its `Display` is a summary in plain words.
///
/// A method for which the series is too short or too gappy is `None`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Analysis {
    /// The verdict.
    pub structure: Structure,
    /// What decided it.
    pub reason: Reason,
    /// The lag that every method used.
    pub lag: usize,
    /// The Theiler window.
    pub theiler: usize,
    /// The embedding dimension; none unless the series is low-dimensional and finely enough quantised.
    pub dimension: Option<usize>,
    /// D2; none unless the series is low-dimensional and has a scaling region.
    pub correlation_dimension: Option<CorrelationDimension>,
    /// `⌊2 D2 + 1⌋`.
    pub takens_bound: Option<usize>,
    /// Forecasts of the last quarter of the series from the rest.
    pub forecast: Option<ForecastSkill>,
    /// How neighbours part. It has no exponent unless the series is low-dimensional.
    pub lyapunov: Option<Lyapunov>,
    /// Forecast errors against those of surrogates.
    pub nonlinearity: Option<Nonlinearity>,
    /// Whether it repeats, and whether it is smooth.
    pub rhythm: Rhythm,
    /// What limits the data.
    pub caveats: Vec<Caveat>,
    /// The samples that are not missing.
    pub samples: usize,
    /// The time between samples, as given.
    pub time_step: Option<TimeStep>,
    /// The seed.
    pub seed: u64,
    /// The lag that the data suggest, with AMI and the autocorrelation.
    pub lag_search: Lag,
    /// False nearest neighbours.
    pub fnn: Option<FalseNeighbours>,
    /// Cao's E1 and E2.
    pub cao: Option<Cao>,
    /// The correlation sums and their slopes.
    pub correlation: Option<CorrelationSums>,
}

/// Says whether there is a low-dimensional system behind a series, how to reconstruct it, and how well it
/// can be forecast. See the [crate's overview](crate).
pub fn analyze<'a>(series: impl Into<Series<'a>>, options: &AnalysisOptions) -> Result<Analysis, Error> {
    run(series.into(), options)
}

fn run(series: Series, options: &AnalysisOptions) -> Result<Analysis, Error> {
    let (seed, progress) = (options.seed, || options.progress.clone());
    let dt = options
        .time_step
        .as_ref()
        .map(|step| check_real("dt", step.size, f64::MIN_POSITIVE..=f64::MAX))
        .transpose()?;
    let samples = Samples::new(series)?;
    if samples.present < MIN_SAMPLES {
        let (purpose, len, needed) = ("an analysis", samples.present, MIN_SAMPLES);
        return Err(ntsa_embedding::Error::TooShort { purpose, len, needed }.into());
    }
    let longest = series.longest_group();
    let lag_search = optimal_lag(series, &LagOptions { progress: progress(), ..Default::default() })?;
    // A series that never forgets still gets its curves, at the longest lag that leaves room for them.
    let suggested = lag_search.lag.unwrap_or(usize::MAX).min((longest / MAX_DIM).max(1));
    let used_lag = samples.lag_or_optimal(options.lag.or(Some(suggested)), &options.progress)?;
    let time_scale = samples.time_scale();
    let window = options.theiler.unwrap_or(time_scale.theiler);
    let cycles = caveats::cycles(&samples, lag_search.lag.unwrap_or(longest).max(used_lag), time_scale);
    let (lag, theiler) = (Some(used_lag), Some(window));
    let max_dim = (longest / 2 / used_lag).saturating_sub(1).clamp(1, MAX_DIM);

    let fnn = FnnOptions { lag, theiler, max_dim, seed, progress: progress(), ..Default::default() };
    let cao = CaoOptions { lag, theiler, max_dim, seed, progress: progress(), ..Default::default() };
    let d2 = CorrelationOptions { lag, theiler, seed, progress: progress(), ..Default::default() };
    let test = NonlinearityOptions { lag, theiler, seed, progress: progress(), ..Default::default() };
    let (region, correlation) = possible(correlation_dimension(series, &d2))?
        .map(|found| (found.correlation_dimension, found.sums))
        .unzip();
    let mut analysis = Analysis {
        structure: Structure::Inconclusive,
        reason: Reason::TooFewCycles,
        lag: used_lag,
        theiler: window,
        dimension: None,
        correlation_dimension: region.flatten(),
        takens_bound: None,
        fnn: possible(false_nearest_neighbours(series, &fnn))?,
        cao: possible(cao_embedding_dimension(series, &cao))?,
        nonlinearity: possible(nonlinearity_test(series, &test))?,
        forecast: possible(skill::measure(series, &samples, used_lag, options))?,
        lyapunov: None,
        rhythm: Rhythm::measure(&samples, suggested)?,
        caveats: caveats::find(&samples, suggested, cycles),
        samples: samples.present,
        time_step: options.time_step.clone(),
        seed,
        lag_search,
        correlation,
    };
    let dim = dimension::weigh(&analysis);
    let parting = LyapunovOptions {
        dim: Some(dim),
        lag,
        theiler,
        dt,
        seed,
        progress: progress(),
        ..Default::default()
    };
    analysis.lyapunov = possible(lyapunov_exponent(series, &parting))?;
    analysis.reason = verdict::weigh(&analysis, cycles);
    analysis.structure = analysis.reason.structure();

    if analysis.structure == Structure::LowDimensional {
        analysis.dimension = (!samples.is_coarse()).then_some(dim);
        analysis.takens_bound = analysis
            .correlation_dimension
            .map(|d2| takens_bound(d2.value))
            .transpose()?
            .map(|found| found.bound);
    } else {
        analysis.correlation_dimension = None;
        analysis.lyapunov.iter_mut().for_each(|lyapunov| lyapunov.exponent = None);
    }
    Ok(analysis)
}

/// Settings have been checked by now, so any error but cancellation says that the data do not suffice.
fn possible<T>(outcome: Result<T, impl Into<Error>>) -> Result<Option<T>, Error> {
    match outcome.map_err(Into::into) {
        Err(error) if error.is_cancelled() => Err(error),
        outcome => Ok(outcome.ok()),
    }
}
