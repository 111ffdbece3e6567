use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ntsa_embedding::{DMatrix, FnnOptions, Samples, delay_embed, false_nearest_neighbours, lagged_embed};
use ntsa_report::figures;
use serde::{Serialize, Serializer};

use crate::{Error, Result, input::Input, pictures::Plot, rows::Rows, session::Session, text};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Order {
    #[value(alias = "oldest")]
    OldestFirst,
    #[value(alias = "newest")]
    NewestFirst,
}

#[derive(Args)]
pub struct Embed {
    /// Coordinates in each vector [default: by false nearest neighbours]
    #[arg(long)]
    dim: Option<usize>,
    /// Samples between coordinates [default: chosen from the data]
    #[arg(long)]
    lag: Option<usize>,
    /// The order of the coordinates
    #[arg(long, value_enum, default_value = "oldest-first")]
    order: Order,
    /// Write the vectors as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Json<'a> {
    dim: usize,
    lag: usize,
    /// The row of each vector's newest sample.
    origins: &'a [usize],
    #[serde(serialize_with = "by_row")]
    rows: &'a DMatrix<f64>,
}

pub fn by_row<S: Serializer>(matrix: &DMatrix<f64>, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(matrix.row_iter().map(|row| row.iter().copied().collect::<Vec<_>>()))
}

impl Embed {
    pub fn run(&self, session: &Session) -> Result<()> {
        let plot = self.plot.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let data = self.input.load()?;
        let column = data.series()?;
        let lag = self
            .lag
            .map_or_else(|| Samples::new(column.series)?.lag_or_optimal(None, &session.progress()), Ok)?;
        let dim = match self.dim {
            Some(dim) => dim,
            None => {
                let options = FnnOptions { lag: Some(lag), seed: session.seed, ..FnnOptions::default() };
                let found = false_nearest_neighbours(column.series, &options)?.dimension;
                found.ok_or_else(|| {
                    Error::Data("false neighbours give no dimension; choose one with --dim".into())
                })?
            }
        };
        let newest_first = self.order == Order::NewestFirst;
        let embedding = if newest_first {
            lagged_embed(column.series, dim, lag)
        } else {
            delay_embed(column.series, dim, lag)
        }?;
        let (states, origins) =
            (&embedding.states, embedding.origins.iter().map(|origin| origin + 1).collect::<Vec<_>>());
        let rows = (0..dim).fold(Rows::new(origins.len()), |rows, at| {
            let back = lag * if newest_first { at } else { dim - 1 - at };
            rows.with(&term_name(column.name, back), move |row| states[(row, at)])
        });
        plot.draw(|| data.with_subject(column, |subject| figures::attractor(subject, lag)))?;
        session.print_rows((output, &rows), &Json { dim, lag, origins: &origins, rows: states }, || {
            let facts = [
                ("Dimension", dim.to_string()),
                ("Lag", data.duration(lag)),
                ("Vectors", origins.len().to_string()),
            ];
            format!("{}\n{}", text::facts(facts), rows.preview(10))
        })
    }
}

pub fn term_name(column: &str, lag: usize) -> String {
    if lag == 0 { format!("{column}(t)") } else { format!("{column}(t-{lag})") }
}
