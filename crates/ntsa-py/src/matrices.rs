//! The functions that take states as matrices, with one state to a row.

use ntsa_edm::{DMatrix, Error, Library, Metric, Points, Predictor, Queries, Score, Simplex, Smap};
use ntsa_neighbors::{Eligibility, Euclidean, Maximum, StaticIndex};
use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArray3, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods,
    ndarray::{Array2, Array3, ArrayView3},
};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::{
    input::Options,
    run::{invalid, run},
};

pub const SCORES: [(&str, Score); 3] = [("rho", Score::Rho), ("rmse", Score::Rmse), ("mae", Score::Mae)];

pub fn points<'a>(array: &'a PyReadonlyArray2<f64>) -> PyResult<Points<'a>> {
    Points::from_rows(array.as_slice()?, array.shape()[1]).map_err(invalid)
}

/// One matrix of a batch.
pub fn layer(batch: &ArrayView3<f64>, nth: usize) -> DMatrix<f64> {
    DMatrix::from_fn(batch.shape()[1], batch.shape()[2], |row, column| batch[(nth, row, column)])
}

#[pyfunction]
pub fn project<'py>(
    states: PyReadonlyArray3<'py, f64>,
    targets: PyReadonlyArray3<'py, f64>,
    queries: PyReadonlyArray3<'py, f64>,
    mask: Option<PyReadonlyArray2<'py, bool>>,
    options: Options<'py>,
) -> PyResult<Bound<'py, PyArray3<f64>>> {
    let smap = options.get("theta")?.map(|theta| Smap { theta });
    let predictor: &dyn Predictor = smap.as_ref().map_or(&Simplex, |smap| smap);
    let (masks, targets) = (mask.as_ref().map(|mask| mask.as_slice()).transpose()?, targets.as_array());
    let [(states, rows, dim), (queries, asked, query_dim)] =
        [&states, &queries].map(|all| (all.as_slice(), all.shape()[1], all.shape()[2]));
    let (states, queries, shape) = (states?, queries?, (targets.shape()[0], asked, targets.shape()[2]));
    let made = run(options.py(), shape.0 * (rows + asked), |progress| {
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
    Ok(Array3::from_shape_fn(shape, |(nth, query, target)| made[nth][(query, target)])
        .into_pyarray(options.py()))
}

#[pyfunction]
pub fn score<'py>(
    predicted: PyReadonlyArray3<'py, f64>,
    observed: PyReadonlyArray3<'py, f64>,
    options: Options<'py>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (metric, shape) = (options.choice("metric", &SCORES)?, predicted.shape());
    let (flat, views) =
        ([predicted.as_slice()?, observed.as_slice()?], [predicted.as_array(), observed.as_array()]);
    let size = shape[1] * shape[2];
    let one = |nth: usize| match metric {
        // Only ρ tells the targets apart.
        Score::Rho if shape[2] > 1 => metric.score(&layer(&views[0], nth), &layer(&views[1], nth)),
        _ => Ok(metric.of(&flat[0][nth * size..][..size], &flat[1][nth * size..][..size])),
    };
    Ok(run(options.py(), 0, |_| (0..shape[0]).map(one).collect::<Result<Vec<f64>, Error>>())?
        .into_pyarray(options.py()))
}

/// What both searches take.
struct Search<'a> {
    points: Points<'a>,
    queries: Points<'a>,
    rows: Vec<usize>,
    is_maximum: bool,
    mask: Option<Vec<bool>>,
    rule: Eligibility<'static>,
}

impl<'a> Search<'a> {
    fn new(
        library: &'a PyReadonlyArray2<f64>,
        queries: &'a PyReadonlyArray2<f64>,
        options: &Options,
    ) -> PyResult<Self> {
        let rule = Eligibility {
            theiler: options.get("theiler")?,
            min_distance: options.get("min_distance")?,
            ..Default::default()
        };
        let (is_maximum, queries) =
            (options.choice("norm", &[("euclidean", false), ("maximum", true)])?, points(queries)?);
        Ok(Self {
            points: points(library)?,
            rows: queries.rows().collect(),
            queries,
            is_maximum,
            mask: options.get("mask")?,
            rule,
        })
    }

    fn run<T: Send>(
        &self,
        py: Python,
        search: impl FnOnce(StaticIndex, &Eligibility) -> Result<T, ntsa_neighbors::Error> + Send,
    ) -> PyResult<T> {
        run(py, self.points.rows().len() + self.rows.len(), |progress| {
            search(
                StaticIndex::new(&self.points).observed_by(progress),
                &Eligibility { mask: self.mask.as_deref(), ..self.rule },
            )
        })
    }
}

type Table<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<isize>>);

#[pyfunction]
pub fn nearest_neighbours<'py>(
    library: PyReadonlyArray2<'py, f64>,
    queries: PyReadonlyArray2<'py, f64>,
    options: Options<'py>,
) -> PyResult<Table<'py>> {
    let (search, py) = (Search::new(&library, &queries, &options)?, options.py());
    let Search { queries, rows, is_maximum, .. } = &search;
    let k = ntsa_embedding::internal::check_count("k", options.need("k")?, 1..=search.points.rows().len())
        .map_err(invalid)?;
    let (distances, found) = search.run(py, |index, rule| {
        let table = if *is_maximum {
            index.nearest_batch(Maximum, queries, rows, k, rule)
        } else {
            index.nearest_batch(Euclidean, queries, rows, k, rule)
        }?;
        let (mut distances, mut found) =
            (Array2::from_elem((rows.len(), k), f64::INFINITY), Array2::from_elem((rows.len(), k), -1));
        for query in 0..rows.len() {
            for (rank, other) in table.neighbors(query).enumerate() {
                (distances[(query, rank)], found[(query, rank)]) = (other.distance, other.row as isize);
            }
        }
        Ok((distances, found))
    })?;
    Ok((distances.into_pyarray(py), found.into_pyarray(py)))
}

#[pyfunction]
pub fn count_pairs<'py>(
    library: PyReadonlyArray2<'py, f64>,
    queries: PyReadonlyArray2<'py, f64>,
    options: Options<'py>,
) -> PyResult<(Bound<'py, PyArray1<u64>>, u64)> {
    let (search, radii) = (Search::new(&library, &queries, &options)?, options.need::<Vec<f64>>("radii")?);
    let Search { queries, rows, is_maximum, .. } = &search;
    let counts = search.run(options.py(), |index, rule| {
        if *is_maximum {
            index.count_pairs(Maximum, queries, rows, &radii, rule)
        } else {
            index.count_pairs(Euclidean, queries, rows, &radii, rule)
        }
    })?;
    Ok((counts.closer.into_pyarray(options.py()), counts.total))
}
