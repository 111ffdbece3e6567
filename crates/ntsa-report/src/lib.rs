#![doc = include_str!("../README.md")]

mod axis;
mod chart;
mod figure;
pub mod figures;
mod graph;
mod heatmap;
mod look;
mod page;
mod raster;

pub use figure::Figure;
pub use look::rgb;
pub use ntsa_analysis::{self as analysis, Finding, show::Subject};
pub use page::{Page, analysis_page, answer_page};
