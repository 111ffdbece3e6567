//! The results, as Markdown tables.

use crate::{
    measures::{MEASURES, Measure},
    trial::{LENGTHS, LONGEST_SHORT, NATURES, Trial},
};

/// Each band's name, and the most measurement noise in it.
const NOISE_BANDS: [(&str, f64); 4] =
    [("no noise", 0.0), ("noise up to 1%", 0.01), ("noise of 1% to 5%", 0.05), ("more noise", f64::INFINITY)];
const PROBABILITY_EDGES: [f64; 8] = [0.0, 0.02, 0.1, 0.3, 0.7, 0.9, 0.98, 1.0];

pub fn print_all(trials: &[Trial]) {
    let (short, long): (Vec<&Trial>, Vec<&Trial>) =
        trials.iter().partition(|trial| trial.samples() <= LONGEST_SHORT);
    for (name, trials) in [(format!("up to {LONGEST_SHORT}"), short), (format!("over {LONGEST_SHORT}"), long)]
    {
        print_verdicts(&format!("Verdicts, on {name} samples"), &trials);
        print_calibration(&format!("The probability of chaos, on {name} samples"), &trials);
    }
    MEASURES.iter().for_each(|measure| print_measure(measure, trials));
}

fn print_head<'a>(title: &str, first: &str, columns: impl IntoIterator<Item = &'a str>) {
    let columns: Vec<&str> = columns.into_iter().collect();
    println!("\n### {title}\n\n| {first} | Cases | {} |", columns.join(" | "));
    println!("|---|--:|{}", "--:|".repeat(columns.len()));
}

/// A row with no cases is left out.
fn print_row(name: &str, cases: usize, cells: impl IntoIterator<Item = String>) {
    if cases > 0 {
        println!("| {name} | {cases} | {} |", Vec::from_iter(cells).join(" | "));
    }
}

fn share(hits: impl Iterator<Item = bool>) -> String {
    match hits.fold((0, 0), |(yes, all), hit| (yes + u32::from(hit), all + 1)) {
        (_, 0) => "-".into(),
        (yes, all) => format!("{:.1}%", 100.0 * f64::from(yes) / f64::from(all)),
    }
}

/// How many series of each nature got each verdict.
fn print_verdicts(title: &str, trials: &[&Trial]) {
    print_head(title, "Truth", NATURES.iter().map(|(_, name)| *name).chain(["unknown"]));
    for (nature, name) in NATURES {
        let own = || trials.iter().filter(|trial| trial.truth.nature == nature);
        let verdicts = NATURES.iter().map(|&(verdict, _)| Some(verdict)).chain([None]);
        let count = |verdict| own().filter(|trial| trial.dynamics() == verdict).count().to_string();
        print_row(name, own().count(), verdicts.map(count));
    }
}

/// A probability is calibrated if the last two columns agree.
fn print_calibration(title: &str, trials: &[&Trial]) {
    print_head(title, "Probability", ["Its mean", "Truly chaotic"]);
    let answer = |trial: &&Trial| Some((trial.number("/chaos_probability")?, trial.is_chaotic()));
    let answers: Vec<(f64, bool)> = trials.iter().filter_map(answer).collect();
    for &[low, high] in PROBABILITY_EDGES.array_windows() {
        let own = || answers.iter().filter(|&&(chance, _)| low <= chance && (chance < high || high == 1.0));
        let mean = own().map(|(chance, _)| chance).sum::<f64>() / own().count() as f64;
        let cells = [format!("{:.1}%", 100.0 * mean), share(own().map(|&(_, is_chaotic)| is_chaotic))];
        print_row(&format!("{low} to {high}"), own().count(), cells);
    }
    let silent = || trials.iter().filter(|trial| answer(trial).is_none());
    print_row("None given", silent().count(), ["-".into(), share(silent().map(|trial| trial.is_chaotic()))]);
}

fn print_measure(measure: &Measure, trials: &[Trial]) {
    print_head(
        measure.title,
        "Series",
        ["Answered"].into_iter().chain(measure.checks.iter().map(|(name, _)| *name)),
    );
    let row = |name: String, keep: &dyn Fn(&Trial) -> bool| {
        let kept: Vec<&Trial> =
            trials.iter().filter(|trial| (measure.applies)(trial) && keep(trial)).collect();
        let is_answered = |trial: &&Trial| measure.checks.iter().any(|(_, check)| check(trial).is_some());
        let rates = measure.checks.iter().map(|(_, check)| share(kept.iter().copied().filter_map(check)));
        print_row(&name, kept.len(), [share(kept.iter().map(is_answered))].into_iter().chain(rates));
    };
    for len in LENGTHS {
        row(format!("{len} samples"), &|trial| trial.samples() == len);
    }
    let band_of = |trial: &Trial| NOISE_BANDS.iter().position(|&(_, most)| trial.truth.noise <= most);
    for (band, (name, _)) in NOISE_BANDS.iter().enumerate() {
        let is_in_band = |trial: &Trial| trial.samples() > LONGEST_SHORT && band_of(trial) == Some(band);
        row(format!("Over {LONGEST_SHORT} samples, {name}"), &is_in_band);
    }
    row("All".into(), &|_| true);
}
