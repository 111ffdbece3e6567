//! Reconstructs the Lorenz attractor from one of its variables.

use ntsa_embedding::{correlation_dimension, delay_embed, false_nearest_neighbours};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let series = ntsa_systems::System::Lorenz.series(10_000)?;
    let fnn = false_nearest_neighbours(&series, &Default::default())?;
    let states = delay_embed(&series, fnn.dimension.ok_or("no dimension")?, fnn.lag)?.states;
    println!("{} states of {} coordinates, at lag {}", states.nrows(), states.ncols(), fnn.lag);
    let d2 = correlation_dimension(&series, &Default::default())?
        .correlation_dimension
        .ok_or("no scaling region")?;
    println!("D2 is {:.2}, between {:.2} and {:.2}", d2.value, d2.low, d2.high);
    Ok(())
}
