//! Which kernels and jobs give the wanted measures. Each runs once for a window, however many it gives.

use super::{kernels::KERNELS, of_jobs};
use crate::job::{Common, Result, usage};

const DEFAULT_MEASURES: [&str; 4] =
    ["sample_entropy", "permutation_entropy", "dfa_alpha", "higuchi_dimension"];

/// What is passed to every measure that has such an option.
#[derive(Debug, Clone, Copy)]
pub(super) struct Settings {
    pub dim: Option<usize>,
    pub lag: Option<usize>,
    pub radius: Option<f64>,
}

/// What a kernel or a job found in one window.
pub(super) struct Outcome {
    pub values: Vec<Option<f64>>,
    /// Why some are missing.
    pub reason: Option<String>,
}

pub(super) type Measurer = Box<dyn Fn(&[f64], &Common) -> Result<Outcome> + Sync>;

/// A kernel or a job, and the measures that are wanted of it.
struct Source {
    run: Measurer,
    wanted: Vec<Wanted>,
}

struct Wanted {
    /// Its position among the values of the source's [`Outcome`].
    value: usize,
    /// Its position among the plan's names.
    place: usize,
}

pub(super) struct Plan {
    /// The measures, in the order given and without repeats.
    pub names: Vec<String>,
    sources: Vec<Source>,
}

impl Plan {
    pub fn new(lists: &[String], settings: Settings) -> Result<Self> {
        let mut names: Vec<String> = Vec::new();
        for name in lists.iter().flat_map(|list| list.split(',')).map(str::trim) {
            if !is_known(name) {
                return usage(unknown(name));
            }
            if !names.iter().any(|own| own == name) {
                names.push(name.into());
            }
        }
        if names.is_empty() {
            names = DEFAULT_MEASURES.map(String::from).into();
        }

        let mut sources = Vec::new();
        for kernel in &KERNELS {
            let wanted = |(place, name): (usize, &String)| {
                Some(Wanted { value: kernel.names.iter().position(|own| own == name)?, place })
            };
            let run = kernel.run;
            sources.push(Source {
                run: Box::new(move |samples, common| run(samples, settings, common.progress.clone())),
                wanted: names.iter().enumerate().filter_map(wanted).collect(),
            });
        }
        sources.retain(|source| !source.wanted.is_empty());
        for job in of_jobs::all() {
            let field = |(place, name): (usize, &String)| {
                Some((place, name.strip_prefix(job.name)?.strip_prefix('.')?.to_owned()))
            };
            let (places, fields): (Vec<_>, Vec<_>) = names.iter().enumerate().filter_map(field).unzip();
            if !places.is_empty() {
                let wanted = places.into_iter().enumerate().map(|(value, place)| Wanted { value, place });
                sources.push(Source { run: (job.measurer)(fields, settings)?, wanted: wanted.collect() });
            }
        }
        Ok(Self { names, sources })
    }

    /// Writes the measures that a window has into `row`, and says why it lacks the others.
    ///
    /// Only cancellation is an error.
    pub fn measure(&self, samples: &[f64], common: &Common, row: &mut [f64]) -> Result<Option<String>> {
        // Each reason once, with the measures that it holds for.
        let mut faults: Vec<(String, Vec<&str>)> = Vec::new();
        for source in &self.sources {
            let outcome = match (source.run)(samples, common) {
                Ok(outcome) => outcome,
                Err(error) if error.is_cancelled() => return Err(error),
                Err(error) => Outcome { values: Vec::new(), reason: Some(error.to_string()) },
            };
            for &Wanted { value, place } in &source.wanted {
                if let Some(value) =
                    outcome.values.get(value).copied().flatten().filter(|own| own.is_finite())
                {
                    row[place] = value;
                    continue;
                }
                let reason = outcome.reason.as_deref().unwrap_or("none was found");
                match faults.iter_mut().find(|(own, _)| own == reason) {
                    Some((_, names)) => names.push(&self.names[place]),
                    None => faults.push((reason.into(), vec![&self.names[place]])),
                }
            }
        }
        let sentences = faults.iter().map(|(reason, names)| format!("{}: {reason}", names.join(", ")));
        Ok((!faults.is_empty()).then(|| Vec::from_iter(sentences).join("; ")))
    }
}

/// Of a job's number, only the job is looked at here.
fn is_known(name: &str) -> bool {
    match name.split_once('.') {
        Some((job, _)) => of_jobs::all().iter().any(|own| own.name == job),
        None => KERNELS.iter().any(|kernel| kernel.names.contains(&name)),
    }
}

fn unknown(name: &str) -> String {
    let measures = Vec::from_iter(KERNELS.iter().flat_map(|kernel| kernel.names).copied()).join(", ");
    format!(
        "there is no measure `{}`; choose from {measures}, or give a number of any job on one series as \
         JOB.FIELD, such as analyze.chaos_probability or lag.lag",
        ntsa_table::excerpt(name.as_bytes())
    )
}
