//! Measures every system at its defaults: its range, its cycle and its largest Lyapunov exponent.
//!
//! `cargo run -p ntsa-systems --example survey_systems -- [SAMPLES] [SEEDS]`

#[path = "../tests/support/lyapunov.rs"]
mod lyapunov;

use ntsa_systems::{Simulation, System};

/// The samples from one peak to the next, on average.
fn cycle(series: &[f64]) -> f64 {
    series.len() as f64 / series.windows(3).filter(|w| w[0] < w[1] && w[1] >= w[2]).count() as f64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let samples: usize = arguments.next().map_or(Ok(20_000), |text| text.parse())?;
    let seeds: u64 = arguments.next().map_or(Ok(2), |text| text.parse())?;
    if samples < 100 || seeds == 0 {
        return Err("the survey needs at least 100 samples and one seed".into());
    }

    println!("{:<21}{:>9}{:>9}{:>7}{:>9}{:>9}{:>9}", "system", "low", "high", "cycle", "λ", "least", "most");
    for system in System::ALL {
        let (mut low, mut high, mut period) = (f64::INFINITY, f64::NEG_INFINITY, 0.0);
        let mut exponents = Vec::new();
        for seed in 0..seeds {
            let orbit = system.simulate(samples, &Simulation { seed, ..Simulation::default() })?;
            low = low.min(orbit.states.column(0).min());
            high = high.max(orbit.states.column(0).max());
            period += orbit.variable(0).map_or(f64::NAN, cycle) / seeds as f64;
            // Measured at the end of the run, so that an orbit that has collapsed shows up.
            let end = orbit.states.row(samples - 1).iter().copied().collect();
            exponents.push(lyapunov::largest(system, end, &[], samples.min(100_000))?);
        }
        exponents.sort_by(f64::total_cmp);
        let mean = exponents.iter().sum::<f64>() / seeds as f64;
        let (least, most) = (exponents[0], exponents[exponents.len() - 1]);
        println!("{system:<21}{low:>9.3}{high:>9.3}{period:>7.1}{mean:>9.4}{least:>9.4}{most:>9.4}");
    }
    Ok(())
}
