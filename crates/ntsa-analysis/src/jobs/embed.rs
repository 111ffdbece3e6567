//! The reconstructed states themselves.

use clap::{Args, ValueEnum};
use ntsa_embedding::{Embedding, FnnOptions, delay_embed, false_nearest_neighbours, lagged_embed};
use serde::{Deserialize, Serialize};

use crate::{
    job::{About, Bulk, Explain, Job, JobError, Result, Task},
    options::term_name,
    show::{Figure, Rows, Summary, charts},
};

/// The order of a state's coordinates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// The oldest value first
    #[default]
    #[value(alias = "oldest")]
    OldestFirst,
    /// The newest value first
    #[value(alias = "newest")]
    NewestFirst,
}

/// Delay vectors
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Embed {
    /// The series, by name or position from 1; needed if the table holds several
    #[arg(long, short)]
    pub column: Option<String>,
    /// Coordinates in each vector [default: by false nearest neighbours]
    #[arg(long)]
    pub dim: Option<usize>,
    /// Samples between coordinates [default: chosen from the data]
    #[arg(long)]
    pub lag: Option<usize>,
    /// The order of the coordinates
    #[arg(long, value_enum, default_value_t)]
    pub order: Order,
}

/// The result of [`Embed`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct States {
    /// Coordinates in each state.
    pub dim: usize,
    /// Samples between them.
    pub lag: usize,
    /// Their order.
    #[serde(skip)]
    pub order: Order,
    /// The states, and the row of each one's newest sample.
    #[serde(skip)]
    pub embedding: Embedding,
}

impl Job for Embed {
    const NAME: &'static str = "embed";
    const EXAMPLES: &'static [&'static str] = &["ntsa embed laser.csv --dim 3 --lag 2 --output states.csv"];
    type Found = States;

    fn find(&self, task: &mut Task) -> Result<States> {
        let series = task.subject(self.column.as_deref())?;
        let lag = task.lag(series, self.lag)?;
        let dim = match self.dim {
            Some(dim) => dim,
            None => {
                let search = FnnOptions {
                    lag: Some(lag),
                    seed: task.seed(),
                    progress: task.progress(),
                    ..Default::default()
                };
                let none =
                    || JobError::Data("false neighbours give no dimension; choose one with --dim".into());
                false_nearest_neighbours(series, &search)?.dimension.ok_or_else(none)?
            }
        };
        let embedding = match self.order {
            Order::OldestFirst => delay_embed(series, dim, lag)?,
            Order::NewestFirst => lagged_embed(series, dim, lag)?,
        };
        Ok(States { dim, lag, order: self.order, embedding })
    }
}

impl Explain for States {
    fn summary(&self, about: &About) -> Summary {
        Summary::new(about.name(), format!("Each state holds {} values of {}.", self.dim, about.name()))
            .with("Dimension", self.dim)
            .with("Lag", about.duration(self.lag))
            .with("Vectors", self.embedding.origins.len())
            .with_details(self.rows(about).preview(10))
    }

    fn rows<'a>(&'a self, about: &'a About) -> Rows<'a> {
        let steps_back = |at: usize| if self.order == Order::NewestFirst { at } else { self.dim - 1 - at };
        let names = (0..self.dim).map(|at| term_name(about.name(), self.lag * steps_back(at)));
        Rows::new(self.embedding.origins.len()).with_columns(names, &self.embedding.states)
    }

    fn row_labels<'a>(&'a self, about: &'a About) -> Rows<'a> {
        let origins = &self.embedding.origins;
        Rows::new(origins.len())
            .with_group(&about.timeline, |at| origins[at])
            .with_row("origin", &about.timeline, |at| (origins[at], 0))
            .with_time("origin_time", &about.timeline, |at| (origins[at], 0))
    }

    fn main_numbers<'a>(&'a self, _: &'a About) -> Rows<'a> {
        Rows::new(1).with("dim", |_| self.dim).with("lag", |_| self.lag)
    }

    fn figures(&self, about: &About) -> Vec<Figure> {
        vec![charts::attractor(&about.subject(0), self.lag)]
    }

    fn bulk<'a>(&'a self, about: &'a About) -> Vec<(&'static str, Bulk<'a>)> {
        let origins = self.embedding.origins.iter().map(|&row| about.timeline.source_row(row)).collect();
        vec![("origins", Bulk::Positions(origins)), ("rows", Bulk::ByRow(&self.embedding.states))]
    }
}
