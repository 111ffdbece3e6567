//! The numbers of any job on one series, as measures such as `analyze.chaos_probability`.
//!
//! A job's numbers are its main numbers and those in its JSON. No type lists their names, so they are read once
//! from its answer on a short chaotic series, in which nearly everything that a job looks for is found.

use std::{collections::BTreeMap, iter::successors, sync::Mutex};

use clap::Command;
use ntsa_table::{Table, excerpt};

use super::{
    numbers::Numbers,
    plan::{Measurer, Outcome, Settings},
    question::Features,
};
use crate::{
    job::{Answer, Explain, Job, JobError, Result, usage},
    jobs::{Visitor, visit_all},
    show::Kind,
};

const SPECIMEN_SAMPLES: usize = 1000;

/// A job whose type is forgotten.
pub(super) struct AnyJob {
    pub name: &'static str,
    /// Checks the names of the wanted fields, and gives what measures them in that order.
    pub measurer: fn(Vec<String>, Settings) -> Result<Measurer>,
}

pub(super) fn all() -> Vec<AnyJob> {
    struct Listing(Vec<AnyJob>);
    impl Visitor for Listing {
        fn visit<J: Job>(&mut self) {
            if J::NAME != Features::NAME {
                self.0.push(AnyJob { name: J::NAME, measurer: measurer::<J> });
            }
        }
    }
    let mut listing = Listing(Vec::new());
    visit_all(&mut listing);
    listing.0
}

fn measurer<J: Job>(fields: Vec<String>, settings: Settings) -> Result<Measurer> {
    let choices = field_names::<J>()?;
    if let Some(field) = fields.iter().find(|field| !choices.contains(field)) {
        let (job, field, choices) = (J::NAME, excerpt(field.as_bytes()), choices.join(", "));
        return usage(format!("there is no measure `{job}.{field}`; the numbers of {job} are {choices}"));
    }
    let job = with_settings::<J>(settings)?;
    Ok(Box::new(move |samples, common| {
        let numbers = numbers_of(&job.run_with(&Table::from_series("x", samples.into()), common)?);
        let values = fields.iter().map(|field| numbers.values.get(field).copied().flatten()).collect();
        Ok(Outcome { values, reason: numbers.reason })
    }))
}

/// The job as the command would have it, given those of the settings that are options of it.
fn with_settings<J: Job>(Settings { dim, lag, radius }: Settings) -> Result<J> {
    let command = J::augment_args(Command::new(J::NAME)).no_binary_name(true);
    let given = [
        ("dim", dim.map(|dim| dim.to_string())),
        ("lag", lag.map(|lag| lag.to_string())),
        ("radius", radius.map(|radius| radius.to_string())),
    ];
    let is_option = |name: &str| command.get_arguments().any(|option| option.get_long() == Some(name));
    let own = given.into_iter().filter(|(name, _)| is_option(name));
    let arguments = Vec::from_iter(own.filter_map(|(name, value)| Some(format!("--{name}={}", value?))));
    let job = command.try_get_matches_from(&arguments).and_then(|matches| J::from_arg_matches(&matches));
    job.map_err(|_| JobError::Usage(format!("{} cannot take {}", J::NAME, arguments.join(" "))))
}

fn numbers_of<T: Explain>(answer: &Answer<T>) -> Numbers {
    let mut numbers = Numbers::of(&answer.found);
    for column in answer.main_numbers().columns() {
        if matches!(column.kind, Kind::Number | Kind::Count | Kind::Flag) {
            let known = numbers.values.entry(column.name.clone()).or_default();
            *known = known.or(column.values.first().copied());
        }
    }
    numbers
}

fn field_names<J: Job>() -> Result<Vec<String>> {
    // The lock is not held while the job runs: its thread may take up other work that comes here too.
    static KNOWN: Mutex<BTreeMap<&str, Vec<String>>> = Mutex::new(BTreeMap::new());
    if let Some(names) = KNOWN.lock().ok().and_then(|known| known.get(J::NAME).cloned()) {
        return Ok(names);
    }
    let Ok(answer) = J::default().run(&specimen()) else {
        return usage(format!("{} gives no measures, since it does not work on one series alone", J::NAME));
    };
    let names = Vec::from_iter(numbers_of(&answer).values.into_keys());
    if let Ok(mut known) = KNOWN.lock() {
        known.insert(J::NAME, names.clone());
    }
    Ok(names)
}

/// Hénon's map, from a point on its attractor.
fn specimen() -> Table {
    let orbit =
        successors(Some((0.6314, 0.1894)), |&(x, y): &(f64, f64)| Some((1.0 - 1.4 * x * x + y, 0.3 * x)));
    Table::from_series("x", orbit.map(|(x, _)| x).take(SPECIMEN_SAMPLES).collect())
}
