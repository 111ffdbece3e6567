use ntsa_analysis::{Analysis, AnalysisOptions, Series, TimeStep};
use ntsa_report::{Subject, analysis_page};
use pyo3::prelude::*;

use crate::{
    input::{Columns, Options},
    output::{Fields, fields},
    run::run_on,
};

fn analysis(series: Series, options: &Options) -> PyResult<Analysis> {
    let (lag, theiler, seed, unit) =
        (options.get("lag")?, options.get("theiler")?, options.or("seed", 0)?, options.get("time_unit")?);
    let time_step = options.get("dt")?.map(|size| TimeStep { size, unit });
    run_on(options.py(), options.get("threads")?, usize::MAX, |progress| {
        ntsa_analysis::analyze(series, &AnalysisOptions { lag, theiler, time_step, seed, progress })
    })
}

#[pyfunction]
pub fn analyze<'py>(x: Columns<'py>, options: Options<'py>) -> Fields<'py> {
    let found = analysis(x.one()?, &options)?;
    let result = fields(options.py(), &found)?;
    result.set_item("summary", found.to_string()).map(|()| result)
}

/// Analyses the series again, which gives the same bits, so that a result need hold nothing native.
#[pyfunction]
pub fn report(x: Columns, options: Options) -> PyResult<String> {
    let (series, name) = (x.one()?, options.need::<String>("name")?);
    let found = analysis(series, &options)?;
    Ok(analysis_page(&Subject { step: found.time_step.clone(), ..Subject::new(&name, series) }, &found)
        .to_string())
}
