//! The options that several jobs share, and the values that options take.
//!
//! Each reads the command's spelling as text, and Python's through serde.

mod choices;
mod lists;
mod model;
mod prepare;
mod spacing;

pub use choices::{Amount, Season};
pub use lists::{List, Names, PerColumn, Steps, Terms};
pub use model::{Along, Forecaster, Goal, MethodName, Roles, SmapFit, State};
pub(crate) use model::{targets_first, term_name, variables};
pub(crate) use prepare::calendar_season;
pub use prepare::{Filters, Keeps, Null, Prepare};
pub use spacing::Spacing;
