use std::path::PathBuf;

use clap::Args;
use ntsa_edm::{Channel, DMatrix, Dims, Series, XmapOptions, xmap};
use ntsa_report::figures;
use serde::Serialize;

use super::{adjust::Adjust, embed::by_row};
use crate::{
    Error, Result,
    input::{Dataset, Input},
    pictures::{Report, page},
    rows::Rows,
    session::{Session, tell},
    text,
};

/// The widest matrix that the summary shows; of a larger one it lists this many of the strongest pairs.
const SHOWN: usize = 10;

#[derive(Args)]
pub struct Xmap {
    /// One dimension, or one for each embedded column [default: chosen for each]
    #[arg(long, alias = "dims", value_name = "D|D,D,…", value_delimiter = ',')]
    dim: Vec<usize>,
    /// Samples between coordinates [default: chosen for each column]
    #[arg(long)]
    lag: Option<usize>,
    /// Rows this close in time are not neighbours [default: chosen for each column]
    #[arg(long, value_name = "WINDOW")]
    theiler: Option<usize>,
    /// The columns to estimate, for one block of the matrix [default: those of --column, or all]
    #[arg(long, value_name = "A,B")]
    target: Option<String>,
    /// Write the matrix as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    adjust: Adjust,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Json<'a> {
    columns: &'a [&'a str],
    embedded: &'a [&'a str],
    #[serde(serialize_with = "by_row")]
    rho: &'a DMatrix<f64>,
    settings: Vec<Option<Channel>>,
    skipped: Vec<Skipped<'a>>,
}

#[derive(Serialize)]
struct Skipped<'a> {
    column: &'a str,
    reason: String,
}

impl Xmap {
    pub fn run(&self, session: &Session) -> Result<()> {
        let report = self.report.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let dataset = self.input.load()?;
        let (mut skipped, blank) = (Vec::new(), vec![f64::NAN; dataset.table.len()]);
        let column = self.input.reading.column.as_deref();
        let (embedded, states) = self.channels(&dataset, column, &blank, &mut skipped)?;
        let (estimated, targets) =
            self.channels(&dataset, self.target.as_deref().or(column), &blank, &mut skipped)?;
        let options = XmapOptions {
            dims: match self.dim[..] {
                [] => Dims::Chosen,
                [dim] => Dims::Same(dim),
                _ => Dims::Each(self.dim.clone()),
            },
            lag: self.lag,
            theiler: self.theiler,
            transform: self.adjust.transform(&dataset, states[0], None)?,
            mask: self.adjust.mask(&dataset)?,
            progress: session.progress(),
        };
        let found = xmap(&states, &targets, &options)?;
        let faults = found.embedded.iter().map(|channel| channel.as_ref().err()).zip(&embedded);
        for (fault, &column) in faults.chain(found.estimated.iter().map(Option::as_ref).zip(&estimated)) {
            skipped.extend(fault.map(|fault| Skipped { column, reason: fault.to_string() }));
        }
        let mut seen = std::collections::HashSet::new();
        skipped.retain(|skipped| seen.insert(skipped.column));
        skipped
            .iter()
            .for_each(|Skipped { column, reason }| tell("note", format!("column {column}: {reason}")));
        if found.embedded.iter().all(std::result::Result::is_err) {
            return Err(Error::Data("no column could be embedded".into()));
        }

        let rho = &found.rho;
        let add =
            |rows, (column, name): (usize, &&str)| Rows::with(rows, name, move |row| rho[(row, column)]);
        let rows = estimated
            .iter()
            .enumerate()
            .fold(Rows::new(embedded.len()).with("embedded", |row| embedded[row]), add);
        let pairs = strongest(rho, &embedded, &estimated);
        report.write(session, || {
            let pair = |&(rho, embedded, estimated): &Pair| {
                (
                    "Strong pair",
                    format!("states of {embedded} estimate {estimated} with rho {}", text::number(rho)),
                )
            };
            let faults = skipped
                .iter()
                .take(SHOWN)
                .map(|Skipped { column, reason }| ("Skipped", format!("{column}: {reason}")));
            let headline =
                "Where skill is high, the estimated series appears to drive the embedded one.".into();
            let plots = vec![figures::cross_map_matrix(rho, &embedded, &estimated)];
            page(
                format!("Cross maps of {} series", embedded.len()),
                headline,
                pairs.iter().map(pair).chain(faults),
                plots,
            )
        })?;
        let settings = found.embedded.iter().map(|channel| channel.as_ref().ok().copied()).collect();
        session.print_rows((output, &rows), &Json { columns: &estimated, embedded: &embedded, rho, settings, skipped }, || {
            let table = if estimated.len() <= SHOWN { rows.preview(3 * SHOWN) } else { listed(&pairs) };
            format!("{table}\n\nWhere rho is high, the estimated column appears to drive the embedded one. `ntsa ccm` tests a pair.")
        })
    }

    /// The listed columns, or all. Among all, one that cannot be read is blank.
    fn channels<'a>(
        &self,
        dataset: &'a Dataset,
        list: Option<&str>,
        blank: &'a [f64],
        skipped: &mut Vec<Skipped<'a>>,
    ) -> Result<(Vec<&'a str>, Vec<Series<'a>>)> {
        if let Some(list) = list {
            return Ok(dataset.columns(list)?.into_iter().map(|column| (column.name, column.series)).unzip());
        }
        let mut channels = (Vec::new(), Vec::new());
        for (name, column) in
            dataset.channels()?.into_iter().filter(|(name, _)| Some(*name) != self.adjust.mask.as_deref())
        {
            let values = column
                .map_err(|error| skipped.push(Skipped { column: name, reason: error.to_string() }))
                .unwrap_or(blank);
            channels.extend([(name, dataset.series_of(values)?)]);
        }
        if channels.0.is_empty() {
            Err(Error::Data("the file has no series but the mask".into()))
        } else {
            Ok(channels)
        }
    }
}

/// ρ, and the names of the embedded and the estimated column.
type Pair<'a> = (f64, &'a str, &'a str);

fn strongest<'a>(rho: &DMatrix<f64>, embedded: &[&'a str], estimated: &[&'a str]) -> Vec<Pair<'a>> {
    let mut best: Vec<Pair> = Vec::new();
    for (column, &estimated) in rho.column_iter().zip(estimated) {
        for (&rho, &embedded) in column.iter().zip(embedded) {
            let place = best.partition_point(|other| other.0 >= rho);
            if place < SHOWN && !rho.is_nan() && embedded != estimated {
                best.insert(place, (rho, embedded, estimated));
                best.truncate(SHOWN);
            }
        }
    }
    best
}

fn listed(pairs: &[Pair]) -> String {
    let line =
        |&(rho, embedded, estimated): &Pair| vec![embedded.into(), estimated.into(), text::number(rho)];
    let table = text::table(["embedded", "estimated", "rho"].map(Into::into).into(), pairs.iter().map(line));
    format!("The strongest pairs; --output FILE.csv writes them all.\n{table}")
}
