use std::path::PathBuf;

use clap::Args;
use ntsa_embedding::{
    CorrelationAnalysis, CorrelationOptions, Sampling, correlation_dimension, takens_bound,
};
use ntsa_report::figures;
use serde_json::json;

use super::{Spacing, spacing_facts};
use crate::{
    Result,
    input::{Dataset, Input, Reading},
    lists,
    pictures::Plot,
    rows::Rows,
    session::Session,
    text,
};

#[derive(Args)]
struct Sums {
    #[command(flatten)]
    spacing: Spacing,
    /// The first of the three embedding dimensions that must agree [default: any]
    #[arg(long)]
    dim: Option<usize>,
    /// The highest embedding dimension
    #[arg(long, default_value_t = CorrelationOptions::default().max_dim)]
    max_dim: usize,
    /// About how many pairs to count [default: all, up to 11,000 samples]
    #[arg(long, value_name = "N|all", value_parser = lists::sampling)]
    pairs: Option<Sampling>,
}

impl Sums {
    fn measure(&self, data: &Dataset, session: &Session) -> Result<CorrelationAnalysis> {
        let Self { spacing: Spacing { lag, theiler }, dim, max_dim, pairs } = *self;
        let options = CorrelationOptions {
            lag,
            dim,
            max_dim,
            theiler,
            pairs,
            seed: session.seed,
            progress: session.progress(),
        };
        Ok(correlation_dimension(data.series()?.series, &options)?)
    }
}

fn describe(found: &CorrelationAnalysis, data: &Dataset) -> String {
    let facts = match found.correlation_dimension {
        None => vec![("D2", "not found: there is no scaling region".into())],
        Some(d2) => {
            let ([smallest, largest], [first, last]) = (d2.radius_range.map(text::number), d2.dim_range);
            vec![
                ("D2", format!("{:.2} (90% interval {:.2} to {:.2})", d2.value, d2.low, d2.high)),
                ("Scaling region", format!("radii {smallest} to {largest}, dimensions {first} to {last}")),
            ]
        }
    };
    text::facts(facts.into_iter().chain(spacing_facts(data, found.lag.unwrap_or(1), found.theiler)))
}

#[derive(Args)]
pub struct D2 {
    #[command(flatten)]
    sums: Sums,
    /// Write the sums and slopes as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    input: Input,
}

impl D2 {
    pub fn run(&self, session: &Session) -> Result<()> {
        let plot = self.plot.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let data = self.input.load()?;
        let found = self.sums.measure(&data, session)?;
        let (sums, radii) = (&found.sums, found.sums.radii.len());
        let rows = Rows::new(sums.dims.len() * radii)
            .with("dim", |at| sums.dims[at / radii])
            .with("radius", |at| sums.radii[at % radii])
            .with("sum", |at| sums.sums[at / radii][at % radii])
            .with("slope", |at| sums.slopes[at / radii][at % radii]);
        plot.draw(|| figures::correlation_slopes(sums, found.correlation_dimension.as_ref()))?;
        session.print_rows((output, &rows), &found, || describe(&found, &data))
    }
}

#[derive(Args)]
pub struct Takens {
    /// The series whose correlation dimension to use; - is standard input
    #[arg(required_unless_present = "dimension")]
    file: Option<PathBuf>,
    /// The attractor's dimension, if it is known
    #[arg(long, value_name = "D", conflicts_with = "file", allow_negative_numbers = true)]
    dimension: Option<f64>,
    #[command(flatten)]
    sums: Sums,
    #[command(flatten)]
    reading: Reading,
}

impl Takens {
    pub fn run(&self, session: &Session) -> Result<()> {
        let data = self.file.as_ref().map(|file| self.reading.load(file)).transpose()?;
        let found = data.as_ref().map(|data| self.sums.measure(data, session)).transpose()?;
        let dimension = self.dimension.or_else(|| Some(found.as_ref()?.correlation_dimension?.value));
        let bound = dimension.map(takens_bound).transpose()?.map(|found| found.bound);
        let (lag, theiler) = found.as_ref().map(|found| (found.lag, found.theiler)).unzip();
        session.print(
            &json!({ "bound": bound, "dimension": dimension, "lag": lag, "theiler": theiler }),
            || {
                let evidence = found.iter().zip(&data).map(|(found, data)| describe(found, data));
                text::facts([("Takens bound", text::or_not_found(bound))]) + &evidence.collect::<String>()
            },
        )
    }
}
