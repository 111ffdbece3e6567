use std::path::PathBuf;

use clap::Args;
use ntsa_embedding::{CaoOptions, FnnOptions, Sampling, cao_embedding_dimension, false_nearest_neighbours};
use ntsa_report::figures;

use super::{Spacing, spacing_facts};
use crate::{Result, input::Input, lists, pictures::Plot, rows::Rows, session::Session, text};

#[derive(Args)]
struct Search {
    #[command(flatten)]
    spacing: Spacing,
    /// The highest dimension to try
    #[arg(long, default_value_t = FnnOptions::default().max_dim)]
    max_dim: usize,
    /// Query rows at each dimension
    #[arg(long, value_name = "N|all", default_value = "5000", value_parser = lists::sampling)]
    queries: Sampling,
    /// Write the curve as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Args)]
pub struct Fnn {
    #[command(flatten)]
    search: Search,
    /// A neighbour is false if the next coordinate differs by this many times its distance
    #[arg(long, alias = "rtol", default_value_t = FnnOptions::default().ratio_tolerance)]
    ratio_tolerance: f64,
    /// It is also false if it ends this many standard deviations away
    #[arg(long, alias = "atol", default_value_t = FnnOptions::default().size_tolerance)]
    size_tolerance: f64,
    /// The dimension is the first with a smaller share of false neighbours
    #[arg(long, default_value_t = FnnOptions::default().threshold)]
    threshold: f64,
    #[command(flatten)]
    input: Input,
}

impl Fnn {
    pub fn run(&self, session: &Session) -> Result<()> {
        let Self { ratio_tolerance, size_tolerance, threshold, .. } = *self;
        let Search { spacing: Spacing { lag, theiler }, max_dim, queries, ref output, ref plot } =
            self.search;
        let plot = plot.checked(&self.input, output.as_ref())?;
        let output = self.input.destination(output.as_ref())?;
        let (data, seed, progress) = (self.input.load()?, session.seed, session.progress());
        let options = FnnOptions {
            lag,
            max_dim,
            theiler,
            ratio_tolerance,
            size_tolerance,
            threshold,
            queries,
            seed,
            progress,
        };
        let found = false_nearest_neighbours(data.series()?.series, &options)?;
        let rows = Rows::new(found.fractions.len())
            .with("dim", |at| at + 1)
            .with("false_fraction", |at| found.fractions[at]);
        plot.draw(|| figures::false_neighbours(&found))?;
        session.print_rows((output, &rows), &found, || {
            let facts = [verdict(found.dimension, found.too_coarse)].into_iter().chain(spacing_facts(
                &data,
                found.lag,
                found.theiler,
            ));
            format!("{}\n{}", text::facts(facts), rows.preview(max_dim))
        })
    }
}

#[derive(Args)]
pub struct Cao {
    #[command(flatten)]
    search: Search,
    /// E1 has saturated when it changes by less than this
    #[arg(long, alias = "tol", default_value_t = CaoOptions::default().tolerance)]
    tolerance: f64,
    /// E1 must also have reached this level; 0 gives the plain rule
    #[arg(long, default_value_t = CaoOptions::default().min_level)]
    min_level: f64,
    #[command(flatten)]
    input: Input,
}

impl Cao {
    pub fn run(&self, session: &Session) -> Result<()> {
        let Self { tolerance, min_level, .. } = *self;
        let Search { spacing: Spacing { lag, theiler }, max_dim, queries, ref output, ref plot } =
            self.search;
        let plot = plot.checked(&self.input, output.as_ref())?;
        let output = self.input.destination(output.as_ref())?;
        let (data, seed, progress) = (self.input.load()?, session.seed, session.progress());
        let options = CaoOptions { lag, max_dim, theiler, tolerance, min_level, queries, seed, progress };
        let found = cao_embedding_dimension(data.series()?.series, &options)?;
        let rows = Rows::new(found.e1.len())
            .with("dim", |at| at + 1)
            .with("e1", |at| found.e1[at])
            .with("e2", |at| found.e2[at]);
        plot.draw(|| figures::cao(&found))?;
        session.print_rows((output, &rows), &found, || {
            let facts = [verdict(found.dimension, found.too_coarse)].into_iter().chain(spacing_facts(
                &data,
                found.lag,
                found.theiler,
            ));
            format!(
                "{}\n{}\n\nE2 near 1 at every dimension points to noise.",
                text::facts(facts),
                rows.preview(max_dim)
            )
        })
    }
}

fn verdict(dimension: Option<usize>, too_coarse: bool) -> (&'static str, String) {
    let why = if too_coarse { ": the values are too coarsely quantised" } else { "" };
    ("Dimension", text::or_not_found(dimension) + why)
}
