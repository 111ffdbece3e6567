use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ntsa_edm::{
    Grid, Method, Portion, ScanOptions, Score, Scores, Series, Simplex, Smap, Split, Windows, scan, select,
};
use ntsa_report::figures;

use super::model::{MethodKind, Model, Predictor};
use crate::{
    Error, Result,
    input::{Dataset, Input},
    lists::List,
    pictures::{Report, page},
    rows::Rows,
    session::Session,
    text,
};

/// The widest and the tallest grid that the summary shows.
const SHOWN: (usize, usize) = (12, 25);
const DEFAULT_THETA: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SplitKind {
    Sliding,
    Expanding,
    Holdout,
    /// Leave one out
    Loo,
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricKind {
    Rho,
    Rmse,
    Mae,
}

#[derive(Args)]
#[command(next_help_heading = "Folds")]
struct Folds {
    /// How rows are divided [default: sliding; loo under 200 samples]
    #[arg(long, value_enum)]
    split: Option<SplitKind>,
    /// Training rows [default: a fifth]; for holdout also a share [default: 0.8]
    #[arg(long, value_name = "ROWS")]
    train: Option<f64>,
    /// Validation rows [default: a tenth]
    #[arg(long, value_name = "ROWS")]
    validation: Option<usize>,
    /// Rows from one fold to the next [default: --validation]
    #[arg(long, value_name = "ROWS")]
    stride: Option<usize>,
    /// Rows between training and validation [default: the horizon less 1]
    #[arg(long, value_name = "ROWS")]
    gap: Option<usize>,
}

impl Folds {
    fn split(&self, series: &Series) -> Result<Split> {
        let Self { validation, stride, gap, .. } = *self;
        let share = self.train.filter(|&train| train > 0.0 && train < 1.0);
        let train =
            self.train.filter(|&train| train >= 0.0 && train.fract() == 0.0).map(|train| train as usize);
        let windows = Windows { train, validation, stride, gap };
        let refuse = |message: &str| Err(Error::Usage(message.into()));
        match self.split {
            Some(SplitKind::Holdout) if validation.or(stride).is_some() => {
                refuse("holdout takes no --validation or --stride")
            }
            Some(SplitKind::Holdout) if train.is_some() => {
                Ok(Split::Holdout { train: Portion::Rows(train.unwrap_or(0)), gap })
            }
            Some(SplitKind::Holdout) if share == self.train => {
                Ok(Split::Holdout { train: Portion::Share(share.unwrap_or(0.8)), gap })
            }
            _ if self.train.is_some() && train.is_none() => {
                refuse("--train is a number of rows, or for holdout a share below 1")
            }
            Some(SplitKind::Loo) if windows != Windows::default() => {
                refuse("loo takes no --train, --validation, --stride or --gap")
            }
            Some(SplitKind::Loo) => Ok(Split::LeaveOneOut),
            Some(SplitKind::Expanding) => Ok(Split::Expanding(windows)),
            None if windows == Windows::default() => Ok(Split::suited_to(series)),
            _ => Ok(Split::Sliding(windows)),
        }
    }
}

#[derive(Args)]
pub struct Scan {
    /// The dimensions to try, such as 1-4,6 [default: up to 10]
    #[arg(long, alias = "dim", value_name = "LIST")]
    dims: Option<List<usize>>,
    /// The lags to try [default: from 1 to beyond the series' own lag]
    #[arg(long, alias = "lag", value_name = "LIST")]
    lags: Option<List<usize>>,
    #[command(flatten)]
    predictor: Predictor,
    /// The score
    #[arg(long, value_enum, default_value = "rho")]
    metric: MetricKind,
    /// Write each cell's mean score as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    folds: Folds,
}

impl Scan {
    pub fn run(&self, session: &Session) -> Result<()> {
        let report = self.report.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let dataset = self.input.load()?;
        let columns = self.model.columns(&dataset, &dataset.variables()?)?;
        let data = columns.data.clone();
        let series = data.variables[0];
        let (transform, mask) = (
            self.model.adjust.transform(&dataset, data.targets[0], None)?,
            self.model.adjust.mask(&dataset)?,
        );
        let predictor: &dyn ntsa_edm::Predictor = match self.predictor.method()? {
            _ if self.predictor.method == Some(MethodKind::Multiview) => {
                return Err(Error::Usage("`scan` forecasts by simplex or smap".into()));
            }
            Method::Smap { theta } => &Smap { theta: theta.unwrap_or(DEFAULT_THETA) },
            Method::Simplex => &Simplex,
        };
        let grid = match &self.lags {
            Some(List(lags)) => Grid { lags: lags.clone(), ..Grid::around(&series, 1) },
            None => {
                Grid::suited_to(Series { values: &transform.apply(series)?, ..series }, &session.progress())?
            }
        };
        let (metric, name) = match self.metric {
            MetricKind::Rho => (Score::Rho, "rho"),
            MetricKind::Rmse => (Score::Rmse, "RMSE"),
            MetricKind::Mae => (Score::Mae, "MAE"),
        };
        let split = self.folds.split(&series)?;
        let options = ScanOptions {
            dims: self.dims.clone().map_or(grid.dims, |dims| dims.0),
            lags: grid.lags,
            horizon: self.model.horizon,
            split: &split,
            metric: &metric,
            theiler: self.model.theiler,
            predictor,
            transform,
            mask: mask.as_deref(),
            progress: session.progress(),
            ..ScanOptions::default()
        };
        let found = scan(data, &options)?;
        let best = select(&found.scores)?;
        let cells: Vec<_> = found.scores.cells().collect();
        let rows = Rows::new(cells.len())
            .with("dim", |at| cells[at].dim)
            .with("lag", |at| cells[at].lag)
            .with("score", |at| cells[at].score)
            .with("standard_error", |at| cells[at].standard_error)
            .with("folds", |at| cells[at].folds);
        let facts = facts(&found, best, name, split, &dataset);
        report.write(session, || {
            let plots = vec![
                dataset.with_subject(columns.target(), figures::series),
                figures::skill_map(&found.scores, name),
            ];
            let headline = format!("Dimension {} and lag {} forecast best.", best.dim, best.lag);
            page(
                format!("Cross-validation of {}", columns.targets.join(", ")),
                headline,
                facts.clone(),
                plots,
            )
        })?;
        session.print_rows((output, &rows), &found, || {
            format!("{}\n{}", text::facts(facts), table(&found.scores))
        })
    }
}

fn facts(
    found: &ntsa_edm::Scan,
    best: ntsa_edm::Cell,
    metric: &str,
    split: Split,
    dataset: &Dataset,
) -> Vec<text::Fact> {
    let error = best.standard_error.map_or_else(String::new, |error| format!(" ± {}", text::number(error)));
    let folds = match split {
        Split::LeaveOneOut => format!("leave-one-out, Theiler window {}", dataset.duration(found.theiler)),
        Split::Holdout { .. } => "holdout".into(),
        Split::Sliding(_) => format!("{} sliding", best.folds),
        Split::Expanding(_) => format!("{} expanding", best.folds),
    };
    let facts = [
        Some(("Best", format!("dim {}, lag {}", best.dim, dataset.duration(best.lag)))),
        Some(("Skill", format!("{metric} {}{error}", text::number(best.score)))),
        found.persistence.map(|score| ("Persistence", format!("{metric} {}", text::number(score)))),
        Some(("Horizon", dataset.duration(found.horizon))),
        Some(("Folds", folds)),
    ];
    facts.into_iter().flatten().collect()
}

fn table(scores: &Scores) -> String {
    if scores.lags.len() > SHOWN.0 || scores.dims.len() > SHOWN.1 {
        return "--output FILE.csv writes every cell's score.".into();
    }
    let score = |dim, lag| {
        scores.cells().find(|cell| (cell.dim, cell.lag) == (dim, lag)).map_or(f64::NAN, |cell| cell.score)
    };
    let header = ["dim \\ lag".into()].into_iter().chain(scores.lags.iter().map(usize::to_string));
    let row = |&dim: &usize| {
        [dim.to_string()]
            .into_iter()
            .chain(scores.lags.iter().map(|&lag| text::number(score(dim, lag))))
            .collect()
    };
    text::table(header.collect(), scores.dims.iter().map(row))
}
