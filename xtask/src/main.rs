//! The workspace's chores, run as `cargo xtask TASK`.

use std::process::{Command, ExitCode};

const USAGE: &str = "usage: cargo xtask TASK

  bench [FILTER]     time every public operation, small and large
  bench --kiddo      compare the neighbour search with kiddo, on one thread
  accuracy           measure how often `analyze` is right [--tuning] [--cases]";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["bench", "--kiddo", rest @ ..] => study("kiddo", rest),
        ["bench", rest @ ..] => run(cargo()
            .args(["bench", "--package", "ntsa-benches", "--bench", "operations", "--"])
            .args(rest)),
        ["accuracy", rest @ ..] => study("accuracy", rest),
        _ => Err(USAGE.into()),
    };
    outcome.map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Studies live in `benches/`, so that this crate compiles in a moment.
fn study(name: &str, arguments: &[&str]) -> Result<(), String> {
    run(cargo().args(["run", "--release", "--package", "ntsa-benches", "--bin", name, "--"]).args(arguments))
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn run(command: &mut Command) -> Result<(), String> {
    match command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} ended with {status}")),
        Err(error) => Err(format!("{command:?} did not start: {error}")),
    }
}
