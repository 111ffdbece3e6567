//! What every job has in common: a table goes in, and an answer comes out.

mod about;
mod answer;
mod artefacts;
mod common;
mod each;
mod error;
mod given;
mod question;
mod task;

pub use about::About;
pub use answer::{Answer, Bulk, Explain};
pub use artefacts::ColumnArtefact;
pub(crate) use artefacts::Treatment;
pub use common::{Common, Pool};
pub use each::{Each, Part, PartAnswer};
pub use error::JobError;
pub(crate) use error::{Result, usage};
pub(crate) use given::{OneOrMany, spans};
pub use question::Job;
pub use task::{Named, Task};
