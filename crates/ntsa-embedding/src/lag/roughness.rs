//! Tells a map from a sampled flow where the curves cannot: some maps have a slowly falling autocorrelation.
//!
//! What a linear fit cannot say about the next sample is tiny for a well-sampled flow, and random for a
//! noisy one. Only for a map is it both large and shared by neighbouring states.

use ntsa_neighbors::{Eligibility, Euclidean, Groups, Points, StaticIndex};

use crate::{Autoregression, Error, Samples, embed::complete_starts, random};

/// Past values in the linear fit.
const ORDER: usize = 4;
/// Rows that are looked at.
const ROWS: usize = 4000;
const NEIGHBOURS: usize = 4;
/// The deterministic part of a step, in standard deviations, from which a series may be a map.
const ROUGH: f64 = 0.08;
/// The share of what the linear fit misses that neighbours must foresee.
const FORESEEN: f64 = 0.25;

pub(super) fn steps_like_a_map(samples: &Samples) -> Result<bool, Error> {
    let values = samples.values();
    let rows = random::draw(&complete_starts(samples.series(), ORDER + 1, 1)?, ROWS, random::stream(0, 0));
    let groups = samples.series().groups;
    let times = count_times(groups, &rows);
    if times < 10 * NEIGHBOURS {
        return Ok(false);
    }
    let past = Points::delays(values, ORDER, 1)?;
    let fit = Autoregression::fit(&past, &rows, |row| values[row + ORDER])?;
    let residual = |row: usize| (values[row + ORDER] - fit.predict(past.point(row))) / samples.deviation();

    let recent = Points::delays(&values[1..], ORDER - 1, 1)?;
    let rule = Eligibility { groups, ..Eligibility::theiler(ORDER) };
    let table = StaticIndex::with_rows(&recent, &rows)?
        .nearest_batch(Euclidean, &recent, &rows, NEIGHBOURS, &rule)?;
    let shared = |(query, &row): (usize, &usize)| {
        residual(row) * table.neighbors(query).map(|other| residual(other.row)).sum::<f64>()
            / NEIGHBOURS as f64
    };
    let products: Vec<f64> = rows.iter().enumerate().map(shared).collect();
    let count = products.len() as f64;
    let covariance = products.iter().sum::<f64>() / count;
    let error = products.iter().map(|product| (product - covariance).powi(2)).sum::<f64>().sqrt() / count;
    // Sites that repeat one series give the same product many times, which makes it no surer.
    let error = error * (count / times as f64).sqrt();
    let variance = rows.iter().map(|&row| residual(row).powi(2)).sum::<f64>() / count;
    Ok(covariance - 3.0 * error >= ROUGH * ROUGH && covariance >= FORESEEN * variance)
}

fn count_times(groups: Groups, rows: &[usize]) -> usize {
    let mut times: Vec<usize> = rows.iter().map(|&row| groups.time_of(row)).collect();
    times.sort_unstable();
    times.dedup();
    times.len()
}
