//! Folds, `scan` and `select`, with Python functions in the place of our own where they are given.

use std::{ops::Range, sync::Arc};

use ntsa_edm::{
    DMatrix, Data, Error, Fold, Library, Metric, Points, Portion, Predictor, Queries, ScanOptions, Scores,
    Simplex, Smap, Split, Splitter, Stretch, Windows,
};
use numpy::{IntoPyArray, PyArray1, PyArray3, PyReadonlyArray1, PyReadonlyArray3, ndarray::Array3};
use pyo3::prelude::*;

use crate::{
    input::{Columns, Options},
    matrices::{SCORES, layer},
    output::indices,
    run::{invalid, run},
};

type Rows<'py> = Bound<'py, PyArray1<isize>>;

fn split(options: &Options) -> PyResult<Split> {
    let [train, validation, stride, gap] =
        ["train_size", "validation_size", "stride", "gap"].map(|name| options.get(name));
    let windows = Windows { train: train?, validation: validation?, stride: stride?, gap: gap? };
    let holdout = Split::Holdout { train: Portion::Share(options.or("train_ratio", 0.8)?), gap: windows.gap };
    options.choice(
        "folds",
        &[
            ("sliding", Split::Sliding(windows)),
            ("expanding", Split::Expanding(windows)),
            ("holdout", holdout),
            ("loo", Split::LeaveOneOut),
        ],
    )
}

#[pyfunction]
pub fn folds<'py>(options: Options<'py>) -> PyResult<Vec<(Rows<'py>, Rows<'py>)>> {
    let rows = ntsa_embedding::internal::check_count("n", options.need("n")?, 1..=ntsa_neighbors::MAX_ROWS)
        .map_err(invalid)?;
    let folds = split(&options)?.folds(rows.into()).map_err(invalid)?;
    let total: usize =
        folds.iter().flat_map(|fold| fold.train.iter().chain(&fold.validation)).map(Range::len).sum();
    ntsa_embedding::internal::check_count(
        "the number of indices in all folds",
        total,
        0..=ntsa_embedding::MAX_MATRIX_VALUES,
    )
    .map_err(invalid)?;
    let listed = |ranges: &[Range<usize>]| indices(options.py(), ranges[0].clone());
    Ok(folds.iter().map(|fold| (listed(&fold.train), listed(&fold.validation))).collect())
}

/// A Python function, which the Python half has wrapped to take and give exact types.
struct Own {
    function: Py<PyAny>,
    higher_is_better: bool,
}

impl Own {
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

impl Splitter for Own {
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

impl Predictor for Own {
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

impl Metric for Own {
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

#[pyfunction]
pub fn scan<'py>(
    x: Columns<'py>,
    targets: Columns<'py>,
    options: Options<'py>,
) -> PyResult<Bound<'py, PyArray3<f64>>> {
    let higher_is_better = options.need("higher_is_better")?;
    let [own_split, own_predictor, own_metric] = ["own_split", "own_predict", "own_metric"]
        .map(|name| options.get(name).map(|own| own.map(|function| Own { function, higher_is_better })));
    let (own_split, own_predictor, own_metric) = (own_split?, own_predictor?, own_metric?);
    let (split, smap, metric) = (
        split(&options)?,
        options.get("theta")?.map(|theta| Smap { theta }),
        options.choice("score", &SCORES)?,
    );
    let mask: Option<Vec<bool>> = options.get("mask")?;
    let given = ScanOptions {
        dims: options.need("E")?,
        lags: options.need("tau")?,
        horizon: options.need("n_ahead")?,
        split: own_split.as_ref().map_or(&split, |own| own),
        predictor: own_predictor.as_ref().map_or(smap.as_ref().map_or(&Simplex, |smap| smap), |own| own),
        metric: own_metric.as_ref().map_or(&metric, |own| own),
        theiler: options.get("theiler")?,
        transform: options.transform()?,
        mask: mask.as_deref(),
        ..ScanOptions::default()
    };
    let data = Data::new(x.all()?).with_targets(targets.all()?);
    let Scores { dims, lags, scores, .. } =
        run(options.py(), usize::MAX, |progress| ntsa_edm::scan(data, &ScanOptions { progress, ..given }))?
            .scores;
    Ok(Array3::from_shape_fn((dims.len(), lags.len(), scores[0][0].len()), |(dim, lag, fold)| {
        scores[dim][lag][fold]
    })
    .into_pyarray(options.py()))
}

#[pyfunction]
pub fn select(scores: PyReadonlyArray3<f64>, options: Options) -> PyResult<(usize, usize, f64)> {
    let scores = scores
        .as_array()
        .outer_iter()
        .map(|row| row.outer_iter().map(|folds| folds.to_vec()).collect())
        .collect();
    let scores = Scores {
        dims: options.need("E")?,
        lags: options.need("tau")?,
        scores,
        higher_is_better: options.need("higher_is_better")?,
    };
    ntsa_edm::select(&scores).map(|best| (best.dim, best.lag, best.score)).map_err(invalid)
}
