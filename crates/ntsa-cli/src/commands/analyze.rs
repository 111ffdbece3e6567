use std::path::PathBuf;

use clap::Args;
use ntsa_analysis::{Analysis, AnalysisOptions, Series, analyze};
use ntsa_edm::Transform;
use rayon::prelude::*;
use serde::Serialize;

use super::{Spacing, adjust::Filters};
use crate::{
    Error, Result,
    input::{Dataset, Input, Named},
    pictures::Report,
    rows::Rows,
    session::{Session, tell},
};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    report: Report,
    /// Analyse every series in the file, and give a row for each
    #[arg(long, conflicts_with_all = ["column", "report"])]
    all_columns: bool,
    /// With --all-columns, write the rows as CSV; - is standard output
    #[arg(long, short, value_name = "FILE", requires = "all_columns")]
    output: Option<PathBuf>,
    #[command(flatten)]
    spacing: Spacing,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Channel<'a> {
    column: &'a str,
    #[serde(flatten)]
    analysis: Option<Analysis>,
    error: Option<String>,
}

#[derive(Serialize)]
struct Channels<'a> {
    columns: &'a [Channel<'a>],
}

impl Analyze {
    pub fn run(&self, session: &Session) -> Result<()> {
        let report = self.report.checked(&self.input, None)?;
        let output = self.input.destination(self.output.as_ref())?;
        let (data, Spacing { lag, theiler }) = (self.input.load()?, &self.spacing);
        let (seed, progress) = (session.seed, session.progress());
        let options =
            AnalysisOptions { lag: *lag, theiler: *theiler, time_step: data.time_step(), seed, progress };
        if self.all_columns {
            let channels = self.each(&data, options)?;
            let rows = rows(&channels);
            return session
                .print_rows((output, &rows), &Channels { columns: &channels }, || rows.preview(1000));
        }
        let column = data.series()?;
        let values = self.filtered(&data, column.series)?;
        let column = Named {
            series: Series { values: values.as_deref().unwrap_or(column.series.values), ..column.series },
            ..column
        };
        let analysis = analyze(column.series, &options)?;
        report.write(session, || {
            let page = data.with_subject(column, |subject| ntsa_report::analysis_page(subject, &analysis));
            let file = self.input.file.file_name().filter(|name| *name != "-");
            ntsa_report::Page {
                title: file
                    .map_or(page.title.clone(), |file| format!("{} in {}", page.title, file.display())),
                ..page
            }
        })?;
        session.print(&analysis, || analysis.to_string())
    }

    /// None if there is nothing to take out.
    fn filtered(&self, data: &Dataset, series: Series) -> Result<Option<Vec<f64>>> {
        let transform = self.filters.transform(data, series, None)?;
        Ok((transform != Transform::default()).then(|| transform.apply(series)).transpose()?)
    }

    fn each<'a>(&self, data: &'a Dataset, options: AnalysisOptions) -> Result<Vec<Channel<'a>>> {
        let (columns, progress) = (data.channels()?, &options.progress);
        let options = AnalysisOptions { progress: progress.nested(), ..options.clone() };
        progress.begin("columns", columns.len());
        let run = |values: &[f64]| {
            let series = data.series_of(values)?;
            Ok(analyze(
                Series { values: self.filtered(data, series)?.as_deref().unwrap_or(values), ..series },
                &options,
            )?)
        };
        let of_column = |(column, values): crate::input::Channel<'a>| {
            let outcome: Result<Analysis> = values.map_err(Error::from).and_then(run);
            _ = progress.advance(1);
            match outcome {
                Err(error) if error.is_usage() => Err(error),
                Err(error) => Ok(Channel { column, analysis: None, error: Some(error.to_string()) }),
                Ok(analysis) => Ok(Channel { column, analysis: Some(analysis), error: None }),
            }
        };
        let channels: Vec<Channel> =
            columns.into_par_iter().with_max_len(1).map(of_column).collect::<Result<_>>()?;
        for Channel { column, error, .. } in &channels {
            error.iter().for_each(|error| tell("note", format!("column {column}: {error}")));
        }
        match channels.iter().any(|channel| channel.analysis.is_some()) {
            true => Ok(channels),
            false => Err(Error::Data("no column could be analysed".into())),
        }
    }
}

fn rows<'a>(channels: &'a [Channel]) -> Rows<'a> {
    let found = |at: usize| channels[at].analysis.as_ref();
    Rows::new(channels.len())
        .with("column", |at| channels[at].column)
        .with("structure", move |at| {
            found(at).map_or("failed".into(), |found| found.structure.to_string().replace('-', "_"))
        })
        .with("lag", move |at| found(at).map(|found| found.lag))
        .with("dimension", move |at| found(at)?.dimension)
        .with("d2", move |at| Some(found(at)?.correlation_dimension?.value))
        .with("takens_bound", move |at| found(at)?.takens_bound)
        .with("lyapunov", move |at| Some(found(at)?.lyapunov.as_ref()?.exponent?.per_sample))
        .with("rho", move |at| Some(found(at)?.forecast.as_ref()?.skill.rho))
}
