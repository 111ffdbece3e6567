use std::path::PathBuf;

use clap::Args;
use ntsa_edm::{ForecastOptions, Settings, Skill, forecast};
use serde::Serialize;

use super::model::Model;
use crate::{Result, input::Input, lists::RowRanges, rows::Rows, session::Session, text};

#[derive(Args)]
pub struct Forecast {
    /// Coordinates of each column in a state [default: by skill within the library]
    #[arg(long)]
    dim: Option<usize>,
    /// Samples between coordinates [default: by skill within the library]
    #[arg(long)]
    lag: Option<usize>,
    #[command(flatten)]
    model: Model,
    /// The rows to learn from, such as 1-300 [default: all]
    #[arg(long, value_name = "ROWS")]
    library: Option<RowRanges>,
    /// The origins to forecast from [default: all]
    #[arg(long, value_name = "ROWS")]
    predict: Option<RowRanges>,
    /// Write the forecasts as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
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
    left_out: usize,
    rows: &'a Rows<'r>,
}

impl Forecast {
    pub fn run(&self, session: &Session) -> Result<()> {
        let output = self.input.destination(self.output.as_ref())?;
        let dataset = self.input.load()?;
        let columns = self.model.columns(&dataset, &dataset.variables()?)?;
        let options = ForecastOptions {
            dim: self.dim,
            lag: self.lag,
            horizon: self.model.horizon,
            library: self.library.clone().map(|rows| rows.0),
            predict: self.predict.clone().map(|rows| rows.0),
            theiler: self.model.theiler,
            progress: session.progress(),
            ..ForecastOptions::default()
        };
        let found = forecast(columns.data, &options)?;
        let rows = Rows::new(found.origins.len())
            .with("origin", |at| found.origins[at] + 1)
            .with("target", |at| found.origins[at].wrapping_add_signed(options.horizon) + 1)
            .with_matrix("observed", Some(&found.observed), &columns.targets)
            .with_matrix("predicted", Some(&found.predicted), &columns.targets);
        let ntsa_edm::Forecast { ref settings, skill, persistence, left_out, .. } = found;
        session.print_rows(
            (output, &rows),
            &Json { settings, skill, persistence, left_out, rows: &rows },
            || {
                let scores = |s: Skill| {
                    format!(
                        "rho {}, RMSE {}, MAE {}",
                        text::number(s.rho),
                        text::number(s.rmse),
                        text::number(s.mae)
                    )
                };
                let facts = [
                    Some(("Skill", scores(skill))),
                    persistence.map(|skill| ("Persistence", scores(skill))),
                    Some(("Dimension", settings.dim.to_string())),
                    settings.lag.map(|lag| ("Lag", dataset.duration(lag))),
                    Some(("Theiler window", dataset.duration(settings.theiler))),
                ];
                text::facts(facts.into_iter().flatten())
            },
        )
    }
}
