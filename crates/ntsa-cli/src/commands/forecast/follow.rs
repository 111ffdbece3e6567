//! Forecasts a stream as it arrives.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
};

use clap::Args;
use ntsa_edm::{ForecastOptions, OnlineForecast, OnlineForecaster, OnlineOptions};

use super::Forecast;
use crate::{
    Error, Result,
    destination::Destination,
    rows::Rows,
    session::{Session, tell},
};

#[derive(Args)]
#[command(next_help_heading = "Streams", next_display_order = 450)]
pub struct Follow {
    /// Print a forecast as soon as each sample arrives: CSV, or with --json one object to a line
    #[arg(long, conflicts_with_all = [
        "steps", "output", "report", "method", "theta", "views", "terms", "library", "predict", "target", "group", "sheet",
        "difference", "detrend", "deseason", "standardise", "mask",
    ])]
    pub follow: bool,
    /// Learn from only this many of the latest samples [default: all]
    #[arg(long, value_name = "N", requires = "follow")]
    window: Option<usize>,
    /// Samples to wait for, to choose a dimension or lag that is not given
    #[arg(long, value_name = "N", default_value_t = 300, requires = "follow")]
    warm_up: usize,
}

impl Follow {
    pub fn run(&self, command: &Forecast, session: &Session) -> Result<()> {
        let (path, reading) = (&command.input.file, &command.input.reading);
        let failed = |source: ntsa_files::Error| Error::Read { path: path.clone(), source: source.into() };
        let reader: Box<dyn BufRead> = match path == "-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(BufReader::new(File::open(path).map_err(|error| failed(error.into()))?)),
        };
        let mut samples = ntsa_files::follow(reader, reading.column.as_deref(), &reading.options())
            .map(|sample| sample.map_err(failed));

        let (state, model) = (&command.along.state, &command.along.model);
        let horizon = usize::try_from(model.horizon)
            .map_err(|_| Error::Usage("--follow needs a positive horizon".into()))?;
        let (mut early, mut given) = (
            Vec::new(),
            ForecastOptions { dim: state.dim, lag: state.lag, horizon: model.horizon, ..Default::default() },
        );
        if state.dim.and(state.lag).is_none() {
            early = samples.by_ref().take(self.warm_up).collect::<Result<_>>()?;
            given = given.settled(&early)?;
        }
        let chosen = OnlineOptions::new(given.dim.unwrap_or(1), given.lag.unwrap_or(1));
        let options = OnlineOptions {
            horizon,
            window: self.window,
            theiler: model.theiler.unwrap_or(0),
            interval: command.interval,
            ..chosen
        };
        let mut forecaster = OnlineForecaster::new(options)?;
        if !early.is_empty() {
            tell(
                "note",
                format!(
                    "the first {} samples suggest dim {} and lag {}",
                    early.len(),
                    options.dim,
                    options.lag
                ),
            );
        }

        // Forecasts from within the warm-up would rest on a choice that had seen their future.
        let (silent, mut has_header) = (early.len().saturating_sub(1), false);
        for (row, sample) in early.into_iter().map(Ok).chain(samples).enumerate() {
            if let Some(made) = forecaster.push(sample?)?.filter(|_| row >= silent) {
                Destination::Stdout
                    .write(|out| write(out, made, session.json, !std::mem::replace(&mut has_header, true)))?;
            }
        }
        Ok(())
    }
}

fn write(out: &mut dyn Write, made: OnlineForecast, json: bool, is_first: bool) -> io::Result<()> {
    let made = OnlineForecast { origin: made.origin + 1, target: made.target + 1, ..made };
    if json {
        serde_json::to_writer(&mut *out, &made)?;
        return writeln!(out);
    }
    let row = Rows::new(1)
        .with("origin", |_| made.origin)
        .with("target", |_| made.target)
        .with("predicted", |_| made.predicted);
    row.with("low", |_| made.low).with("high", |_| made.high).write_csv_with(out, is_first)
}
