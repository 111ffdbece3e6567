//! Simplex forecasts of a stream, one sample at a time.

mod forecaster;
mod matches;
mod state;
mod unit;

pub use forecaster::{OnlineForecast, OnlineForecaster, OnlineOptions};
pub use state::OnlineState;
