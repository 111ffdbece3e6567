//! The skill of the default forecaster, on the latest samples.

use ntsa_edm::{AutoChoice, AutoOptions, Error, ForecastOptions, Progress, Series, Skill, auto_forecast};

/// The samples of each group that are used, which keeps the fits as quick as the rest of the analysis.
const LATEST: usize = 1500;

/// How well the method `auto` forecasts the last quarter of each group's latest 1,500 samples.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct AutoSkill {
    /// Its scores.
    #[serde(flatten)]
    pub skill: Skill,
    /// Those of the forecast that nothing changes.
    pub persistence: Option<Skill>,
    /// Its models, and the other baselines.
    #[serde(flatten)]
    pub choice: AutoChoice,
}

/// None if the series is too short for it.
pub(super) fn measure(
    series: Series,
    horizon: usize,
    progress: &Progress,
) -> Result<Option<AutoSkill>, Error> {
    let (mut latest, mut predict) = (series.values.to_vec(), Vec::new());
    for rows in series.group_ranges() {
        let kept = rows.len().min(LATEST);
        latest[rows.start..rows.end - kept].fill(f64::NAN);
        predict.push(rows.end - kept / 4..rows.end);
    }
    let forecast = ForecastOptions {
        horizon: horizon as isize,
        predict: Some(predict),
        progress: progress.clone(),
        ..Default::default()
    };
    let options = AutoOptions { forecast, names: vec!["x".into()], quick: true, ..Default::default() };
    match auto_forecast(Series { values: &latest, ..series }, &options) {
        Ok(made) => Ok(Some(AutoSkill {
            skill: made.along.skill,
            persistence: made.along.persistence,
            choice: made.choice,
        })),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(_) => Ok(None),
    }
}
