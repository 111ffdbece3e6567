mod follow;
mod table;

use std::path::PathBuf;

use clap::Args;
use ntsa_edm::{
    ForecastOptions, Future, Method, MultiviewOptions, Settings, Skill, Strategy, View, forecast,
    forecast_ahead, multiview,
};
use serde::Serialize;
use table::Table;

use super::model::{Along, Columns, MethodKind, Predictor};
use crate::{
    Error, Result,
    input::{Dataset, Input},
    pictures::{Report, page},
    rows::Rows,
    session::Session,
    text::{self, Fact},
};

/// Future rows in the summary.
const SHOWN: usize = 24;

#[derive(Args)]
pub struct Forecast {
    #[command(flatten)]
    predictor: Predictor,
    /// Also forecast this many samples past the end
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Feed each step's forecast back in, instead of forecasting each step directly
    #[arg(long, requires = "steps")]
    iterate: bool,
    /// The share of observations that prediction intervals should hold
    #[arg(long, value_name = "LEVEL", default_value_t = 0.9)]
    interval: f64,
    /// The views that multiview averages [default: the square root of their number]
    #[arg(long, value_name = "N")]
    views: Option<usize>,
    /// Write the forecasts as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    along: Along,
    #[command(flatten)]
    stream: follow::Follow,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Json<'a, 'r> {
    #[serde(flatten)]
    settings: &'a Settings,
    #[serde(flatten)]
    skill: Skill,
    persistence: Option<Skill>,
    interval: f64,
    left_out: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    views: &'a [View],
    rows: &'a Rows<'r>,
}

impl Forecast {
    pub fn run(&self, session: &Session) -> Result<()> {
        if self.stream.follow {
            return self.stream.run(self, session);
        }
        let report = self.report.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let dataset = self.input.load()?;
        let (columns, options) = self.along.prepare(&dataset, session)?;
        let options =
            ForecastOptions { method: self.predictor.method()?, interval: Some(self.interval), ..options };
        let (made, future, views) = self.make(&columns, options, session.seed)?;

        let table = Table::new(&made, future.as_ref(), &columns, &dataset);
        let facts = facts(&made, &views, &columns, &dataset);
        report.write(session, || {
            let plots = dataset.with_subject(columns.target(), |subject| table.figures(subject));
            page(format!("Forecast of {}", columns.targets[0]), headline(&made), facts.clone(), plots)
        })?;
        let rows = table.rows(0);
        let ntsa_edm::Forecast { ref settings, skill, persistence, left_out, .. } = made;
        let json = Json {
            settings,
            skill,
            persistence,
            interval: self.interval,
            left_out,
            views: &views,
            rows: &rows,
        };
        session.print_rows((output, &rows), &json, || {
            let facts = text::facts(facts);
            let ahead = future.as_ref().map(|_| table.rows(made.origins.len()).preview(SHOWN));
            ahead.map_or(facts.clone(), |ahead| {
                format!("{facts}\nPast the end, with {:.0}% intervals:\n{ahead}", 100.0 * self.interval)
            })
        })
    }

    fn make(
        &self,
        columns: &Columns,
        options: ForecastOptions,
        seed: u64,
    ) -> Result<(ntsa_edm::Forecast, Option<Future>, Vec<View>)> {
        let data = || columns.data.clone();
        match (self.predictor.method == Some(MethodKind::Multiview), self.steps) {
            (true, Some(_)) => Err(Error::Usage("multiview takes no --steps".into())),
            (true, None) => {
                let made = multiview(
                    data(),
                    &MultiviewOptions { forecast: options, best: self.views, seed, ..Default::default() },
                )?;
                Ok((made.forecast, None, made.views))
            }
            (false, _) if self.views.is_some() => {
                Err(Error::Usage("--views belongs to --method multiview".into()))
            }
            (false, None) => Ok((forecast(data(), &options)?, None, Vec::new())),
            (false, Some(steps)) => {
                let (options, strategy) = (
                    options.settled(data())?,
                    if self.iterate { Strategy::Iterated } else { Strategy::Direct },
                );
                let future = forecast_ahead(data(), steps, strategy, &options)?;
                Ok((forecast(data(), &options)?, Some(future), Vec::new()))
            }
        }
    }
}

fn headline(made: &ntsa_edm::Forecast) -> String {
    match made
        .persistence
        .map(|unchanged| 100.0 * made.skill.rmse / unchanged.rmse)
        .filter(|share| share.is_finite())
    {
        Some(share) => format!("The forecast's error is {share:.0}% of that of repeating the last value."),
        None => format!("Forecasts and observations correlate with rho {}.", text::number(made.skill.rho)),
    }
}

fn facts(made: &ntsa_edm::Forecast, views: &[View], columns: &Columns, dataset: &Dataset) -> Vec<Fact> {
    let scores = |skill: Skill| {
        let [rho, rmse, mae] = [skill.rho, skill.rmse, skill.mae].map(text::number);
        format!("rho {rho}, RMSE {rmse}, MAE {mae}")
    };
    let Settings { method, horizon, theiler, library_rows, .. } = made.settings;
    let is_beaten = made.persistence.is_some_and(|unchanged| unchanged.rmse < made.skill.rmse);
    let method = match method {
        _ if !views.is_empty() => format!("multiview, the mean of {} views", views.len()),
        Method::Smap { theta } => format!("S-map, theta {}", text::number(theta.unwrap_or(0.0))),
        Method::Simplex => "simplex".into(),
    };
    let best_view = views.first().map(|best| ("Best view", columns.state_name(&best.terms)));
    let facts = [
        Some(("Skill", format!("{}, on {} forecasts", scores(made.skill), made.skill.scored))),
        made.persistence.map(|skill| ("Persistence", scores(skill))),
        is_beaten.then(|| {
            ("", "Repeating the last value does better. Try --difference, --detrend or --deseason.".into())
        }),
        Some(("Method", method)),
        best_view.or_else(|| Some(("State", columns.describe(&made.settings, dataset)))),
        Some(("Horizon", dataset.duration(horizon))),
        Some(("Library", format!("{library_rows} states; Theiler window {}", dataset.duration(theiler)))),
        (made.left_out > 0)
            .then(|| ("Left out", format!("{} origins with too few eligible states", made.left_out))),
    ];
    facts.into_iter().flatten().collect()
}
