//! The options that say what is forecast, from what, and how.

use std::ops::Range;

use clap::{Args, ValueEnum};
use ntsa_edm::{Data, ForecastOptions, Method, Series, Settings, Term};
use ntsa_embedding::Samples;

use super::adjust::Adjust;
use crate::{
    Error, Result,
    input::{Dataset, Named},
    lists::RowRanges,
    session::{Session, tell},
};

/// Variables whose spreads differ by more than this are not weighed alike.
const UNEVEN: f64 = 10.0;

#[derive(Args)]
pub struct Model {
    /// The columns to forecast [default: the first of --column, which may list several]
    #[arg(long, value_name = "A,B")]
    pub target: Option<String>,
    /// Samples from the origin to the target; may be zero or negative
    #[arg(long, default_value_t = 1, allow_negative_numbers = true)]
    pub horizon: isize,
    /// Rows this close in time are not neighbours [default: chosen from the data]
    #[arg(long, value_name = "WINDOW")]
    pub theiler: Option<usize>,
    #[command(flatten)]
    pub adjust: Adjust,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MethodKind {
    /// The mean of what the nearest states did
    Simplex,
    /// A linear fit, weighted towards near states
    #[value(alias = "s-map")]
    Smap,
    /// The mean of the best embeddings of several columns (`forecast` only)
    Multiview,
}

#[derive(Args)]
pub struct Predictor {
    /// How to forecast [default: simplex, or smap with --theta]
    #[arg(long, value_enum)]
    pub method: Option<MethodKind>,
    /// How strongly S-map prefers near states [default: by skill within the library; 2 in `scan`]
    #[arg(long, allow_negative_numbers = true)]
    theta: Option<f64>,
}

impl Predictor {
    pub fn method(&self) -> Result<Method> {
        match (self.method, self.theta) {
            (Some(MethodKind::Smap), theta) | (None, theta @ Some(_)) => Ok(Method::Smap { theta }),
            (_, Some(_)) => Err(Error::Usage("--theta belongs to --method smap".into())),
            _ => Ok(Method::Simplex),
        }
    }
}

/// The coordinates of a state.
#[derive(Args)]
pub struct State {
    /// Coordinates of each column in a state [default: chosen by skill]
    #[arg(long)]
    pub dim: Option<usize>,
    /// Samples between coordinates [default: chosen from the data]
    #[arg(long)]
    pub lag: Option<usize>,
    /// Any columns and lags as the state, such as x:0,x:2,rain:1
    #[arg(long, value_name = "COLUMN:LAG", value_delimiter = ',', value_parser = term, conflicts_with_all = ["dim", "lag", "column"])]
    pub terms: Vec<(String, usize)>,
}

fn term(text: &str) -> std::result::Result<(String, usize), &'static str> {
    let (name, lag) = text.rsplit_once(':').unwrap_or((text, "0"));
    Ok((
        name.trim().into(),
        lag.trim().parse().map_err(|_| "give a column and a lag of 0 or more, such as x:2")?,
    ))
}

impl State {
    /// The columns that states are made of, and the terms if they were listed.
    pub fn variables<'a>(&self, dataset: &'a Dataset) -> Result<(Vec<Named<'a>>, Option<Vec<Term>>)> {
        if self.terms.is_empty() {
            return Ok((dataset.variables()?, None));
        }
        let (mut variables, mut terms) = (Vec::<Named>::new(), Vec::new());
        for (name, lag) in &self.terms {
            let column = dataset.column(Some(name))?;
            let variable =
                variables.iter().position(|known| known.name == column.name).unwrap_or(variables.len());
            variables.extend((variable == variables.len()).then_some(column));
            terms.push(Term { variable, lag: *lag });
        }
        Ok((variables, Some(terms)))
    }
}

/// The chosen columns.
pub struct Columns<'a> {
    pub data: Data<'a>,
    pub variables: Vec<&'a str>,
    pub targets: Vec<&'a str>,
}

impl<'a> Columns<'a> {
    pub fn new(variables: &[Named<'a>], targets: &[Named<'a>], adjust: &Adjust) -> Self {
        let spread =
            |column: &Named| Samples::new(column.series).ok().map(|samples| samples.deviation * samples.unit);
        if variables.len() > 1 && !adjust.standardise {
            let (low, high) = variables
                .iter()
                .filter_map(spread)
                .fold((f64::INFINITY, 0.0), |(low, high), own| (own.min(low), own.max(high)));
            if high > UNEVEN * low {
                tell(
                    "note",
                    "the columns differ widely in spread, so the largest will dominate; --standardise weighs them alike",
                );
            }
        }
        let series =
            |columns: &[Named<'a>]| columns.iter().map(|column| column.series).collect::<Vec<Series>>();
        let names = |columns: &[Named<'a>]| columns.iter().map(|column| column.name).collect();
        Self {
            data: Data::new(series(variables)).with_targets(series(targets)),
            variables: names(variables),
            targets: names(targets),
        }
    }

    /// The first target.
    pub fn target(&self) -> Named<'a> {
        Named { name: self.targets[0], series: self.data.targets[0] }
    }

    pub fn term_name(&self, term: &Term) -> String {
        super::embed::term_name(self.variables[term.variable], term.lag)
    }

    pub fn describe(&self, settings: &Settings, dataset: &Dataset) -> String {
        match settings.lag {
            Some(lag) => format!(
                "dim {}, lag {}, of {}",
                settings.dim,
                dataset.duration(lag),
                self.variables.join(", ")
            ),
            None => self.state_name(&settings.terms),
        }
    }

    pub fn state_name(&self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.term_name(term)).collect::<Vec<_>>().join(", ")
    }
}

impl Model {
    pub fn columns<'a>(&self, dataset: &'a Dataset, variables: &[Named<'a>]) -> Result<Columns<'a>> {
        let targets = self
            .target
            .as_deref()
            .map_or_else(|| Ok(variables[..1].to_vec()), |list| dataset.columns(list))?;
        Ok(Columns::new(variables, &targets, &self.adjust))
    }
}

/// What the commands that forecast along a series share.
#[derive(Args)]
pub struct Along {
    #[command(flatten)]
    pub state: State,
    /// The rows to learn from, such as 1-300 [default: all]
    #[arg(long, value_name = "ROWS")]
    library: Option<RowRanges>,
    /// The origins to forecast from [default: all]
    #[arg(long, value_name = "ROWS")]
    predict: Option<RowRanges>,
    #[command(flatten)]
    pub model: Model,
}

impl Along {
    pub fn prepare<'a>(
        &self,
        dataset: &'a Dataset,
        session: &Session,
    ) -> Result<(Columns<'a>, ForecastOptions)> {
        let (variables, terms) = self.state.variables(dataset)?;
        let columns = self.model.columns(dataset, &variables)?;
        let [library, predict]: [Option<Vec<Range<usize>>>; 2] =
            [&self.library, &self.predict].map(|rows| rows.clone().map(|rows| rows.0));
        let options = ForecastOptions {
            dim: self.state.dim,
            lag: self.state.lag,
            terms,
            horizon: self.model.horizon,
            theiler: self.model.theiler,
            transform: self.model.adjust.transform(dataset, columns.data.targets[0], library.as_deref())?,
            mask: self.model.adjust.mask(dataset)?,
            progress: session.progress(),
            library,
            predict,
            ..ForecastOptions::default()
        };
        Ok((columns, options))
    }
}
