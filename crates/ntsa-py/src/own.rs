//! A scan with Python functions in the place of its folds, its predictor or its metric.

use std::{ops::Range, sync::Arc};

use ntsa_analysis::jobs::Scan;
use ntsa_edm::{DMatrix, Error, Fold, Library, Metric, Points, Predictor, Queries, Splitter, Stretch};
use numpy::{IntoPyArray, PyArray3, PyReadonlyArray1, PyReadonlyArray3, ndarray::Array3};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    answer::Answer,
    arguments::Whole,
    errors::invalid,
    matrices::layer,
    options::fill,
    request::{Input, answer},
};

#[pyfunction]
#[pyo3(signature = (input, keywords, threads, *, split, predict, metric, higher_is_better))]
pub fn run_scan(
    input: Input,
    keywords: &Bound<PyDict>,
    threads: Option<Whole>,
    split: Option<Py<PyAny>>,
    predict: Option<Py<PyAny>>,
    metric: Option<Py<PyAny>>,
    higher_is_better: bool,
) -> PyResult<Answer> {
    let shared = |function| Arc::new(Function { function, higher_is_better });
    let mut scan: Scan = fill(keywords)?;
    scan.own.split = split.map(|function| shared(function) as _);
    scan.own.predictor = predict.map(|function| shared(function) as _);
    scan.own.metric = metric.map(|function| shared(function) as _);
    answer(scan, input, keywords, threads)
}

/// A Python function, which the Python half has wrapped to take and give exact types.
struct Function {
    function: Py<PyAny>,
    higher_is_better: bool,
}

impl Function {
    fn call<T>(&self, call: impl for<'py> FnOnce(&Bound<'py, PyAny>) -> PyResult<T>) -> Result<T, Error> {
        Python::attach(|py| call(self.function.bind(py))).map_err(|error| Error::Custom(Arc::new(error)))
    }
}

fn batch_of(
    py: Python<'_>,
    rows: usize,
    columns: usize,
    value: impl Fn(usize, usize) -> f64,
) -> Bound<'_, PyArray3<f64>> {
    Array3::from_shape_fn((1, rows, columns), |(_, row, column)| value(row, column)).into_pyarray(py)
}

impl Splitter for Function {
    fn folds(&self, stretch: Stretch) -> Result<Vec<Fold>, Error> {
        let runs = |rows: &PyReadonlyArray1<usize>| -> PyResult<Vec<Range<usize>>> {
            Ok(rows
                .as_slice()?
                .chunk_by(|a, b| a.checked_add(1) == Some(*b))
                .map(|run| run[0]..run[0].saturating_add(run.len()))
                .collect())
        };
        self.call(|split| {
            let folds: Vec<[PyReadonlyArray1<usize>; 2]> = split.call1((stretch.rows,))?.extract()?;
            folds
                .iter()
                .map(|[train, validation]| Ok(Fold { train: runs(train)?, validation: runs(validation)? }))
                .collect()
        })
    }
}

impl Predictor for Function {
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        if queries.theiler.is_some() {
            return Err(Error::Unsupported(
                "your own predictor cannot honour a Theiler window; use folds that do not overlap, with a gap",
            ));
        }
        self.call(|predict| {
            let (py, rows) = (predict.py(), library.rows());
            let states = |points: &Points, rows: &[usize]| {
                let values = rows.iter().flat_map(|&row| points.point(row)).collect();
                Array3::from_shape_vec((1, rows.len(), points.dim()), values)
                    .map(|all| all.into_pyarray(py))
                    .map_err(invalid)
            };
            let goals = batch_of(py, rows.len(), targets.ncols(), |at, target| targets[(rows[at], target)]);
            let made: PyReadonlyArray3<f64> = predict
                .call1((states(library.states(), rows)?, goals, states(queries.states, queries.rows)?))?
                .extract()?;
            Ok(layer(&made.as_array(), 0))
        })
    }
}

impl Metric for Function {
    fn score(&self, predicted: &DMatrix<f64>, observed: &DMatrix<f64>) -> Result<f64, Error> {
        self.call(|metric| {
            let batch = |values: &DMatrix<f64>| {
                batch_of(metric.py(), values.nrows(), values.ncols(), |row, column| values[(row, column)])
            };
            metric.call1((batch(predicted), batch(observed)))?.extract()
        })
    }

    fn higher_is_better(&self) -> bool {
        self.higher_is_better
    }
}
