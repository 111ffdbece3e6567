use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ntsa_embedding::{AmiOptions, LagOptions, LagRule, average_mutual_information, optimal_lag};
use ntsa_report::figures;

use crate::{Result, input::Input, pictures::Plot, rows::Rows, session::Session, text};

#[derive(Args)]
struct Histogram {
    /// The longest lag [default: chosen from the data]
    #[arg(long)]
    max_lag: Option<usize>,
    /// Histogram bins on each axis
    #[arg(long, default_value_t = AmiOptions::default().bins)]
    bins: usize,
    /// Write the curve as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Args)]
pub struct Ami {
    #[command(flatten)]
    histogram: Histogram,
    #[command(flatten)]
    input: Input,
}

impl Ami {
    pub fn run(&self, session: &Session) -> Result<()> {
        let Histogram { max_lag, bins, ref output, ref plot } = self.histogram;
        let plot = plot.checked(&self.input, output.as_ref())?;
        let output = self.input.destination(output.as_ref())?;
        let data = self.input.load()?;
        let options = AmiOptions { max_lag, bins, progress: session.progress() };
        let curve = average_mutual_information(data.series()?.series, &options)?;
        let rows = Rows::new(curve.ami.len()).with("lag", |at| at + 1).with("ami", |at| curve.ami[at]);
        let rows = rows.with("pairs", |at| curve.pairs[at]);
        let column = data.series()?;
        plot.draw(|| data.with_subject(column, |subject| figures::ami(subject, &curve)))?;
        session.print_rows((output, &rows), &curve, || rows.preview(25))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Rule {
    /// The first real minimum of the mutual information; 1 for maps
    Robust,
    /// The rule of the Python package ntsa, which takes jitter for a minimum
    FirstMinimum,
}

#[derive(Args)]
pub struct Lag {
    /// How to decide
    #[arg(long, value_enum, default_value = "robust")]
    rule: Rule,
    #[command(flatten)]
    histogram: Histogram,
    #[command(flatten)]
    input: Input,
}

impl Lag {
    pub fn run(&self, session: &Session) -> Result<()> {
        let Histogram { max_lag, bins, ref output, ref plot } = self.histogram;
        let plot = plot.checked(&self.input, output.as_ref())?;
        let output = self.input.destination(output.as_ref())?;
        let data = self.input.load()?;
        let rule = if matches!(self.rule, Rule::Robust) { LagRule::Robust } else { LagRule::FirstMinimum };
        let found = optimal_lag(
            data.series()?.series,
            &LagOptions { rule, max_lag, bins, progress: session.progress() },
        )?;
        let rows =
            Rows::new(found.lags.len()).with("lag", |at| found.lags[at]).with("ami", |at| found.ami[at]);
        let rows = rows.with("autocorrelation", |at| found.autocorrelation[at]);
        let column = data.series()?;
        plot.draw(|| data.with_subject(column, |subject| figures::lag(subject, &found, found.lag)))?;
        session.print_rows((output, &rows), &found, || {
            let searched = found.lags.last().copied().unwrap_or(0);
            let why = found.criterion.map_or_else(
                || format!("the series has not decorrelated by lag {searched}"),
                |c| c.to_string(),
            );
            text::facts([
                ("Lag", text::or_not_found(found.lag.map(|lag| data.duration(lag)))),
                ("Reason", why),
            ])
        })
    }
}
