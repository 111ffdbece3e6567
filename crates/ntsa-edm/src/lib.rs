#![doc = include_str!("../README.md")]

mod choose;
mod data;
mod decay;
mod error;
mod folds;
mod forecast;
mod nonlinearity;
mod problem;
mod scan;
mod score;
mod simplex;
mod surrogates;
mod task;
mod transform;

pub use choose::Grid;
pub use data::Data;
pub use error::Error;
pub use folds::{Fold, MAX_FOLDS, Portion, Split, Splitter, Stretch, Windows};
pub use forecast::{Forecast, ForecastOptions, Settings, forecast};
pub use nalgebra::DMatrix;
pub use nonlinearity::{ErrorComparison, Nonlinearity, NonlinearityOptions, nonlinearity_test};
pub use ntsa_embedding::{Groups, Observer, Points, Pooling, Progress, Sampling, Series, Term};
pub use scan::{Cell, MAX_CELLS, MAX_SCORES, Scan, ScanOptions, Scores, scan, select};
pub use score::{Metric, Score, Skill};
pub use simplex::{Projection, Simplex, simplex_projection};
pub use surrogates::{MAX_SURROGATES, SurrogateKind, SurrogateOptions, surrogates};
pub use task::{Library, Predictor, Queries};
pub use transform::Transform;
