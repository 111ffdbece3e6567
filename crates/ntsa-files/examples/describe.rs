//! Prints what the reader makes of a file.
//!
//! ```sh
//! cargo run -p ntsa-files --example describe -- fixtures/co2.csv
//! ```

use std::path::PathBuf;
use std::process::ExitCode;

use ntsa_files::{ReadOptions, Table, read_path};

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: describe FILE [GROUP_COLUMN]");
        return ExitCode::from(2);
    };
    let options = ReadOptions { group: std::env::args().nth(2), ..ReadOptions::default() };
    match read_path(&path, &options) {
        Ok(table) => {
            describe(&table);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}

fn describe(table: &Table) {
    for note in table.notes() {
        eprintln!("note: {note}");
    }
    println!("{} rows, {} group(s)", table.len(), table.group_starts().len() + 1);
    if let (Some(step), Some(first), Some(last)) =
        (table.time_step(), table.time_label(0, 0), table.time_label(table.len() - 1, 0))
    {
        println!("from {first} to {last} in steps of {step}");
    }
    for (name, column) in table.series() {
        match column {
            Ok(column) => {
                let present = || column.values.iter().filter(|value| !value.is_nan());
                let count = present().count();
                println!("{name}: {count} samples, mean {}", present().sum::<f64>() / count as f64);
            }
            Err(error) => println!("{name}: {error}"),
        }
    }
}
