//! The microseconds that calls on 1,000 samples take in Rust, for `benches/python/overhead.py` to compare.

use ntsa_benches::{LORENZ_LAG as LAG, Signal, seconds};
use ntsa_edm::{ForecastOptions, Score, forecast, simplex_projection};
use ntsa_embedding::{
    AmiOptions, FnnOptions, average_mutual_information, delay_embed, false_nearest_neighbours, optimal_lag,
};

const REPEATS: usize = 3000;

fn report<T>(name: &str, work: impl Fn() -> T) {
    println!("{name} {}", 1e6 * (0..REPEATS).map(|_| seconds(&work)).fold(f64::MAX, f64::min));
}

fn main() -> Result<(), ntsa_edm::Error> {
    let x = Signal::Clean.series(1000);
    let states = delay_embed(&x, 3, LAG)?.states;
    let (library, targets, queries) = (
        states.rows(0, 500).into_owned(),
        states.view((1, 0), (500, 1)).into_owned(),
        states.rows(500, 484).into_owned(),
    );
    report("delay_embed", || delay_embed(&x, 3, LAG));
    report("average_mutual_information", || {
        average_mutual_information(&x, &AmiOptions { max_lag: Some(20), ..Default::default() })
    });
    report("optimal_lag", || optimal_lag(&x, &Default::default()));
    report("false_nearest_neighbours", || {
        false_nearest_neighbours(&x, &FnnOptions { lag: Some(LAG), ..Default::default() })
    });
    report("simplex_projection", || simplex_projection(&library, &targets, &queries, None));
    report("mean_rho", || Score::Rho.of(&x[1..], &x[..999]));
    report("forecast", || {
        forecast(&x, &ForecastOptions { dim: Some(3), lag: Some(LAG), ..Default::default() })
    });
    Ok(())
}
