//! Whether probabilities mean what they say.

const EDGES: [f64; 8] = [0.0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98];

/// Prints how often the event happened in each band of probability. A case is a probability and its outcome.
pub fn print(cases: &[(f64, bool)]) {
    println!("\n| Probability | Cases | Mean | Came true |\n|---|---|---|---|");
    for (at, &low) in EDGES.iter().enumerate() {
        let high = EDGES.get(at + 1).copied().unwrap_or(f64::INFINITY);
        let band: Vec<_> = cases.iter().filter(|(chance, _)| (low..high).contains(chance)).collect();
        let count = band.len();
        let mean = band.iter().map(|(chance, _)| chance).sum::<f64>() / count as f64;
        let share = band.iter().filter(|(_, happened)| *happened).count() as f64 / count as f64;
        println!("| {low} to {} | {count} | {mean:.3} | {share:.3} |", high.min(1.0));
    }
}
