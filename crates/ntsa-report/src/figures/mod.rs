//! One function for each kind of plot.

mod cross;
mod curves;
mod forecasts;
mod states;

pub use cross::{convergence, cross_map_matrix, delay_scan};
pub use curves::{ami, cao, correlation_slopes, false_neighbours, lag, lyapunov};
pub use forecasts::{
    Forecasts, forecast_scatter, forecast_trace, skill_by_horizon, skill_by_theta, skill_map,
};
pub use states::{attractor, series};

use crate::chart::Point;

/// `values` against 1, 2, …
fn from_one(values: &[f64]) -> Vec<Point> {
    values.iter().zip(1_u32..).map(|(&value, at)| (f64::from(at), value)).collect()
}

fn against(counts: &[usize], values: &[f64]) -> Vec<Point> {
    counts.iter().zip(values).map(|(&count, &value)| (count as f64, value)).collect()
}
