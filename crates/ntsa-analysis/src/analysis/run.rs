//! Runs every method on a series, and gathers the evidence.

use ntsa_edm::{Error, NonlinearityOptions, Progress, Series, nonlinearity_test};
use ntsa_embedding::{
    CaoOptions, CorrelationOptions, FnnOptions, LagOptions, LyapunovOptions, Samples,
    cao_embedding_dimension, correlation_dimension, false_nearest_neighbours, internal::check_real,
    lyapunov_exponent, optimal_lag, takens_bound,
};

use super::{
    caveats, dimension,
    result::{Analysis, NotRun, Reason, Stage, Structure},
    rhythm::Rhythm,
    skill, verdict,
};
use crate::show::TimeStep;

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
    if samples.present() < MIN_SAMPLES {
        let (purpose, len, needed) = ("an analysis", samples.present(), MIN_SAMPLES);
        return Err(ntsa_embedding::Error::TooShort { purpose, len, needed }.into());
    }
    let longest = series.longest_group();
    let lag_search = optimal_lag(series, &LagOptions { progress: progress(), ..Default::default() })?;
    // No longer than leaves room for the curves.
    let room = (longest / MAX_DIM).max(1);
    let used_lag = samples
        .lag_or_optimal(options.lag.or(Some(lag_search.working_lag().min(room))), &options.progress)?;
    // A series that never forgets is as slow as its length allows, whatever lag it is drawn with.
    let own_lag = lag_search.lag.unwrap_or(room).min(room);
    let time_scale = samples.time_scale();
    let window = options.theiler.unwrap_or(time_scale.theiler);
    let cycles = caveats::cycles(&samples, lag_search.lag.unwrap_or(longest).max(used_lag), time_scale);
    let (lag, theiler) = (Some(used_lag), Some(window));
    let max_dim = (longest / 2 / used_lag).saturating_sub(1).clamp(1, MAX_DIM);

    let fnn = FnnOptions { lag, theiler, max_dim, seed, progress: progress(), ..Default::default() };
    let cao = CaoOptions { lag, theiler, max_dim, seed, progress: progress(), ..Default::default() };
    let d2 = CorrelationOptions { lag, theiler, seed, progress: progress(), ..Default::default() };
    let test = NonlinearityOptions { lag, theiler, seed, progress: progress(), ..Default::default() };
    let mut attempts = Attempts::default();
    let (region, correlation) = attempts
        .record(Stage::Correlation, correlation_dimension(series, &d2))?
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
        fnn: attempts.record(Stage::Fnn, false_nearest_neighbours(series, &fnn))?,
        cao: attempts.record(Stage::Cao, cao_embedding_dimension(series, &cao))?,
        nonlinearity: attempts.record(Stage::Nonlinearity, nonlinearity_test(series, &test))?,
        forecast: attempts.record(
            Stage::Forecast,
            skill::measure(series, &samples, used_lag, options.theiler, &options.progress),
        )?,
        lyapunov: None,
        rhythm: Rhythm::measure(&samples, own_lag)?,
        caveats: caveats::find(&samples, own_lag, cycles),
        not_run: Vec::new(),
        samples: samples.present(),
        time_step: options.time_step.clone(),
        seed,
        lag_search,
        correlation,
    };
    let dim = dimension::choose_dimension(&analysis);
    let parting = LyapunovOptions {
        dim: Some(dim),
        lag,
        theiler,
        dt,
        seed,
        progress: progress(),
        ..Default::default()
    };
    analysis.lyapunov = attempts.record(Stage::Lyapunov, lyapunov_exponent(series, &parting))?;
    analysis.not_run = attempts.0;
    analysis.reason = verdict::decide(&analysis, cycles);
    analysis.structure = analysis.reason.structure();

    if analysis.structure == Structure::LowDimensional {
        analysis.dimension = (!samples.is_coarse()).then_some(dim);
        analysis.takens_bound = analysis
            .correlation_dimension
            .map(|d2| takens_bound(d2.value))
            .transpose()?
            .map(|found| found.bound.max(dim));
    } else {
        analysis.correlation_dimension = None;
        analysis.lyapunov.iter_mut().for_each(|lyapunov| lyapunov.exponent = None);
    }
    Ok(analysis)
}

/// The methods that could not be run so far.
#[derive(Default)]
struct Attempts(Vec<NotRun>);

impl Attempts {
    /// The result of a stage, or none with the reason kept. Only cancellation ends the analysis.
    fn record<T>(&mut self, stage: Stage, outcome: Result<T, impl Into<Error>>) -> Result<Option<T>, Error> {
        match outcome.map_err(Into::into) {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.is_cancelled() => Err(error),
            Err(error) => {
                self.0.push(NotRun { stage, reason: error.to_string() });
                Ok(None)
            }
        }
    }
}
