#![doc = include_str!("../README.md")]

mod axis;
mod chart;
mod figure;
pub mod figures;
mod heatmap;
mod page;
mod subject;
mod thin;

pub use figure::Figure;
pub use page::{Page, analysis_page};
pub use subject::Subject;
