//! The first half of an analysis: the series' time scales, and all that the verdict rests on.

use ntsa_edm::{Error, Nonlinearity, NonlinearityOptions, Series, nonlinearity_test};
use ntsa_embedding::{
    CorrelationAnalysis, CorrelationOptions, Lag, LagOptions, Samples, joint_correlation_dimension,
    optimal_lag,
};

use super::{
    caveats,
    copies::without_copies,
    prepare::Prepared,
    result::{NotRun, Stage},
    rivals::{Evidence, Survey, terms},
    run::AnalysisOptions,
};

/// The fewest samples that [`analyze`](crate::analyze) takes.
pub const MIN_SAMPLES: usize = 20;
/// The most coordinates that the curves go up to.
pub(super) const MAX_DIM: usize = 10;

pub(super) struct Inquiry<'a> {
    /// Those of the first column.
    pub samples: Samples<'a>,
    pub lag_search: Lag,
    /// The lag that every method uses, and the one that the data suggest.
    pub lag: usize,
    pub own_lag: usize,
    pub theiler: usize,
    /// The length of the series in its own time scales.
    pub cycles: f64,
    /// Against surrogates with the same spectrum and values.
    pub nonlinearity: Option<Nonlinearity>,
    pub correlation: Option<CorrelationAnalysis>,
    pub evidence: Evidence,
    pub attempts: Attempts,
}

impl<'a> Inquiry<'a> {
    /// There is at least one column.
    pub fn hold(columns: &'a [Prepared], options: &AnalysisOptions) -> Result<Self, Error> {
        let (series, seed, progress) = (columns[0].series(), options.seed, || options.progress.clone());
        let samples = Samples::new(series)?;
        if samples.present() < MIN_SAMPLES {
            let (purpose, len, needed) = ("an analysis", samples.present(), MIN_SAMPLES);
            return Err(ntsa_embedding::Error::TooShort { purpose, len, needed }.into());
        }
        let longest = series.longest_group();
        let lag_search = optimal_lag(series, &LagOptions { progress: progress(), ..Default::default() })?;
        // No longer than leaves room for the curves.
        let room = (longest / MAX_DIM).max(1);
        let wanted_lag = options.lag.unwrap_or(lag_search.working_lag().min(room));
        let lag = samples.lag_or_optimal(Some(wanted_lag), &options.progress)?;
        // A series that never forgets is as slow as its length allows, whatever lag it is drawn with.
        let own_lag = lag_search.lag.unwrap_or(room).min(room);
        let time_scale = samples.time_scale();
        let theiler = options.theiler.unwrap_or(time_scale.theiler);
        let cycles = caveats::cycles(&samples, lag_search.lag.unwrap_or(longest).max(lag), time_scale);

        let classical = || {
            let values: Vec<_> = columns.iter().map(|column| column.values_for_d2(lag)).collect();
            let state: Vec<Series> = values.iter().map(|values| Series { values, ..series }).collect();
            let (lag, theiler, mut attempts) = (Some(lag), Some(theiler), Attempts::default());
            let d2 = CorrelationOptions { lag, theiler, seed, progress: progress(), ..Default::default() };
            let test = NonlinearityOptions { lag, theiler, seed, progress: progress(), ..Default::default() };
            let correlation =
                attempts.record(Stage::Correlation, joint_correlation_dimension(&state, &d2))?;
            let nonlinearity = attempts.record(Stage::Nonlinearity, nonlinearity_test(series, &test))?;
            Ok::<_, Error>((correlation, nonlinearity, attempts))
        };
        let rivals = || {
            let progress = options.progress.nested();
            let Some(values) = without_copies(series, &samples) else {
                return Evidence::gather(series, &samples, own_lag, &progress);
            };
            let distinct = Series { values: &values, ..series };
            Evidence::gather(distinct, &Samples::new(distinct)?, own_lag, &progress)
        };
        let (evidence, classical) = rayon::join(rivals, classical);
        let (evidence, (correlation, nonlinearity, attempts)) = (evidence?, classical?);
        Ok(Self {
            samples,
            lag_search,
            lag,
            own_lag,
            theiler,
            cycles,
            nonlinearity,
            correlation,
            evidence,
            attempts,
        })
    }

    pub fn terms(&self) -> Vec<(&'static str, f64)> {
        let survey = Survey {
            cycles: self.cycles,
            nonlinearity: self.nonlinearity.as_ref(),
            d2: self.correlation.as_ref().and_then(|found| found.correlation_dimension),
        };
        terms(&self.evidence, &survey)
    }
}

/// The named numbers that the verdict on a series weighs, for the program that fits their weights.
pub fn verdict_terms(series: Series) -> Result<Vec<(&'static str, f64)>, Error> {
    let prepared = [Prepared::of(series, false)?];
    Ok(Inquiry::hold(&prepared, &AnalysisOptions::default())?.terms())
}

/// The methods that could not be run so far.
#[derive(Default)]
pub(super) struct Attempts(pub Vec<NotRun>);

impl Attempts {
    /// The result of a stage, or none with the reason kept. Only cancellation ends the analysis.
    pub fn record<T>(
        &mut self,
        stage: Stage,
        outcome: Result<T, impl Into<Error>>,
    ) -> Result<Option<T>, Error> {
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
