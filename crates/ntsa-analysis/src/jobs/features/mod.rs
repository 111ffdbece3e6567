//! A table of measures, with a row for each group, column and window.

mod figures;
mod found;
mod kernels;
mod numbers;
mod of_jobs;
mod plan;
mod question;
mod windows;

pub use found::FeatureTable;
pub use question::Features;
pub use windows::Length;
