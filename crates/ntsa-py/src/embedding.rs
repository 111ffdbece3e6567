use ntsa_embedding as lib;
use ntsa_embedding::{
    AmiOptions, CaoOptions, CloudOptions, CorrelationOptions, FnnOptions, LagOptions, LagRule,
    LyapunovOptions,
};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::{
    input::{Columns, Options},
    matrices::points,
    output::{Fields, fields, matrix},
    run::{invalid, run},
};

type Curve<'py> = Bound<'py, PyArray1<f64>>;

#[pyfunction]
pub fn embed<'py>(
    x: Columns<'py>,
    newest_first: bool,
    options: Options<'py>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (series, [dim, lag]) =
        (x.one()?, if newest_first { ["e", "tau"] } else { ["dim", "lag"] }.map(|name| options.need(name)));
    let (dim, lag, make) = (dim?, lag?, if newest_first { lib::lagged_embed } else { lib::delay_embed });
    matrix(options.py(), run(options.py(), 0, |_| make(series, dim, lag))?.states)
}

#[pyfunction]
pub fn autocorrelation<'py>(x: Columns<'py>, options: Options<'py>) -> PyResult<Curve<'py>> {
    let (series, max_lag) = (x.one()?, options.need("max_lag")?);
    Ok(run(options.py(), 0, |_| lib::autocorrelation(series, max_lag))?.into_pyarray(options.py()))
}

#[pyfunction]
pub fn theiler_window(py: Python, x: Columns) -> PyResult<usize> {
    let series = x.one()?;
    run(py, 0, |_| lib::theiler_window(series))
}

#[pyfunction]
pub fn average_mutual_information<'py>(x: Columns<'py>, options: Options<'py>) -> PyResult<Curve<'py>> {
    let (series, max_lag, bins) = (x.one()?, options.get("max_lag")?, options.need("n_bins")?);
    let found = run(options.py(), series.len().max(usize::saturating_mul(bins, 10)), |progress| {
        lib::average_mutual_information(series, &AmiOptions { max_lag, bins, progress })
    })?;
    Ok(found.ami.into_pyarray(options.py()))
}

#[pyfunction]
pub fn optimal_lag(x: Columns, options: Options) -> PyResult<Option<usize>> {
    let (series, max_lag, bins) = (x.one()?, options.get("max_lag")?, options.need("n_bins")?);
    let rule =
        options.choice("rule", &[("robust", LagRule::Robust), ("first-minimum", LagRule::FirstMinimum)])?;
    Ok(run(options.py(), series.len(), |progress| {
        lib::optimal_lag(series, &LagOptions { rule, max_lag, bins, progress })
    })?
    .lag)
}

/// A dimension that was found, or else the fallback if that was asked for.
fn dimension(options: &Options, found: Option<usize>, fallback: usize) -> PyResult<Option<usize>> {
    Ok(found.or(options.or("fallback", false)?.then_some(fallback)))
}

#[pyfunction]
pub fn false_neighbours<'py>(
    x: Columns<'py>,
    options: Options<'py>,
) -> PyResult<(Option<usize>, Curve<'py>)> {
    let given = FnnOptions {
        lag: options.get("lag")?,
        max_dim: options.need("d_max")?,
        theiler: options.get("theiler")?,
        ratio_tolerance: options.need("Rtol")?,
        size_tolerance: options.need("Atol")?,
        threshold: options.need("threshold")?,
        queries: options.sampling("n_query")?,
        seed: options.or("seed", 0)?,
        ..FnnOptions::default()
    };
    let (series, max_dim) = (x.one()?, given.max_dim);
    let mut found = run(options.py(), series.len(), |progress| {
        lib::false_nearest_neighbours(series, &FnnOptions { progress, ..given })
    })?;
    found.fractions.resize(max_dim, f64::NAN);
    Ok((dimension(&options, found.dimension, found.fallback)?, found.fractions.into_pyarray(options.py())))
}

#[pyfunction]
pub fn cao<'py>(x: Columns<'py>, options: Options<'py>) -> PyResult<(Option<usize>, Curve<'py>, Curve<'py>)> {
    let (series, py, default) = (x.one()?, options.py(), CaoOptions::default());
    let given = CaoOptions {
        lag: options.get("lag")?,
        max_dim: options.need("d_max")?,
        theiler: options.get("theiler")?,
        tolerance: options.need("tol")?,
        min_level: options.or("min_level", default.min_level)?,
        queries: options.sampling("n_query")?,
        seed: options.or("seed", 0)?,
        ..default
    };
    let found = run(py, series.len(), |progress| {
        lib::cao_embedding_dimension(series, &CaoOptions { progress, ..given })
    })?;
    Ok((
        dimension(&options, found.dimension, found.fallback)?,
        found.e1.into_pyarray(py),
        found.e2.into_pyarray(py),
    ))
}

#[pyfunction]
pub fn correlation_dimension<'py>(x: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let (series, default) = (x.one()?, CorrelationOptions::default());
    let given = CorrelationOptions {
        lag: options.get("lag")?,
        dim: options.get("d_embed")?,
        max_dim: options.or("d_max", default.max_dim)?,
        theiler: options.get("theiler")?,
        pairs: options.get("n_pairs")?.map(lib::Sampling::AtMost),
        seed: options.or("seed", 0)?,
        ..default
    };
    let found = run(options.py(), series.len(), |progress| {
        lib::correlation_dimension(series, &CorrelationOptions { progress, ..given })
    })?;
    fields(options.py(), &found)
}

#[pyfunction]
pub fn point_cloud_dimension<'py>(cloud: PyReadonlyArray2<'py, f64>, options: Options<'py>) -> Fields<'py> {
    let (cloud, theiler, queries, seed) =
        (points(&cloud)?, options.need("theiler")?, options.sampling("n_query")?, options.or("seed", 0)?);
    let found = run(options.py(), cloud.rows().len(), |progress| {
        lib::point_cloud_dimension(&cloud, &CloudOptions { theiler, queries, seed, progress })
    })?;
    fields(options.py(), &found)
}

#[pyfunction]
pub fn takens_bound(dimension: f64) -> PyResult<usize> {
    Ok(lib::takens_bound(dimension).map_err(invalid)?.bound)
}

#[pyfunction]
pub fn lyapunov_exponent<'py>(x: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let [dim, lag, theiler, max_steps] = ["dim", "lag", "theiler", "max_steps"].map(|name| options.get(name));
    let (dt, queries, seed) = (options.get("dt")?, options.sampling("n_query")?, options.or("seed", 0)?);
    let given = LyapunovOptions {
        dim: dim?,
        lag: lag?,
        theiler: theiler?,
        max_steps: max_steps?,
        dt,
        queries,
        seed,
        ..Default::default()
    };
    let series = x.one()?;
    fields(
        options.py(),
        &run(options.py(), series.len(), |progress| {
            lib::lyapunov_exponent(series, &LyapunovOptions { progress, ..given })
        })?,
    )
}
