//! What every command shares: the common options, progress, and standard output.

use std::{
    fmt::Display,
    io::{self, Write},
};

use clap::Args;
use ntsa_analysis::Progress;
use serde::Serialize;

use crate::{
    destination::Destination,
    error::{Error, Result},
    progress::Bar,
};

#[derive(Args)]
#[command(next_help_heading = "Common options", next_display_order = 900)]
pub struct Global {
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    json: bool,
    /// Seed for every random choice
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub struct Session {
    pub json: bool,
    pub seed: u64,
    bar: Bar,
}

impl Session {
    pub fn new(Global { json, seed, threads }: Global) -> Result<Self> {
        // Working on a pool thread spares each parallel step a hand-over from outside the pool.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).use_current_thread();
        pool.build_global().map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
        Ok(Self { json, seed, bar: Bar::new() })
    }

    pub fn progress(&self) -> Progress {
        self.bar.progress()
    }

    /// Prints `value` if JSON was asked for, and otherwise the summary.
    pub fn print(&self, value: &impl Serialize, summary: impl FnOnce() -> String) -> Result<()> {
        Destination::Stdout.write(|out| {
            if self.json {
                serde_json::to_writer(&mut *out, value)?;
                writeln!(out)
            } else {
                writeln!(out, "{}", summary().trim_end())
            }
        })
    }

    /// Takes the progress bar off the screen.
    pub fn end_progress(&self) {
        self.bar.clear();
    }

    /// Where rows go: where was asked, or by default to standard output if they are what the command `makes`.
    pub fn rows_destination(
        &self,
        asked: Option<Destination>,
        makes_data: bool,
    ) -> Result<Option<Destination>> {
        match asked {
            Some(Destination::Stdout) if self.json => {
                Err(Error::Usage("--json and --output - both need standard output".into()))
            }
            None if makes_data && !self.json => Ok(Some(Destination::Stdout)),
            asked => Ok(asked),
        }
    }
}

/// Writes a line to standard error. If that is closed, there is nobody to tell.
pub fn tell(kind: &str, message: impl Display) {
    _ = writeln!(io::stderr(), "{kind}: {message}");
}
