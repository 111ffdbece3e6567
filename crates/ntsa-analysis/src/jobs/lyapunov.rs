//! How fast nearby states part.

use clap::Args;
use ntsa_embedding::{self as method, LyapunovOptions};
use serde::Deserialize;

use crate::{
    job::{About, Explain, Job, Result, Task},
    options::{Amount, Spacing},
    show::{Figure, Rows, Summary, charts, rate},
};

/// The largest Lyapunov exponent: how fast nearby states part
#[derive(Debug, Clone, Args, Deserialize)]
#[serde(default)]
pub struct Lyapunov {
    /// The series, its lag and its window.
    #[command(flatten)]
    #[serde(flatten)]
    pub spacing: Spacing,
    /// The embedding dimension [default: where false neighbours level off]
    #[arg(long)]
    pub dim: Option<usize>,
    /// Samples to follow neighbours for [default: until they stop parting]
    #[arg(long, value_name = "N")]
    pub max_steps: Option<usize>,
    /// States whose neighbours are followed
    #[arg(long, value_name = "N|all", default_value_t = Self::default().queries)]
    pub queries: Amount,
}

impl Default for Lyapunov {
    fn default() -> Self {
        let queries = Amount(LyapunovOptions::default().queries);
        Self { spacing: Spacing::default(), dim: None, max_steps: None, queries }
    }
}

impl Job for Lyapunov {
    const NAME: &'static str = "lyapunov";
    const EXAMPLES: &'static [&'static str] = &["ntsa generate lorenz | ntsa lyapunov - --dt 0.02"];
    type Found = method::Lyapunov;

    fn find(&self, task: &mut Task) -> Result<method::Lyapunov> {
        let (series, lag) = self.spacing.series_and_lag(task)?;
        let options = LyapunovOptions {
            dim: self.dim,
            lag: Some(lag),
            theiler: self.spacing.theiler,
            max_steps: self.max_steps,
            dt: task.time_step().map(|step| step.size),
            queries: self.queries.0,
            seed: task.seed(),
            progress: task.progress(),
        };
        Ok(method::lyapunov_exponent(series, &options)?)
    }
}

impl Explain for method::Lyapunov {
    fn summary(&self, about: &About) -> Summary {
        let summary = match self.exponent {
            None => Summary::new(about.name(), "No Lyapunov exponent was found.")
                .with("Exponent", "not found: neighbours are not seen to part exponentially"),
            Some(exponent) => {
                let doubling = std::f64::consts::LN_2 / exponent.per_sample;
                let [first, last] = exponent.step_range;
                Summary::new(about.name(), format!("Small differences double every {doubling:.1} samples."))
                    .with("Exponent", rate(exponent.per_sample, about.step.as_ref()))
                    .with("By Kantz", rate(exponent.kantz_per_sample, about.step.as_ref()))
                    .with("Fitted steps", format!("{first} to {last}"))
            }
        };
        summary.with("Dimension", self.dim).with_all(Spacing::findings(about, self.lag, self.theiler))
    }

    fn rows<'a>(&'a self, _: &'a About) -> Rows<'a> {
        Rows::new(self.steps.len())
            .with("step", |at| self.steps[at])
            .with("rosenstein", |at| self.rosenstein[at])
            .with("kantz", |at| self.kantz[at])
    }

    fn main_numbers<'a>(&'a self, _: &'a About) -> Rows<'a> {
        Rows::new(1)
            .with("exponent", |_| Some(self.exponent?.per_sample))
            .with("dim", |_| self.dim)
            .with("lag", |_| self.lag)
    }

    fn figures(&self, about: &About) -> Vec<Figure> {
        vec![charts::lyapunov(&about.subject(0), self)]
    }
}
