use std::path::PathBuf;

use clap::Args;
use ntsa_analysis::{Bulk, show::Rows};
use ntsa_systems::{DMatrix, Noise, Simulation, System, add_noise_to_each};
use serde::Serialize;

use crate::{
    csv_rows,
    destination::Destination,
    error::{Error, Result},
    session::Session,
};

/// A series from a known system or noise, as CSV
#[derive(Args)]
pub struct Generate {
    #[arg(help = format!("One of {}", catalogue()))]
    system: String,
    /// The number of samples
    #[arg(long, short = 'n', default_value_t = 10_000)]
    samples: usize,
    /// The time between samples [default: the system's own]
    #[arg(long)]
    dt: Option<f64>,
    /// Observation noise, as a share of each series' standard deviation
    #[arg(long, default_value_t = 0.0)]
    noise: f64,
    /// Samples to discard first [default: enough to reach the attractor]
    #[arg(long)]
    transient: Option<usize>,
    /// Change a parameter, such as rho=28; may be repeated
    #[arg(long = "parameter", short, value_name = "NAME=VALUE", value_parser = parameter)]
    parameters: Vec<(String, f64)>,
    /// The variables to write, or `all` [default: the first; both of a coupled pair]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    variables: Vec<String>,
    /// Write to a file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn catalogue() -> String {
    format!(
        "the systems {}; or the noises {}",
        System::ALL.map(System::name).join(", "),
        Noise::ALL.map(Noise::name).join(", ")
    )
}

fn parameter(text: &str) -> std::result::Result<(String, f64), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, value)| Some((name.into(), value.parse().ok()?)));
    parsed.ok_or("give a name and a number, such as rho=28")
}

#[derive(Serialize)]
struct Json<'a> {
    columns: &'a [&'a str],
    rows: Bulk<'a>,
}

impl Generate {
    pub fn run(&self, session: &Session) -> Result<()> {
        let output = self.output.as_ref().map(|path| Destination::new(path, &[])).transpose()?;
        let output = session.rows_destination(output, true)?;
        let (names, mut values) = match (self.system.parse::<System>(), self.system.parse::<Noise>()) {
            (Ok(system), _) => self.simulate(system, session.seed)?,
            (_, Err(ntsa_systems::Error::UnknownName { .. })) => {
                return Err(Error::Usage(format!("`{}` is none of {}", self.system, catalogue())));
            }
            (_, noise) => (vec!["x"], self.draw(noise?, session.seed)?),
        };
        add_noise_to_each(&mut values, self.noise, session.seed)?;
        if let Some(destination) = &output {
            let rows = Rows::new(self.samples).with_columns(names.iter().map(|&name| name.into()), &values);
            destination.write(|out| csv_rows::write(&rows, out, true))?;
        }
        if output == Some(Destination::Stdout) {
            return Ok(());
        }
        session.print(&Json { columns: &names, rows: Bulk::ByRow(&values) }, || {
            format!("Wrote {} samples.", self.samples)
        })
    }

    fn simulate(&self, system: System, seed: u64) -> Result<(Vec<&'static str>, DMatrix<f64>)> {
        let known = system.variables();
        let position = |name: &String| {
            let complaint =
                || Error::Usage(format!("{system} has no variable `{name}`; it has {}", known.join(", ")));
            known.iter().position(|known| known == name).ok_or_else(complaint)
        };
        let chosen: Vec<usize> = match self.variables.as_slice() {
            [] if system == System::CoupledLogistic => vec![0, 1],
            [] => vec![0],
            [all] if all == "all" => (0..known.len()).collect(),
            names => names.iter().map(position).collect::<Result<_>>()?,
        };
        let (transient, parameters) = (self.transient, self.parameters.clone());
        let orbit = system.simulate(
            self.samples,
            &Simulation { step: self.dt, transient, seed, start: None, parameters },
        )?;
        Ok((chosen.iter().map(|&at| known[at]).collect(), orbit.states.select_columns(&chosen)))
    }

    fn draw(&self, noise: Noise, seed: u64) -> Result<DMatrix<f64>> {
        if self.dt.is_some()
            || self.transient.is_some()
            || !self.parameters.is_empty()
            || !self.variables.is_empty()
        {
            return Err(Error::Usage("a noise takes no --dt, --transient, --parameter or --variables; write its settings as in ar1:0.5".into()));
        }
        Ok(DMatrix::from_vec(self.samples, 1, noise.series(self.samples, seed)?))
    }
}
