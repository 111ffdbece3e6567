use ntsa_edm::{CcmOptions, Data, Dims, NonlinearityOptions, SurrogateOptions, XmapOptions};
use numpy::PyArray2;
use pyo3::{prelude::*, types::PyDict};

use crate::{
    input::{Columns, Options},
    output::{Fields, fields, matrix},
    run::{run, run_on},
};

#[pyfunction]
pub fn cross_map<'py>(embedded: Columns<'py>, estimated: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let default = CcmOptions::default();
    let given = CcmOptions {
        dim: options.get("dim")?,
        lag: options.get("lag")?,
        terms: options.terms()?,
        horizon: options.or("horizon", 0)?,
        horizons: options.get("horizons")?,
        theiler: options.get("theiler")?,
        sizes: options.get("sizes")?,
        samples: options.get("samples")?,
        surrogates: options.or("surrogates", default.surrogates)?,
        kind: options.kind()?,
        transform: options.transform()?,
        mask: options.get("mask")?,
        seed: options.or("seed", 0)?,
        ..default
    };
    let data = Data::new(embedded.all()?).with_targets(estimated.all()?);
    fields(
        options.py(),
        &run(options.py(), usize::MAX, |progress| {
            ntsa_edm::cross_map(data, &CcmOptions { progress, ..given })
        })?,
    )
}

#[pyfunction]
pub fn xmap<'py>(embedded: Columns<'py>, estimated: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let dims =
        options.get("dims")?.map(Dims::Each).or(options.get("dim")?.map(Dims::Same)).unwrap_or_default();
    let (lag, theiler, transform, mask) =
        (options.get("lag")?, options.get("theiler")?, options.transform()?, options.get("mask")?);
    let (py, embedded, estimated) = (options.py(), embedded.all()?, estimated.all()?);
    let found = run_on(py, options.get("threads")?, usize::MAX, |progress| {
        ntsa_edm::xmap(&embedded, &estimated, &XmapOptions { dims, lag, theiler, transform, mask, progress })
    })?;
    let reasons = |faults: Vec<Option<&ntsa_edm::Error>>| -> std::collections::BTreeMap<usize, String> {
        faults.into_iter().enumerate().filter_map(|(at, fault)| Some((at, fault?.to_string()))).collect()
    };
    let result = PyDict::new(py);
    result.set_item(
        "skipped_rows",
        reasons(found.embedded.iter().map(|channel| channel.as_ref().err()).collect()),
    )?;
    result.set_item("skipped_columns", reasons(found.estimated.iter().map(Option::as_ref).collect()))?;
    let channels: Vec<_> = found
        .embedded
        .iter()
        .map(|channel| channel.as_ref().ok().map(|own| (own.dim, own.lag, own.theiler)))
        .collect();
    result.set_item("embeddings", channels)?;
    result.set_item("rho", matrix(py, found.rho)?).map(|()| result)
}

#[pyfunction]
pub fn surrogates<'py>(x: Columns<'py>, options: Options<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (series, kind, count, seed) =
        (x.one()?, options.kind()?.unwrap_or_default(), options.need("count")?, options.or("seed", 0)?);
    let made = run(options.py(), series.len().saturating_mul(count), |progress| {
        ntsa_edm::surrogates(series, &SurrogateOptions { kind, count, seed, progress })
    })?;
    matrix(options.py(), made)
}

#[pyfunction]
pub fn nonlinearity_test<'py>(x: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let (series, lag, theiler, kind) =
        (x.one()?, options.get("lag")?, options.get("theiler")?, options.kind()?.unwrap_or_default());
    let (surrogates, seed) = (options.need("surrogates")?, options.or("seed", 0)?);
    let test = |progress| {
        ntsa_edm::nonlinearity_test(
            series,
            &NonlinearityOptions { lag, theiler, kind, surrogates, seed, progress },
        )
    };
    fields(options.py(), &run(options.py(), usize::MAX, test)?)
}

#[pyfunction]
pub fn find_period(py: Python, x: Columns) -> PyResult<Option<f64>> {
    let series = x.one()?;
    run(py, 0, |_| ntsa_edm::find_period(series))
}
