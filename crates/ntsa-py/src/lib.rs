//! The native half of the Python package `ntsa_rs`. It converts, and calls the libraries.
//!
//! Signatures, defaults and documentation are in the Python half, which passes its arguments on as one
//! dictionary of options.

mod analysis;
mod causality;
mod embedding;
mod forecasting;
mod input;
mod matrices;
mod output;
mod run;
mod systems;
mod validation;

/// The system's allocator hands large blocks back after each call, and faulting them in again is slow and serial.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        analysis::{analyze, report},
        causality::{cross_map, find_period, nonlinearity_test, surrogates, xmap},
        embedding::{
            autocorrelation, average_mutual_information, cao, correlation_dimension, embed, false_neighbours,
            lyapunov_exponent, optimal_lag, point_cloud_dimension, takens_bound, theiler_window,
        },
        forecasting::{Online, forecast, multiview, skill_curve},
        matrices::{count_pairs, nearest_neighbours, project, score},
        systems::{catalogue, generate},
        validation::{folds, scan, select},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
