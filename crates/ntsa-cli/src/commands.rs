//! The list of commands: one for each job, and the few that are no job.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use clap_complete::Shell;
use ntsa_analysis::{
    Job,
    jobs::{self, Forecast, Visitor},
};

use crate::{
    destination::Destination,
    error::Result,
    follow::{self, Stream},
    generate::Generate,
    job,
    session::{Global, Session},
};

const ABOUT: &str = "Nonlinear time-series analysis: is there a low-dimensional system behind a series, how is it \
    reconstructed, how well can it be forecast, and what drives it?";

pub fn all() -> Command {
    struct Adding(Vec<Command>);
    impl Visitor for Adding {
        fn visit<J: Job>(&mut self) {
            let command = job::command::<J>().after_help(examples(J::EXAMPLES));
            self.0.push(if J::NAME == Forecast::NAME { follow::with_options(command) } else { command });
        }
    }
    let mut jobs = Adding(Vec::new());
    jobs::visit_all(&mut jobs);

    let generate = Generate::augment_args(Command::new("generate"))
        .after_help(examples(&["ntsa generate lorenz --samples 5000 --noise 0.01"]));
    let completions = Command::new("completions")
        .about("A script that completes these commands in your shell")
        .arg(Arg::new("shell").required(true).value_name("SHELL").value_parser(value_parser!(Shell)))
        .after_help(
            "Example, whose output belongs in your shell's folder of completions:\n  ntsa completions bash",
        );
    let ntsa = Command::new("ntsa").subcommands(jobs.0).subcommands([generate, completions]);
    Global::augment_args(ntsa)
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .after_help("Start with:\n  ntsa analyze data.csv")
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

fn examples(calls: &[&str]) -> String {
    format!("Example{}:\n  {}", if calls.len() > 1 { "s" } else { "" }, calls.join("\n  "))
}

pub fn run(matches: &ArgMatches) -> Result<()> {
    struct Running<'a> {
        name: &'a str,
        matches: &'a ArgMatches,
        session: &'a Session,
        outcome: Result<()>,
    }
    impl Visitor for Running<'_> {
        fn visit<J: Job>(&mut self) {
            if J::NAME == self.name {
                self.outcome = job::run::<J>(self.matches, self.session);
            }
        }
    }

    let session = &Session::new(Global::from_arg_matches(matches)?)?;
    match matches.subcommand() {
        None => Ok(()),
        Some(("generate", matches)) => Generate::from_arg_matches(matches)?.run(session),
        Some(("completions", matches)) => matches.get_one("shell").map_or(Ok(()), completions),
        Some((Forecast::NAME, matches)) if Stream::from_arg_matches(matches)?.follow => {
            follow::run(matches, session)
        }
        Some((name, matches)) => {
            let mut running = Running { name, matches, session, outcome: Ok(()) };
            jobs::visit_all(&mut running);
            running.outcome
        }
    }
}

fn completions(shell: &Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut all(), "ntsa", &mut script);
    Destination::Stdout.write(|out| out.write_all(&script))
}
