//! Builds an index on delay vectors and finds the `dim + 1` nearest of as many other vectors, on one thread.

use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use ntsa_benches::{LORENZ_LAG, Signal, seconds};
use ntsa_neighbors::{Eligibility, Euclidean, Points, StaticIndex};

const REPEATS: usize = 3;

/// Prints one row, and returns how many times faster we are.
fn compare<const DIM: usize>(signal: Signal, len: usize) -> f64 {
    let series = signal.series(2 * len + DIM * LORENZ_LAG);
    let vectors: Vec<[f64; DIM]> =
        (0..2 * len).map(|row| std::array::from_fn(|c| series[row + c * LORENZ_LAG])).collect();
    let (library, queries) = vectors.split_at(len);
    let k = NonZero::<usize>::MIN.saturating_add(DIM);
    let theirs = || {
        let tree = ImmutableKdTree::<f64, DIM>::new_from_slice(library).expect("finite points");
        let farthest =
            |query| tree.query(query).nearest_n::<SquaredEuclidean<f64>>(k).execute()[DIM].distance.sqrt();
        queries.iter().map(farthest).sum::<f64>()
    };
    let ours = || {
        let [library, queries] = [library, queries]
            .map(|rows| Points::from_rows(rows.as_flattened(), DIM).expect("finite points"));
        let rows: Vec<usize> = queries.rows().collect();
        let table = StaticIndex::new(&library).nearest_batch(
            Euclidean,
            &queries,
            &rows,
            k.get(),
            &Eligibility::default(),
        );
        table
            .map(|table| rows.iter().map(|&query| table.get(query).1[DIM]).sum::<f64>())
            .expect("a valid search")
    };
    assert!((ours() / theirs() - 1.0).abs() < 1e-12, "the answers differ");
    let times = (0..REPEATS).map(|_| (seconds(theirs), seconds(ours)));
    let (theirs, ours) =
        times.fold((f64::MAX, f64::MAX), |best, time| (best.0.min(time.0), best.1.min(time.1)));
    println!(
        "| {signal:?} | {len} | {DIM} | {:.1} | {:.1} | {:.1}x |",
        1e3 * theirs,
        1e3 * ours,
        theirs / ours
    );
    theirs / ours
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    println!("| Data | Points | Dim | kiddo, ms | ntsa, ms | Ratio |\n|---|--:|--:|--:|--:|--:|");
    let dims = [compare::<2>, compare::<3>, compare::<4>, compare::<6>, compare::<10>, compare::<16>];
    let mut ratios = Vec::new();
    for signal in [Signal::Clean, Signal::Noisy] {
        for len in [10_000, 100_000] {
            ratios.extend(dims.map(|compare| compare(signal, len)));
        }
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("\nGeometric mean {mean:.2}x, lowest {:.2}x", ratios.iter().copied().fold(f64::MAX, f64::min));
    Ok(())
}
