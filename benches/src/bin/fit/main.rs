//! Fits the weights by which `analyze` judges its evidence, on families of simulated series.

mod calibration;
mod long;
mod short;
mod softmax;
mod table;

use std::io;

fn main() -> io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("short") => short::run(),
        Some("long") => long::run(),
        _ => Err(io::Error::other("usage: cargo xtask fit short|long")),
    }
}
