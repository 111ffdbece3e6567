use clap::Args;
use ntsa_edm::{CcmOptions, Term, ccm, cross_map};
use serde::Deserialize;

use super::found::{Direction, Directions};
use crate::{
    job::{Job, Named, Result, Task, usage},
    options::{List, Names, Null, Prepare, Roles, State, targets_first},
};

/// Does one series drive another? Convergent cross mapping
#[derive(Debug, Clone, Args, Deserialize)]
#[serde(default)]
pub struct Ccm {
    /// The series that are embedded first, and their state.
    #[command(flatten)]
    #[serde(flatten)]
    pub state: State,
    /// The other column [default: the second, if the table has two]
    #[arg(long)]
    pub target: Option<String>,
    /// Ask only whether the target drives the embedded column
    #[arg(long)]
    pub one_way: bool,
    /// Samples from a state to the value that it estimates; may be negative
    #[arg(long, default_value_t = Self::default().horizon, allow_negative_numbers = true)]
    pub horizon: isize,
    /// Scan these horizons for the delay, such as -8..8
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub horizons: Option<List<isize>>,
    /// Rows this close in time are not neighbours [default: chosen from the data]
    #[arg(long, value_name = "WINDOW")]
    pub theiler: Option<usize>,
    /// Library sizes [default: eight, up to all rows]
    #[arg(long, value_name = "LIST")]
    pub sizes: Option<List<usize>>,
    /// Random libraries of each size [default: 100; fewer on long series]
    #[arg(long, value_name = "N")]
    pub samples: Option<usize>,
    /// Surrogates for the p-value; 0 for none
    #[arg(long, value_name = "N", default_value_t = Self::default().surrogates)]
    pub surrogates: usize,
    /// Their kind.
    #[command(flatten)]
    #[serde(flatten)]
    pub null: Null,
    /// What is done to the series first.
    #[command(flatten)]
    #[serde(flatten)]
    pub prepare: Prepare,
}

impl Default for Ccm {
    fn default() -> Self {
        let CcmOptions { horizon, surrogates, .. } = CcmOptions::default();
        Self {
            state: State::default(),
            target: None,
            one_way: false,
            horizon,
            horizons: None,
            theiler: None,
            sizes: None,
            samples: None,
            surrogates,
            null: Null::default(),
            prepare: Prepare::default(),
        }
    }
}

impl Job for Ccm {
    const NAME: &'static str = "ccm";
    const EXAMPLES: &'static [&'static str] =
        &["ntsa generate coupled-logistic -n 1000 | ntsa ccm - --column x --target y"];
    type Found = Directions;

    fn find(&self, task: &mut Task) -> Result<Directions> {
        task.screen_columns(self.state.is_open() || self.theiler.is_none());
        let (variables, terms) = self.embedded(task)?;
        let Some(&first) = variables.first() else { return usage("a list of columns cannot be empty") };
        let target = match &self.target {
            Some(name) => name.clone(),
            None => self.other_than(Some(first.name), task)?.name.into(),
        };
        let (roles, data) = Roles::assign(task, &variables, Some(&Names(vec![target])), &self.prepare)?;
        if let Some(name) = roles.targets.iter().find(|name| roles.variables.contains(name)) {
            return usage(format!("{name} is both embedded and the --target; choose another"));
        }
        task.show(first);

        let options = CcmOptions {
            dim: self.state.dim,
            lag: self.state.lag,
            terms,
            horizon: self.horizon,
            horizons: self.horizons.clone().map(|list| list.0),
            theiler: self.theiler,
            sizes: self.sizes.clone().map(|list| list.0),
            samples: self.samples,
            surrogates: self.surrogates,
            kind: self.null.kind(task, &targets_first(&data))?,
            transform: self.prepare.transform(task, &targets_first(&data), None)?,
            mask: self.prepare.mask(task)?,
            seed: task.seed(),
            progress: task.progress(),
        };
        let maps = if self.one_way { vec![cross_map(data, &options)?] } else { ccm(data, &options)?.into() };
        let target = &roles.targets[0];
        let names = [(roles.variables.join(","), target.clone()), (target.clone(), first.name.into())];
        let direction = |((embedded, estimated), map)| Direction { embedded, estimated, map };
        Ok(Directions::new(names.into_iter().zip(maps).map(direction).collect()))
    }
}

impl Ccm {
    /// The columns that are embedded first, and their terms if those were listed.
    fn embedded<'a>(&self, task: &Task<'a>) -> Result<(Vec<Named<'a>>, Option<Vec<Term>>)> {
        if self.state.column.is_some() || self.state.terms.is_some() {
            return self.state.variables(task, &self.prepare);
        }
        let target = self.target.as_deref().map(|name| task.column(Some(name))).transpose()?;
        Ok((vec![self.other_than(target.map(|target| target.name), task)?], None))
    }

    /// The first of the table's two series that is not `known`.
    fn other_than<'a>(&self, known: Option<&str>, task: &Task<'a>) -> Result<Named<'a>> {
        match self.prepare.series_names(task)?[..] {
            [first, second] => task.column(Some(if known == Some(first) { second } else { first })),
            ref names => {
                usage(format!("choose two series with --column and --target, from: {}", names.join(", ")))
            }
        }
    }
}
