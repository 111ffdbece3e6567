//! Whether one series drives another, by prediction and by convergent cross mapping.

mod found;
mod question;
mod words;

pub use found::{Direction, Directions};
pub use question::Ccm;
