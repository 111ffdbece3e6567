//! The options that say what is forecast, from what, and how.

use clap::{Args, ValueEnum};
use ntsa_edm::{Data, ForecastOptions, Method, Series, Settings, SmapOptions, Term};
use ntsa_embedding::Samples;
use ntsa_table::Spans;
use serde::Deserialize;

use super::{
    lists::{Names, Terms},
    prepare::Prepare,
};
use crate::job::{About, Named, Result, Task, spans, usage};

/// Variables whose spreads differ by more than this factor are not weighed alike.
const UNEVEN: f64 = 10.0;

/// A way to forecast.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MethodName {
    /// A blend of linear and nonlinear models, chosen by backtests (`forecast` only)
    Auto,
    /// The mean of what the nearest states did
    Simplex,
    /// A linear fit, weighted towards near states
    #[value(alias = "s-map")]
    #[serde(alias = "s-map")]
    Smap,
    /// One linear model of the state
    Linear,
    /// A smooth map of the state (a Gaussian process)
    Kernel,
    /// The mean of the best embeddings of several columns (`forecast` only)
    Multiview,
}

/// How to forecast.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Forecaster {
    /// How to forecast [default: auto in `forecast` with no state; else simplex, or smap if one of its options is given]
    #[arg(long, value_enum)]
    pub method: Option<MethodName>,
    /// How strongly S-map prefers near states [default: by skill within the library; 2 in `scan`]
    #[arg(long, allow_negative_numbers = true)]
    pub theta: Option<f64>,
    /// S-map's other options.
    #[command(flatten)]
    #[serde(flatten)]
    pub smap: SmapFit,
}

/// How S-map fits, besides its theta.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct SmapFit {
    /// S-map's penalty on its slopes, without units, such as 0.01 [default: 0]
    #[arg(long, allow_negative_numbers = true)]
    pub ridge: Option<f64>,
    /// S-map fits to this many nearest states, which is much faster on long series [default: all]
    #[arg(long, alias = "neighbors", value_name = "K")]
    #[serde(alias = "neighbors")]
    pub neighbours: Option<usize>,
}

impl SmapFit {
    pub(crate) fn options(&self) -> SmapOptions {
        SmapOptions { ridge: self.ridge.unwrap_or(0.0), neighbours: self.neighbours }
    }
}

impl Forecaster {
    /// The first option given that only S-map takes.
    pub(crate) fn smap_flag(&self) -> Option<&'static str> {
        let SmapFit { ridge, neighbours } = self.smap;
        self.theta
            .and(Some("--theta"))
            .or(ridge.and(Some("--ridge")))
            .or(neighbours.and(Some("--neighbours")))
    }

    /// The method of a single embedding, which for multiview is that of each view.
    pub(crate) fn method(&self) -> Result<Method> {
        match (self.method, self.smap_flag()) {
            (Some(MethodName::Smap), _) | (None, Some(_)) => Ok(Method::Smap { theta: self.theta }),
            (Some(_), Some(flag)) => usage(format!("{flag} belongs to --method smap")),
            (Some(MethodName::Linear), None) => Ok(Method::Linear),
            (Some(MethodName::Kernel), None) => Ok(Method::Kernel),
            (Some(MethodName::Auto), None) => Ok(Method::Auto),
            (Some(MethodName::Simplex | MethodName::Multiview) | None, None) => Ok(Method::Simplex),
        }
    }

    /// As [`method`](Self::method), for a job that cannot average views.
    pub(crate) fn single_method(&self, job: &str) -> Result<Method> {
        if matches!(self.method, Some(MethodName::Multiview | MethodName::Auto)) {
            return usage(format!("`{job}` forecasts by simplex, smap, linear or kernel"));
        }
        self.method()
    }
}

/// The coordinates of a state.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct State {
    /// The series that states are made of, by name or position from 1; needed if the table holds several
    #[arg(long, short, value_name = "A,B")]
    pub column: Option<Names>,
    /// Coordinates of each column in a state [default: chosen by skill]
    #[arg(long)]
    pub dim: Option<usize>,
    /// Samples between coordinates [default: chosen from the data]
    #[arg(long)]
    pub lag: Option<usize>,
    /// Any columns and lags as the state, such as x:0,x:2,rain:1
    #[arg(long, value_name = "COLUMN:LAG")]
    pub terms: Option<Terms>,
}

impl State {
    /// Whether some of it is left to be chosen from the data.
    pub(crate) fn is_open(&self) -> bool {
        self.terms.is_none() && (self.dim.is_none() || self.lag.is_none())
    }

    /// The columns that states are made of, and the terms if they were listed.
    pub(crate) fn variables<'a>(
        &self,
        task: &Task<'a>,
        prepare: &Prepare,
    ) -> Result<(Vec<Named<'a>>, Option<Vec<Term>>)> {
        let Some(Terms(listed)) = &self.terms else {
            return Ok((variables(task, self.column.as_ref(), prepare)?, None));
        };
        if self.dim.or(self.lag).is_some() {
            return usage("give either --terms, or --dim and --lag");
        }
        let mut variables = self.column.as_ref().map_or(Ok(Vec::new()), |names| names.columns(task))?;
        let mut terms = Vec::new();
        for (name, lag) in listed {
            let column = task.column(Some(name))?;
            let variable =
                variables.iter().position(|known| known.name == column.name).unwrap_or_else(|| {
                    variables.push(column);
                    variables.len() - 1
                });
            terms.push(Term { variable, lag: *lag });
        }
        Ok((variables, Some(terms)))
    }
}

/// The listed columns, or the only series besides the mask.
pub(crate) fn variables<'a>(
    task: &Task<'a>,
    names: Option<&Names>,
    prepare: &Prepare,
) -> Result<Vec<Named<'a>>> {
    match (names, &prepare.series_names(task)?[..]) {
        (Some(names), _) => names.columns(task),
        (None, &[only]) => Ok(vec![task.column(Some(only))?]),
        (None, _) => Ok(vec![task.column(None)?]),
    }
}

/// The names of the series of a forecast or a cross map.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roles {
    /// Those that states are made of.
    pub variables: Vec<String>,
    /// Those that are forecast.
    pub targets: Vec<String>,
}

impl Roles {
    /// The targets are the listed columns, or else the first variable. The first is [shown](Task::show).
    pub(crate) fn assign<'a>(
        task: &mut Task<'a>,
        variables: &[Named<'a>],
        targets: Option<&Names>,
        prepare: &Prepare,
    ) -> Result<(Self, Data<'a>)> {
        let targets = targets
            .map_or_else(|| Ok(variables.iter().take(1).copied().collect()), |names| names.columns(task))?;
        let (Some(&target), false) = (targets.first(), variables.is_empty()) else {
            return usage("a list of columns cannot be empty");
        };
        task.show(target);
        if !prepare.standardise && are_uneven(variables) {
            task.note("the columns differ widely in spread, so the largest will dominate; --standardise weighs them alike");
        }
        let series = |columns: &[Named<'a>]| Vec::from_iter(columns.iter().map(|column| column.series));
        let names = |columns: &[Named]| columns.iter().map(|column| column.name.into()).collect();
        let data = Data::new(series(variables)).with_targets(series(&targets));
        Ok((Self { variables: names(variables), targets: names(&targets) }, data))
    }

    /// Such as `x(t-2)`.
    pub(crate) fn term_name(&self, term: &Term) -> String {
        term_name(&self.variables[term.variable], term.lag)
    }

    pub(crate) fn term_names(&self, terms: &[Term]) -> String {
        Vec::from_iter(terms.iter().map(|term| self.term_name(term))).join(", ")
    }

    /// The state of a forecast, in words.
    pub(crate) fn state(&self, settings: &Settings, about: &About) -> String {
        let Some(lag) = settings.lag else { return self.term_names(&settings.terms) };
        format!("dim {}, lag {}, of {}", settings.dim, about.duration(lag), self.variables.join(", "))
    }
}

pub(crate) fn term_name(column: &str, lag: usize) -> String {
    if lag == 0 { format!("{column}(t)") } else { format!("{column}(t-{lag})") }
}

fn are_uneven(variables: &[Named]) -> bool {
    if variables.len() < 2 {
        return false;
    }
    let spread = |column: &Named| Samples::new(column.series).ok().map(|own| own.deviation() * own.unit());
    let spreads: Vec<f64> = variables.iter().filter_map(spread).collect();
    spreads.iter().copied().fold(0.0, f64::max)
        > UNEVEN * spreads.iter().copied().fold(f64::INFINITY, f64::min)
}

/// The targets and then the variables, which is the order in which a season is looked for.
pub(crate) fn targets_first<'a>(data: &Data<'a>) -> Vec<Series<'a>> {
    [&data.targets[..], &data.variables].concat()
}

/// What is forecast.
#[derive(Debug, Clone, Args, Deserialize)]
#[serde(default)]
pub struct Goal {
    /// The columns to forecast [default: the first that states are made of]
    #[arg(long, value_name = "A,B")]
    pub target: Option<Names>,
    /// Samples from the origin to the target; may be zero or negative
    #[arg(long, default_value_t = Self::default().horizon, allow_negative_numbers = true)]
    pub horizon: isize,
    /// Rows this close in time are not neighbours [default: chosen from the data]
    #[arg(long, value_name = "WINDOW")]
    pub theiler: Option<usize>,
}

impl Default for Goal {
    fn default() -> Self {
        Self { target: None, horizon: 1, theiler: None }
    }
}

/// What the jobs that forecast along a series share.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Along {
    /// What it is forecast from.
    #[command(flatten)]
    #[serde(flatten)]
    pub state: State,
    /// What is forecast.
    #[command(flatten)]
    #[serde(flatten)]
    pub goal: Goal,
    /// The rows to learn from, such as 1-300, or the times, such as 1996..2000 [default: all]
    #[arg(long, value_name = "ROWS|TIMES", allow_hyphen_values = true)]
    #[serde(deserialize_with = "spans")]
    pub library: Option<Spans>,
    /// The origins to forecast from, as rows or times [default: all]
    #[arg(long, value_name = "ROWS|TIMES", allow_hyphen_values = true)]
    #[serde(deserialize_with = "spans")]
    pub predict: Option<Spans>,
    /// What is done to the series first.
    #[command(flatten)]
    #[serde(flatten)]
    pub prepare: Prepare,
}

impl Along {
    /// Whether the state or the window is left to be chosen from the data.
    pub(crate) fn has_choices(&self) -> bool {
        self.state.is_open() || self.goal.theiler.is_none()
    }

    /// The series, and the options of a simplex forecast of them.
    pub(crate) fn set_up<'a>(&self, task: &mut Task<'a>) -> Result<(Roles, Data<'a>, ForecastOptions)> {
        let (variables, terms) = self.state.variables(task, &self.prepare)?;
        let (roles, data) = Roles::assign(task, &variables, self.goal.target.as_ref(), &self.prepare)?;
        let library = task.rows(self.library.as_ref())?;
        let options = ForecastOptions {
            dim: self.state.dim,
            lag: self.state.lag,
            terms,
            horizon: self.goal.horizon,
            theiler: self.goal.theiler,
            transform: self.prepare.transform(task, &targets_first(&data), library.as_deref())?,
            mask: self.prepare.mask(task)?,
            predict: task.rows(self.predict.as_ref())?,
            library,
            progress: task.progress(),
            ..Default::default()
        };
        Ok((roles, data, options))
    }
}
