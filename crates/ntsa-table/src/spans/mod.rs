//! Stretches of rows or of time, as the user writes them.

mod period;
mod resolve;
mod span;

pub use span::Spans;
