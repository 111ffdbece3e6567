use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ntsa_edm::{NonlinearityOptions, Series, SurrogateKind, SurrogateOptions, nonlinearity_test, surrogates};
use serde_json::json;

use super::{Spacing, adjust::period};
use crate::{
    Error, Result,
    destination::Destination,
    input::{Dataset, Input},
    rows::Rows,
    session::Session,
    text,
};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Name {
    /// The values in random order
    Shuffle,
    /// The same spectrum
    Phase,
    /// The same values and nearly the same spectrum
    Iaaft,
    /// The same mean cycle, plus iaaft of the rest
    Seasonal,
}

#[derive(Args)]
pub struct Kind {
    /// What surrogates keep [default: iaaft; in `ccm`, seasonal if there is a season]
    #[arg(long, alias = "surrogate-kind", value_enum)]
    kind: Option<Name>,
    /// The season's length in samples [default: a year or a day, or the strongest cycle]
    #[arg(long)]
    period: Option<f64>,
}

impl Kind {
    pub fn given(&self, dataset: &Dataset, series: Series) -> Result<Option<SurrogateKind>> {
        Ok(Some(match (self.kind, self.period) {
            (None, None) => return Ok(None),
            (None | Some(Name::Seasonal), Some(period)) => SurrogateKind::Seasonal(period),
            (Some(Name::Seasonal), None) => SurrogateKind::Seasonal(period(dataset, series, None)?),
            (_, Some(_)) => return Err(Error::Usage("--period belongs to --kind seasonal".into())),
            (Some(Name::Shuffle), _) => SurrogateKind::Shuffle,
            (Some(Name::Phase), _) => SurrogateKind::Phase,
            (Some(Name::Iaaft), _) => SurrogateKind::Iaaft,
        }))
    }
}

pub fn kind_name(kind: SurrogateKind) -> String {
    match kind {
        SurrogateKind::Shuffle => "shuffled surrogates".into(),
        SurrogateKind::Phase => "random-phase surrogates".into(),
        SurrogateKind::Iaaft => "IAAFT surrogates".into(),
        SurrogateKind::Seasonal(period) => format!("seasonal surrogates of period {}", text::number(period)),
    }
}

#[derive(Args)]
pub struct Surrogates {
    #[command(flatten)]
    kind: Kind,
    /// How many to make, one to a column
    #[arg(long, default_value_t = 1)]
    count: usize,
    /// Write to a file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

impl Surrogates {
    pub fn run(&self, session: &Session) -> Result<()> {
        let output =
            self.input.destination(self.output.as_ref())?.or((!session.json).then_some(Destination::Stdout));
        let dataset = self.input.load()?;
        let (series, table) = (dataset.series()?.series, &dataset.table);
        let kind = self.kind.given(&dataset, series)?.unwrap_or_default();
        let made = surrogates(
            series,
            &SurrogateOptions { kind, count: self.count, seed: session.seed, progress: session.progress() },
        )?;
        let mut rows = Rows::new(series.len());
        if let Some(name) = table.time_name() {
            rows = rows.with(name, |row| table.time_label(row, 0));
        }
        if !table.group_starts().is_empty() {
            rows = rows.with("group", |row| table.group_name(row));
        }
        let labels: Vec<String> = (1..=self.count).map(|nth| nth.to_string()).collect();
        let rows = rows.with_matrix("surrogate", &made, &labels);
        let each: Vec<&[f64]> = made.as_slice().chunks(series.len()).collect();
        session.print_rows((output, &rows), &json!({ "kind": kind, "surrogates": each }), || {
            format!("Wrote {} {}.", self.count, kind_name(kind))
        })
    }
}

#[derive(Args)]
pub struct Nonlinearity {
    #[command(flatten)]
    spacing: Spacing,
    /// The number of surrogates
    #[arg(long, value_name = "N", default_value_t = 99)]
    surrogates: usize,
    #[command(flatten)]
    kind: Kind,
    #[command(flatten)]
    input: Input,
}

impl Nonlinearity {
    pub fn run(&self, session: &Session) -> Result<()> {
        let Self { spacing: Spacing { lag, theiler }, surrogates, .. } = *self;
        let dataset = self.input.load()?;
        let series = dataset.series()?.series;
        let kind = self.kind.given(&dataset, series)?.unwrap_or_default();
        let options = NonlinearityOptions {
            lag,
            theiler,
            kind,
            surrogates,
            seed: session.seed,
            progress: session.progress(),
        };
        let found = nonlinearity_test(series, &options)?;
        session.print(&found, || {
            text::facts([
                (
                    "p-value",
                    format!("{}, against {surrogates} {}", text::number(found.p_value), kind_name(kind)),
                ),
                (
                    "Error ratio",
                    format!("{}: the forecast error, as a share of theirs", text::number(found.error_ratio)),
                ),
            ])
        })
    }
}
