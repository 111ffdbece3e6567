//! Prints the report on a Lorenz series: `cargo run --example lorenz_page > lorenz.html`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let series = ntsa_systems::System::Lorenz.series(10_000)?;
    let analysis = ntsa_analysis::analyze(&series, &Default::default())?;
    println!("{}", ntsa_report::analysis_page(&ntsa_report::Subject::new("Lorenz x", &series), &analysis));
    Ok(())
}
