//! Whether one series drives another, by convergent cross mapping.

mod found;
mod question;

pub use found::{Direction, Directions};
pub use question::Ccm;
