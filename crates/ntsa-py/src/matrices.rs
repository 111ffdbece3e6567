//! Forecasts and scores of states that are given as matrices, with one state to a row.

use ntsa_edm::{DMatrix, Error, Library, Metric, Points, Predictor, Queries, Score, Simplex, Smap};
use numpy::{
    IntoPyArray, PyArray1, PyArray3, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods,
    ndarray::{Array3, ArrayView3},
};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::{errors::invalid, run::run};

type Batch<'py> = PyReadonlyArray3<'py, f64>;
type Scored<'py> = PyResult<Bound<'py, PyArray1<f64>>>;

pub fn points<'a>(array: &'a PyReadonlyArray2<f64>) -> PyResult<Points<'a>> {
    Points::from_rows(array.as_slice()?, array.shape()[1]).map_err(invalid)
}

/// One matrix of a batch.
pub fn layer(batch: &ArrayView3<f64>, nth: usize) -> DMatrix<f64> {
    DMatrix::from_fn(batch.shape()[1], batch.shape()[2], |row, column| batch[(nth, row, column)])
}

#[pyfunction]
pub fn project<'py>(
    py: Python<'py>,
    states: Batch<'py>,
    targets: Batch<'py>,
    queries: Batch<'py>,
    mask: Option<PyReadonlyArray2<'py, bool>>,
    theta: Option<f64>,
) -> PyResult<Bound<'py, PyArray3<f64>>> {
    let smap = theta.map(|theta| Smap { theta });
    let predictor: &dyn Predictor = smap.as_ref().map_or(&Simplex, |smap| smap);
    let (masks, targets) = (mask.as_ref().map(|mask| mask.as_slice()).transpose()?, targets.as_array());
    let [(states, rows, dim), (queries, asked, query_dim)] =
        [&states, &queries].map(|all| (all.as_slice(), all.shape()[1], all.shape()[2]));
    let (states, queries, shape) = (states?, queries?, (targets.shape()[0], asked, targets.shape()[2]));
    let made = run(py, shape.0 * (rows + asked), |progress| {
        let one = |nth: usize| {
            let states = Points::from_rows(&states[nth * rows * dim..][..rows * dim], dim)?;
            let queries =
                Points::from_rows(&queries[nth * asked * query_dim..][..asked * query_dim], query_dim)?;
            let (targets, every) = (layer(&targets, nth), Vec::from_iter(queries.rows()));
            let library =
                Library::masked(&states, &targets, masks.map(|masks| &masks[nth * rows..][..rows]))?;
            predictor.predict(
                &library,
                &targets,
                &Queries { progress: progress.clone(), ..Queries::new(&queries, &every) },
            )
        };
        (0..shape.0).into_par_iter().map(one).collect::<Result<Vec<_>, Error>>()
    })?;
    Ok(Array3::from_shape_fn(shape, |(nth, query, target)| made[nth][(query, target)]).into_pyarray(py))
}

#[pyfunction]
pub fn mean_rho<'py>(predicted: Batch<'py>, observed: Batch<'py>) -> Scored<'py> {
    score(Score::Rho, predicted, observed)
}

#[pyfunction]
pub fn rmse<'py>(predicted: Batch<'py>, observed: Batch<'py>) -> Scored<'py> {
    score(Score::Rmse, predicted, observed)
}

#[pyfunction]
pub fn mae<'py>(predicted: Batch<'py>, observed: Batch<'py>) -> Scored<'py> {
    score(Score::Mae, predicted, observed)
}

fn score<'py>(metric: Score, predicted: Batch<'py>, observed: Batch<'py>) -> Scored<'py> {
    let (py, shape) = (predicted.py(), predicted.shape());
    let (flat, views) =
        ([predicted.as_slice()?, observed.as_slice()?], [predicted.as_array(), observed.as_array()]);
    let size = shape[1] * shape[2];
    let one = |nth: usize| match metric {
        // Only ρ tells the targets apart.
        Score::Rho if shape[2] > 1 => metric.score(&layer(&views[0], nth), &layer(&views[1], nth)),
        _ => Ok(metric.of(&flat[0][nth * size..][..size], &flat[1][nth * size..][..size])),
    };
    Ok(run(py, 0, |_| (0..shape[0]).map(one).collect::<Result<Vec<f64>, Error>>())?.into_pyarray(py))
}
