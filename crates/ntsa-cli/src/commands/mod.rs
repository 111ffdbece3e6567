//! One module for each family of commands: its options, its call into the libraries, and its summary.

mod adjust;
mod analyze;
mod ccm;
mod correlation;
mod curves;
mod dimension;
mod embed;
mod forecast;
mod generate;
mod lag;
mod lyapunov;
mod model;
mod scan;
mod surrogates;
mod xmap;

use clap::{Args, CommandFactory, Subcommand};

use crate::{Result, destination::Destination, input::Dataset, session::Session};

#[derive(Subcommand)]
pub enum Command {
    /// Is there a low-dimensional system? Verdict, lag, dimension and forecast skill, with no tuning
    #[command(after_help = "Examples:
  ntsa analyze laser.csv --report laser.html
  ntsa generate lorenz -n 3000 --variables all | ntsa analyze - --all-columns")]
    Analyze(analyze::Analyze),
    /// Delay vectors
    #[command(after_help = "Example:\n  ntsa embed laser.csv --dim 3 --lag 2 --output states.csv")]
    Embed(embed::Embed),
    /// Average mutual information at each lag
    #[command(after_help = "Example:\n  ntsa ami laser.csv --max-lag 20")]
    Ami(lag::Ami),
    /// The lag to reconstruct with
    #[command(after_help = "Example:\n  ntsa lag laser.csv")]
    Lag(lag::Lag),
    /// The embedding dimension, by false nearest neighbours
    #[command(after_help = "Example:\n  ntsa fnn laser.csv --max-dim 8")]
    Fnn(dimension::Fnn),
    /// The embedding dimension, by Cao's method
    #[command(after_help = "Example:\n  ntsa cao laser.csv --lag 2")]
    Cao(dimension::Cao),
    /// The correlation dimension and its scaling region
    #[command(after_help = "Example:\n  ntsa d2 laser.csv")]
    D2(correlation::D2),
    /// An embedding dimension that is certain to be enough
    #[command(after_help = "Examples:\n  ntsa takens laser.csv\n  ntsa takens --dimension 2.06")]
    Takens(correlation::Takens),
    /// The largest Lyapunov exponent: how fast nearby states part
    #[command(after_help = "Example:\n  ntsa generate lorenz | ntsa lyapunov - --dt 0.02")]
    Lyapunov(lyapunov::Lyapunov),
    /// Cross-validated forecast skill over dimensions and lags
    #[command(after_help = "Example:\n  ntsa scan sunspots.csv --dims 1-8 --lags 1-3")]
    Scan(scan::Scan),
    /// Forecasts, and how good they are
    #[command(after_help = "Examples:
  ntsa forecast sunspots.csv --library 1-250 --predict 251-309
  ntsa forecast co2.csv --difference --deseason --steps 52
  ntsa generate henon -n 500 | ntsa forecast - --follow")]
    Forecast(forecast::Forecast),
    /// S-map skill against theta: do the dynamics depend on the state?
    #[command(after_help = "Example:\n  ntsa theta sunspots.csv")]
    Theta(curves::Theta),
    /// Forecast skill against the horizon
    #[command(after_help = "Example:\n  ntsa horizon sunspots.csv --horizons 1-11")]
    Horizon(curves::Horizon),
    /// Does one series drive another? Convergent cross mapping
    #[command(
        after_help = "Example:\n  ntsa generate coupled-logistic -n 1000 | ntsa ccm - --column x --target y"
    )]
    Ccm(ccm::Ccm),
    /// Cross-map skill between all pairs of columns
    #[command(after_help = "Example:\n  ntsa generate lorenz -n 2000 --variables all | ntsa xmap - --dim 3")]
    Xmap(xmap::Xmap),
    /// Can the series be forecast better than its surrogates?
    #[command(after_help = "Example:\n  ntsa nonlinearity sunspots.csv")]
    Nonlinearity(surrogates::Nonlinearity),
    /// Random series with the same values, spectrum or season, as CSV
    #[command(after_help = "Example:\n  ntsa surrogates sunspots.csv --count 3")]
    Surrogates(surrogates::Surrogates),
    /// A series from a known system or noise, as CSV
    #[command(after_help = "Example:\n  ntsa generate lorenz --samples 5000 --noise 0.01")]
    Generate(generate::Generate),
    /// A script that completes these commands in your shell
    #[command(
        after_help = "Example, whose output belongs in your shell's folder of completions:\n  ntsa completions bash"
    )]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(&self, session: &Session) -> Result<()> {
        match self {
            Self::Analyze(command) => command.run(session),
            Self::Embed(command) => command.run(session),
            Self::Ami(command) => command.run(session),
            Self::Lag(command) => command.run(session),
            Self::Fnn(command) => command.run(session),
            Self::Cao(command) => command.run(session),
            Self::D2(command) => command.run(session),
            Self::Takens(command) => command.run(session),
            Self::Lyapunov(command) => command.run(session),
            Self::Scan(command) => command.run(session),
            Self::Forecast(command) => command.run(session),
            Self::Theta(command) => command.run(session),
            Self::Horizon(command) => command.run(session),
            Self::Ccm(command) => command.run(session),
            Self::Xmap(command) => command.run(session),
            Self::Nonlinearity(command) => command.run(session),
            Self::Surrogates(command) => command.run(session),
            Self::Generate(command) => command.run(session),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut crate::Cli::command(), "ntsa", &mut script);
                Destination::Stdout.write(|out| out.write_all(&script))
            }
        }
    }
}

/// The options of every command that compares delay vectors.
#[derive(Args)]
struct Spacing {
    /// Samples between coordinates [default: chosen from the data]
    #[arg(long)]
    lag: Option<usize>,
    /// Rows this close in time are not neighbours [default: chosen from the data]
    #[arg(long, value_name = "WINDOW")]
    theiler: Option<usize>,
}

fn spacing_facts(data: &Dataset, lag: usize, theiler: usize) -> [(&'static str, String); 2] {
    [("Lag", data.duration(lag)), ("Theiler window", data.duration(theiler))]
}
