#![doc = include_str!("../README.md")]

pub mod entropy;

pub mod information;

pub mod recurrence;

pub mod scaling;

pub use ntsa_embedding::{Error, Groups, Pooling, Progress, Series};
