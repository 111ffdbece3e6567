//! Smooth maps from a state to the next sample.

mod algebra;
mod kernel;
mod kernel_map;
mod linear_map;
mod scale;
mod tuning;

pub use kernel_map::KernelMap;
pub use linear_map::LinearMap;
