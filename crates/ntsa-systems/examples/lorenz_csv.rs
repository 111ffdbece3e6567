//! Prints the Lorenz x variable as CSV, clean and with 5% measurement noise.
//!
//! `cargo run -p ntsa-systems --example lorenz_csv > lorenz.csv`

use std::io::{self, Write};

use ntsa_systems::{System, add_noise};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clean = System::Lorenz.series(1000)?;
    let mut noisy = clean.clone();
    add_noise(&mut noisy, 0.05, 1)?;

    let mut out = io::stdout().lock();
    writeln!(out, "time,clean,noisy")?;
    for (row, (clean, noisy)) in clean.iter().zip(&noisy).enumerate() {
        writeln!(out, "{:.2},{clean},{noisy}", row as f64 * System::Lorenz.default_step())?;
    }
    Ok(())
}
