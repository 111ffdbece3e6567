//! The times of rows that arrive one by one.

mod pace;
mod source;

pub use pace::LiveRows;
pub use source::{LiveTime, LiveTimeColumns};
