use std::path::PathBuf;

use clap::Args;
use ntsa_embedding::{LyapunovOptions, Sampling, lyapunov_exponent};
use ntsa_report::figures;

use super::{Spacing, spacing_facts};
use crate::{Result, input::Input, lists, pictures::Plot, rows::Rows, session::Session, text};

#[derive(Args)]
pub struct Lyapunov {
    /// The embedding dimension [default: where false neighbours level off]
    #[arg(long)]
    dim: Option<usize>,
    #[command(flatten)]
    spacing: Spacing,
    /// Samples to follow neighbours for [default: until they stop parting]
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    /// States whose neighbours are followed
    #[arg(long, value_name = "N|all", default_value = "5000", value_parser = lists::sampling)]
    queries: Sampling,
    /// Write the curves as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    input: Input,
}

impl Lyapunov {
    pub fn run(&self, session: &Session) -> Result<()> {
        let Self { dim, spacing: Spacing { lag, theiler }, max_steps, queries, .. } = *self;
        let plot = self.plot.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let (data, seed, progress) = (self.input.load()?, session.seed, session.progress());
        let step = data.time_step();
        let dt = step.as_ref().map(|step| step.size);
        let options = LyapunovOptions { dim, lag, theiler, max_steps, dt, queries, seed, progress };
        let found = lyapunov_exponent(data.series()?.series, &options)?;
        let rows = Rows::new(found.steps.len())
            .with("step", |at| found.steps[at])
            .with("rosenstein", |at| found.rosenstein[at])
            .with("kantz", |at| found.kantz[at]);
        let column = data.series()?;
        plot.draw(|| data.with_subject(column, |subject| figures::lyapunov(subject, &found)))?;
        session.print_rows((output, &rows), &found, || {
            let rate = |per_sample| ntsa_analysis::rate(per_sample, step.as_ref());
            let mut facts = match found.exponent {
                None => vec![("Exponent", "not found: neighbours are not seen to part exponentially".into())],
                Some(exponent) => vec![
                    ("Exponent", rate(exponent.per_sample)),
                    ("By Kantz", rate(exponent.kantz_per_sample)),
                    ("Fitted steps", format!("{} to {}", exponent.step_range[0], exponent.step_range[1])),
                ],
            };
            facts.push(("Dimension", found.dim.to_string()));
            text::facts(facts.into_iter().chain(spacing_facts(&data, found.lag, found.theiler)))
        })
    }
}
