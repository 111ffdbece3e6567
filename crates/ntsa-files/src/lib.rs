#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod assemble;
mod cell;
mod collect;
mod error;
mod follow;
mod groups;
mod layout;
mod limits;
mod npy;
mod options;
mod read;
mod record;
mod roles;
mod table;
mod text;
mod time;
mod workbook;

pub use error::Error;
pub use follow::follow;
pub use limits::{
    MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_FILLED_ROWS, MAX_GROUPS, MAX_LINE_BYTES, MAX_WORKBOOK_BYTES,
};
pub use options::{DateOrder, ReadOptions, TimeColumn};
pub use read::{read_path, read_stream};
pub use table::{Column, Table};
pub use time::TimeStep;
