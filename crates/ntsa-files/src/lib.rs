//! Reads measured series from CSV, spreadsheet and NumPy files as people really save them

mod error;
mod limits;
mod options;
mod table;

pub use error::Error;
pub use limits::*;
pub use options::{DateOrder, ReadOptions, TimeColumn};
pub use table::*;
