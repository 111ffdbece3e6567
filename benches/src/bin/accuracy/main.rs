//! How often `analyze` is right, over many systems and noises. `docs/accuracy.md` gives the method.
//!
//! `--tuning` runs the half that thresholds are set on, and not the held-out half. `--cases` prints each
//! analysis as a line of JSON instead of the tables.

mod cases;
mod judge;
#[path = "../../../../crates/ntsa-systems/tests/support/lyapunov.rs"]
mod lyapunov;

use std::collections::BTreeMap;

use cases::{Case, LENGTHS, NOISE_LEVELS, Source};
use judge::{Outcome, Truth, judge};
use ntsa_analysis::{Analysis, analyze};
use ntsa_systems::{Simulation, System};
use rayon::prelude::*;

type Failure = Box<dyn std::error::Error + Send + Sync>;

struct Trial {
    case: Case,
    analysis: Analysis,
    truth: Option<Truth>,
    outcome: Outcome,
}

impl Trial {
    /// The observation noise; none for a series that is noise itself.
    fn level(&self) -> Option<f64> {
        if let Source::System { level, .. } = self.case.source { Some(level) } else { None }
    }

    fn is_covered(&self) -> Option<bool> {
        let found = self.analysis.correlation_dimension?;
        Some((found.low..=found.high).contains(&self.truth?.d2))
    }

    /// The Lyapunov exponent that was found, over the true one.
    fn exponent_ratio(&self) -> Option<f64> {
        let found = self.analysis.lyapunov.as_ref()?.exponent?.per_sample;
        Some(match self.case.source {
            Source::System { system, pace, .. } if system.is_chaotic() => {
                found / (self.truth?.lyapunov * system.default_step() * pace)
            }
            _ => f64::INFINITY,
        })
    }
}

fn truth(system: System) -> Result<Truth, Failure> {
    let start = system.simulate(1, &Simulation::default())?.states.iter().copied().collect();
    Ok(Truth {
        d2: cases::true_dimension(system)?,
        lyapunov: lyapunov::largest(system, start, &[], 200_000)?,
    })
}

fn main() -> Result<(), Failure> {
    let has = |flag: &str| std::env::args().any(|argument| argument == flag);
    let truths = System::ALL.par_iter().map(|&system| Ok((system.to_string(), truth(system)?)));
    let truths: BTreeMap<String, Truth> = truths.collect::<Result<_, Failure>>()?;
    let mut cases = cases::all();
    cases.retain(|case| case.held_out != has("--tuning"));
    let run = |&case: &Case| {
        let (analysis, truth) =
            (analyze(&case.series()?, &Default::default())?, truths.get(&case.name()).copied());
        Ok(Trial { case, outcome: judge(&case, &analysis, truth), analysis, truth })
    };
    let trials: Vec<Trial> = cases.par_iter().with_max_len(1).map(run).collect::<Result<_, Failure>>()?;
    if has("--cases") {
        for trial @ Trial { case, analysis, truth, outcome } in &trials {
            let line = serde_json::json!({
                "name": case.name(), "samples": case.len, "noise": trial.level(), "outcome": format!("{outcome:?}"),
                "d2": truth.map(|truth| truth.d2), "exponent_ratio": trial.exponent_ratio(), "analysis": analysis,
            });
            println!("{line}");
        }
    } else {
        print_tables(&trials);
    }
    Ok(())
}

fn share(hits: impl Iterator<Item = bool>) -> String {
    match hits.fold((0, 0), |(yes, all), hit| (yes + u32::from(hit), all + 1)) {
        (_, 0) => "-".into(),
        (yes, all) => format!("{:.1}%", 100.0 * f64::from(yes) / f64::from(all)),
    }
}

fn print_tables(trials: &[Trial]) {
    println!(
        "| Series | Cases | Right | Partial | Inconclusive | Wrong | D2 in interval | λ found | λ within 10% |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let row = |name: String, keep: &dyn Fn(&Trial) -> bool| {
        let kept: Vec<&Trial> = trials.iter().filter(|trial| keep(trial)).collect();
        let of = |outcome: Outcome| share(kept.iter().map(|trial| trial.outcome == outcome));
        let cells = [
            kept.len().to_string(),
            of(Outcome::Right),
            of(Outcome::Partial),
            of(Outcome::Inconclusive),
            share(kept.iter().map(|trial| matches!(trial.outcome, Outcome::Wrong(_)))),
            share(kept.iter().filter_map(|trial| trial.is_covered())),
            share(kept.iter().map(|trial| trial.exponent_ratio().is_some())),
            share(kept.iter().filter_map(|trial| Some((trial.exponent_ratio()? - 1.0).abs() <= 0.1))),
        ];
        println!("| {name} | {} |", cells.join(" | "));
    };
    for len in LENGTHS {
        row(format!("Clean systems, {len} samples"), &|trial| {
            trial.level() == Some(0.0) && trial.case.len == len
        });
    }
    for level in &NOISE_LEVELS[1..] {
        row(format!("Systems with {}% noise", 100.0 * level), &|trial| trial.level() == Some(*level));
    }
    row("Linear noises".into(), &|trial| matches!(trial.case.source, Source::Noise(_)));
    row("Nonlinear noises".into(), &|trial| matches!(trial.case.source, Source::NonlinearNoise(..)));
    row("All".into(), &|_| true);

    let mut faults: BTreeMap<&str, BTreeMap<String, usize>> = BTreeMap::new();
    for trial in trials {
        if let Outcome::Wrong(fault) = trial.outcome {
            *faults.entry(fault).or_default().entry(trial.case.name()).or_default() += 1;
        }
    }
    println!();
    faults.iter().for_each(|(fault, counts)| println!("Wrong, {fault}: {counts:?}"));
}
