//! How often `ccm` and `network` are right, on series whose links are known. `docs/causality.md` gives the method.
//!
//! `--cases N` unlinked pairs are drawn for each setting, and a twentieth as many linked pairs and networks.

use ntsa_edm::{CcmOptions, CrossMap, Data, Error, Groups, Influence, Series, ccm, network};
use ntsa_systems::family::{Community, Setting, community};
use rayon::prelude::*;

type Failure = Box<dyn std::error::Error + Send + Sync>;

const USAGE: &str = "usage: links [--seed FIRST] [--cases N]";
const CASES: u64 = 5000;
const LENGTHS: [usize; 2] = [100, 200];
const LEVELS: [f64; 3] = [0.05, 0.01, 0.001];
/// Each network's series, links and samples.
const NETWORK_SIZE: usize = 6;
const NETWORK_LINKS: usize = 6;
const NETWORK_LEN: usize = 240;

fn main() -> Result<(), Failure> {
    let (mut first_seed, mut cases) = (0, CASES);
    let mut arguments = std::env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--seed" => first_seed = arguments.next().ok_or(USAGE)?.parse()?,
            "--cases" => cases = arguments.next().ok_or(USAGE)?.parse()?,
            _ => return Err(USAGE.into()),
        }
    }
    let seeds = Vec::from_iter(first_seed..first_seed + cases);
    let fewer = &seeds[..seeds.len().div_ceil(20)];
    println!(
        "| Setting | p ≤ 0.05 | p ≤ 0.01 | p ≤ 0.001 | Pair: found | Reversed | Network: found | False |"
    );
    println!("|---|{}", "--:|".repeat(7));
    for setting in Setting::ALL {
        let cells =
            [unlinked_pairs(setting, &seeds)?, linked_pairs(setting, fewer)?, networks(setting, fewer)?];
        println!("| {setting:?} | {} |", cells.concat().join(" | "));
    }
    Ok(())
}

/// The share of directions whose p-value reaches each level.
fn unlinked_pairs(setting: Setting, seeds: &[u64]) -> Result<Vec<String>, Error> {
    let maps = pairs(setting, 0, seeds)?.concat();
    let reaching = |level: f64| maps.iter().filter(|map| map.p_value.is_some_and(|p| p <= level)).count();
    Ok(LEVELS.map(|level| percent(reaching(level), maps.len(), 2)).into())
}

/// The shares of pairs in which the true link is claimed, and its reverse.
fn linked_pairs(setting: Setting, seeds: &[u64]) -> Result<Vec<String>, Error> {
    let pairs = pairs(setting, 1, seeds)?;
    let claimed = |way: usize| pairs.iter().filter(|maps| maps[way].influence == Influence::Drives).count();
    Ok([1, 0].map(|way| percent(claimed(way), pairs.len(), 0)).into())
}

fn pairs(setting: Setting, links: usize, seeds: &[u64]) -> Result<Vec<[CrossMap; 2]>, Error> {
    // Ten libraries of each size are enough for the test of convergence, and far quicker than 100.
    let options = CcmOptions { samples: Some(10), ..CcmOptions::default() };
    let run = |&seed: &u64| {
        let drawn = community(setting, 2, links, LENGTHS[seed as usize % LENGTHS.len()], seed);
        on_calendar(&drawn, |series| ccm(Data::from(series[0]).with_targets([series[1]]), &options))
    };
    seeds.par_iter().map(run).collect()
}

/// The share of true links that are found, and the share of those found that are false.
fn networks(setting: Setting, seeds: &[u64]) -> Result<Vec<String>, Error> {
    let run = |&seed: &u64| {
        let drawn = community(setting, NETWORK_SIZE, NETWORK_LINKS, NETWORK_LEN, seed);
        let links = on_calendar(&drawn, |series| network(series, &Default::default()))?.links;
        let is_true =
            |source, target| drawn.links.iter().any(|own| (own.source, own.target) == (source, target));
        Ok(Vec::from_iter(
            links.iter().filter(|link| link.found).map(|link| is_true(link.source, link.target)),
        ))
    };
    let found = seeds.par_iter().map(run).collect::<Result<Vec<_>, Error>>()?.concat();
    let right = found.iter().filter(|&&is_true| is_true).count();
    Ok(vec![percent(right, NETWORK_LINKS * seeds.len(), 0), percent(found.len() - right, found.len(), 1)])
}

fn on_calendar<T>(drawn: &Community, ask: impl Fn(&[Series]) -> Result<T, Error>) -> Result<T, Error> {
    let first_times = vec![0; drawn.site_starts.len()];
    let groups = Groups::starting_at(&drawn.site_starts)?.with_calendar(&first_times)?;
    ask(&Vec::from_iter(drawn.series.iter().map(|values| Series::new(values).with_groups(groups))))
}

fn percent(part: usize, whole: usize, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * part as f64 / whole.max(1) as f64)
}
