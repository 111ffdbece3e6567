//! The direct links among many series, with false ones under control.

mod figures;
mod found;
mod members;
mod question;
mod words;

pub use found::Links;
pub use question::{Network, Share};
