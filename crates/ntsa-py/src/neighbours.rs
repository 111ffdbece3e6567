//! Neighbours and pair counts of any points, one to a row.

use ntsa_analysis::{Common, Task};
use ntsa_embedding::{CloudOptions, Sampling, internal::check_count};
use ntsa_neighbors::{Eligibility, Euclidean, Maximum, StaticIndex};
use ntsa_table::Table;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2, ndarray::Array2};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::{
    answer::Answer,
    arguments::{Whole, optional, parsed},
    errors::invalid,
    matrices::points,
    run::run,
};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Norm {
    Euclidean,
    Maximum,
}

/// What both searches take, from the Python half's `Search`.
#[derive(FromPyObject)]
pub struct Search<'py> {
    points: PyReadonlyArray2<'py, f64>,
    queries: PyReadonlyArray2<'py, f64>,
    norm: Bound<'py, PyAny>,
    theiler: Option<Whole>,
    mask: Option<PyReadonlyArray1<'py, bool>>,
    min_distance: Option<f64>,
}

/// A [`Search`] whose index has been built.
struct Ready<'a> {
    index: StaticIndex,
    queries: &'a ntsa_edm::Points<'a>,
    rows: &'a [usize],
    norm: Norm,
    rule: Eligibility<'a>,
}

impl Search<'_> {
    fn run<T: Send>(
        self,
        py: Python,
        work: impl FnOnce(Ready) -> Result<T, ntsa_neighbors::Error> + Send,
    ) -> PyResult<T> {
        let (library, queries) = (points(&self.points)?, points(&self.queries)?);
        let (norm, rows) = (parsed(&self.norm, "norm")?, Vec::from_iter(queries.rows()));
        let rule = Eligibility {
            theiler: optional(self.theiler, "theiler")?,
            min_distance: self.min_distance,
            mask: self.mask.as_ref().map(|mask| mask.as_slice()).transpose()?,
            ..Default::default()
        };
        run(py, library.rows().len() + rows.len(), |progress| {
            let index = StaticIndex::new(&library).observed_by(progress);
            work(Ready { index, queries: &queries, rows: &rows, norm, rule }).map_err(ntsa_edm::Error::from)
        })
    }
}

type DistancesAndRows<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<isize>>);

#[pyfunction]
pub fn nearest_neighbours<'py>(py: Python<'py>, search: Search, k: Whole) -> PyResult<DistancesAndRows<'py>> {
    let k = check_count("k", k.named("k")?, 1..=points(&search.points)?.rows().len()).map_err(invalid)?;
    let (distances, found) = search.run(py, |Ready { index, queries, rows, norm, rule }| {
        let table = match norm {
            Norm::Euclidean => index.nearest_batch(Euclidean, queries, rows, k, &rule),
            Norm::Maximum => index.nearest_batch(Maximum, queries, rows, k, &rule),
        }?;
        let mut distances = Array2::from_elem((rows.len(), k), f64::INFINITY);
        let mut found = Array2::from_elem((rows.len(), k), -1);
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
    py: Python<'py>,
    search: Search,
    radii: Vec<f64>,
) -> PyResult<(Bound<'py, PyArray1<u64>>, u64)> {
    let counts = search.run(py, |Ready { index, queries, rows, norm, rule }| match norm {
        Norm::Euclidean => index.count_pairs(Euclidean, queries, rows, &radii, &rule),
        Norm::Maximum => index.count_pairs(Maximum, queries, rows, &radii, &rule),
    })?;
    Ok((counts.closer.into_pyarray(py), counts.total))
}

#[pyfunction]
pub fn point_cloud_dimension(
    py: Python,
    cloud: PyReadonlyArray2<f64>,
    theiler: Whole,
    n_query: Option<Whole>,
    seed: Whole,
) -> PyResult<Answer> {
    let (cloud, theiler, seed) = (points(&cloud)?, theiler.named("theiler")?, seed.named("seed")?);
    let queries = optional(n_query, "n_query")?.map_or(Sampling::All, Sampling::AtMost);
    let answer = run(py, cloud.rows().len(), |progress| {
        // The points are no series, so an empty one only lends the answer its name.
        let nameplate = Table::from_series("points", Vec::new());
        Task::answer(&nameplate, &Common { seed, ..Common::default() }, |task| {
            task.subject(None)?;
            let options = CloudOptions { theiler, queries, seed, progress };
            Ok(ntsa_embedding::point_cloud_dimension(&cloud, &options)?)
        })
    });
    answer.map(Answer::new)
}
