//! Chooses an embedding on the first part of a series, and forecasts the rest with it.

use ntsa_edm::{ForecastOptions, ScanOptions, forecast, scan, select};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let series = ntsa_systems::System::Henon.series(3000)?;
    let (past, future) = (0..2000, 2000..3000);
    let best = select(&scan(&series[past.clone()], &ScanOptions::default())?.scores)?;
    let (dim, lag, library, predict) = (Some(best.dim), Some(best.lag), Some(vec![past]), Some(vec![future]));
    let skill =
        forecast(&series, &ForecastOptions { dim, lag, library, predict, ..Default::default() })?.skill;
    println!("dim {}, lag {}: rho {:.4} on {} unseen samples", best.dim, best.lag, skill.rho, skill.scored);
    Ok(())
}
