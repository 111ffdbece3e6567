//! Tables whose rows are not yet the samples of their series.

mod error;

pub use error::ReshapeError;
