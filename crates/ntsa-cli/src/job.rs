//! Any job as a command.

use clap::{ArgMatches, Args, Command, FromArgMatches};
use ntsa_analysis::{Common, Job, Table};

use crate::{
    error::{Error, Result},
    input::{Input, Loaded},
    outputs::Outputs,
    session::{Session, tell},
};

pub fn command<J: Job>() -> Command {
    let command = J::augment_args(Command::new(J::NAME));
    let about = command.get_about().cloned().unwrap_or_default();
    let command = Outputs::augment_args(command.next_help_heading("Output").next_display_order(480));
    let command = Common::augment_args(command.next_help_heading("Rows and groups").next_display_order(490));
    // Each struct's own description would replace the job's.
    Input::augment_args(command).about(about).long_about(None)
}

pub fn run<J: Job>(matches: &ArgMatches, session: &Session) -> Result<()> {
    let (job, input) = (J::from_arg_matches(matches)?, Input::of(matches)?);
    let common =
        Common { seed: session.seed, progress: session.progress(), ..Common::from_arg_matches(matches)? };
    let outputs = Outputs::from_arg_matches(matches)?.checked(&input.files, session, J::MAKES_DATA)?;
    job.check()?;
    let loaded = match (job.needs_table(), input.files.is_empty()) {
        (true, false) => input.load()?,
        (false, true) => Loaded::One(Table::from_series("", Vec::new())),
        (true, true) => return Err(Error::Usage("give a FILE to read; - is standard input".into())),
        (false, false) => {
            return Err(Error::Usage("these options leave nothing to read; give no FILE".into()));
        }
    };
    match loaded {
        Loaded::Parts(parts) => outputs.show(&job.run_each(parts, &common)?, session),
        Loaded::Files => {
            outputs.show(&job.run_files(&input.files, |file| input.named_parts(file), &common)?, session)
        }
        Loaded::One(table) => match job.run_with(&table, &common) {
            Ok(answer) => outputs.show(&answer, session),
            Err(error) => {
                // What the reader skipped or filled in may be the cause.
                table.notes().iter().for_each(|note| tell("note", note));
                Err(error.into())
            }
        },
    }
}
