//! Skill against θ, and against the horizon.

use std::path::PathBuf;

use clap::Args;
use ntsa_edm::{ForecastOptions, Method, SkillAt, THETAS, skill_by_horizon, skill_by_theta};
use ntsa_report::figures;
use serde_json::json;

use super::model::{Along, MethodKind, Predictor};
use crate::{
    Error, Result,
    input::Input,
    lists::List,
    pictures::Plot,
    rows::Rows,
    session::Session,
    text::{self, Fact},
};

/// By default, horizons go up to ten lags, in at most this many steps.
const HORIZONS: usize = 20;

#[derive(Args)]
struct Curve {
    /// Write the curve as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    along: Along,
    #[command(flatten)]
    input: Input,
}

#[derive(Args)]
pub struct Theta {
    /// The values to try
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values_t = THETAS)]
    thetas: Vec<f64>,
    #[command(flatten)]
    curve: Curve,
}

impl Theta {
    pub fn run(&self, session: &Session) -> Result<()> {
        let plot = self.curve.plot.checked(&self.curve.input, self.curve.output.as_ref())?;
        let output = self.curve.input.destination(self.curve.output.as_ref())?;
        let dataset = self.curve.input.load()?;
        let (columns, options) = self.curve.along.prepare(&dataset, session)?;
        let points = skill_by_theta(columns.data.clone(), &self.thetas, &options)?;
        let best = (0..points.len())
            .min_by(|&a, &b| points[a].skill.rmse.total_cmp(&points[b].skill.rmse))
            .unwrap_or(0);
        let rows = with_scores(Rows::new(points.len()).with("theta", |at| self.thetas[at]), &points);
        plot.draw(|| figures::skill_by_theta(&points))?;
        session.print_rows((output, &rows), &json!({ "best": self.thetas[best], "points": points }), || {
            let facts = [
                ("Best theta", text::number(self.thetas[best])),
                ("State", columns.describe(&points[0].settings, &dataset)),
            ];
            summary(
                facts.into(),
                &rows,
                "Skill that rises from theta 0 means that the dynamics depend on the state.",
            )
        })
    }
}

#[derive(Args)]
pub struct Horizon {
    /// The horizons to try, such as 1-12 [default: up to ten of the series' lags]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    horizons: Option<List<isize>>,
    #[command(flatten)]
    predictor: Predictor,
    #[command(flatten)]
    curve: Curve,
}

impl Horizon {
    pub fn run(&self, session: &Session) -> Result<()> {
        if self.predictor.method == Some(MethodKind::Multiview) {
            return Err(Error::Usage("`horizon` forecasts by simplex or smap".into()));
        }
        let plot = self.curve.plot.checked(&self.curve.input, self.curve.output.as_ref())?;
        let output = self.curve.input.destination(self.curve.output.as_ref())?;
        let dataset = self.curve.input.load()?;
        let (columns, options) = self.curve.along.prepare(&dataset, session)?;
        let series = columns.data.variables[0];
        let horizons = match &self.horizons {
            Some(List(horizons)) => horizons.clone(),
            None => {
                let lag = ntsa_embedding::optimal_lag(series, &Default::default())?.lag.unwrap_or(1);
                let last = (10 * lag).min(series.longest_group() / 10).max(1);
                (1..=last as isize).step_by(last.div_ceil(HORIZONS)).collect()
            }
        };
        let method: Method = self.predictor.method()?;
        let points =
            skill_by_horizon(columns.data.clone(), &horizons, &ForecastOptions { method, ..options })?;
        let rows = with_scores(Rows::new(points.len()).with("horizon", |at| horizons[at]), &points);
        let rows = rows.with("persistence_rmse", |at| points[at].persistence.map(|skill| skill.rmse));
        plot.draw(|| {
            dataset.with_subject(columns.target(), |subject| figures::skill_by_horizon(subject, &points))
        })?;
        session.print_rows((output, &rows), &json!({ "points": points }), || {
            let facts = vec![("State", columns.describe(&points[0].settings, &dataset))];
            summary(facts, &rows, "Skill that fades is a mark of chaos; that of a noisy cycle stays level.")
        })
    }
}

fn with_scores<'a>(rows: Rows<'a>, points: &'a [SkillAt]) -> Rows<'a> {
    rows.with("rho", |at| points[at].skill.rho)
        .with("rmse", |at| points[at].skill.rmse)
        .with("mae", |at| points[at].skill.mae)
}

fn summary(facts: Vec<Fact>, rows: &Rows, reading: &str) -> String {
    format!("{}\n{}\n\n{reading}", text::facts(facts), rows.preview(30))
}
