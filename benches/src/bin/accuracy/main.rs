//! How often `analyze` is right, on random series whose nature is known. `docs/accuracy.md` gives the method.
//!
//! `--cases N` series are drawn, from the seeds that start at `--seed S`. `--json` prints each as a line of JSON
//! instead of the tables.

mod measures;
mod tables;
mod trial;

use rayon::prelude::*;
use trial::Trial;

type Failure = Box<dyn std::error::Error + Send + Sync>;

const USAGE: &str = "usage: accuracy [--seed FIRST] [--cases N] [--json]";
/// Far from the seeds on which anything was fitted.
const FIRST_SEED: u64 = 1_000_000_000;
const CASES: u64 = 2000;

fn main() -> Result<(), Failure> {
    let (mut first_seed, mut cases, mut as_json) = (FIRST_SEED, CASES, false);
    let mut arguments = std::env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--seed" => first_seed = arguments.next().ok_or(USAGE)?.parse()?,
            "--cases" => cases = arguments.next().ok_or(USAGE)?.parse()?,
            "--json" => as_json = true,
            _ => return Err(USAGE.into()),
        }
    }
    let seeds: Vec<u64> = (first_seed..first_seed.saturating_add(cases)).collect();
    let trials: Vec<Trial> =
        seeds.par_iter().with_max_len(1).map(|&seed| Trial::run(seed)).collect::<Result<_, _>>()?;
    if as_json {
        trials.iter().for_each(|trial| println!("{}", trial.to_json()));
    } else {
        println!("{cases} series, from seed {first_seed}. Each rate is among the answers given.");
        tables::print_all(&trials);
    }
    Ok(())
}
