//! Forecasts along a series and past its end, and how good they are.

mod found;
mod question;
mod words;

pub use found::Forecasts;
pub use question::Forecast;
