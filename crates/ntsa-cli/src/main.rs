//! The `ntsa` command: reads a file, calls the libraries, and prints.

mod commands;
mod destination;
mod error;
mod input;
mod lists;
mod pictures;
mod progress;
mod rows;
mod session;
mod text;

use std::process::ExitCode;

use clap::Parser;

use crate::{
    commands::Command,
    error::Error,
    session::{Common, Session},
};

/// Nonlinear time-series analysis: is there a low-dimensional system behind a series, how is it
/// reconstructed, how well can it be forecast, and what drives it?
#[derive(Parser)]
#[command(name = "ntsa", version, max_term_width = 100, after_help = "Start with:\n  ntsa analyze data.csv")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    match Session::new(common).and_then(|session| command.run(&session)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            session::tell("error", &error);
            ExitCode::from(if error.is_usage() { 2 } else { 1 })
        }
    }
}

type Result<T> = std::result::Result<T, Error>;
