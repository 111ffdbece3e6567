//! Fits the weights by which `analyze` judges its evidence, on families of simulated series.
#![allow(dead_code)]

mod calibration;
mod softmax;
mod table;

use std::io;

fn main() -> io::Result<()> {
    Err(io::Error::other("usage: cargo xtask fit MODEL"))
}
