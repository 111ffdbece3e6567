//! Analyses a noisy Lorenz series, and prints the summary.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut series = ntsa_systems::System::Lorenz.series(10_000)?;
    ntsa_systems::add_noise(&mut series, 0.01, 0)?;
    println!("{}", ntsa_analysis::analyze(&series, &Default::default())?);
    Ok(())
}
