//! Tells a map from a sampled flow where the curves cannot: some maps have a slowly falling autocorrelation.
//!
//! What a linear fit cannot say about the next sample is tiny for a well-sampled flow, and random for a
//! noisy one. For a map it is both large and shared by neighbouring states. So it is for a spiky or stiff flow,
//! but that keeps its direction for many samples between its jumps, while a map turns every few steps.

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
/// A turn is a retreat by this many standard deviations, which measurement noise seldom makes.
const RETREAT: f64 = 0.25;
/// A series that turns within this many samples, on average, is too quick for a well-sampled flow.
const QUICK_SWING: f64 = 6.0;
/// One that takes more than this many is a flow.
const SLOW_SWING: f64 = 12.0;
/// In between, the deterministic part of a map's step must be this large.
const VERY_ROUGH: f64 = 0.25;

pub(super) fn steps_like_a_map(samples: &Samples) -> Result<bool, Error> {
    let least_step = match samples_per_swing(samples) {
        ..=QUICK_SWING => ROUGH,
        ..=SLOW_SWING => VERY_ROUGH,
        _ => return Ok(false),
    };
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
    Ok(covariance - 3.0 * error >= least_step * least_step && covariance >= FORESEEN * variance)
}

/// The mean number of samples from one turn to the next.
fn samples_per_swing(samples: &Samples) -> f64 {
    let retreat = RETREAT * samples.deviation();
    let mut swings = 0;
    for group in samples.series().group_ranges() {
        // How far the series has gone in its present direction, which is 1 or -1.
        let (mut direction, mut furthest) = (1.0, f64::NEG_INFINITY);
        swings += 1;
        for value in &samples.values()[group] {
            if direction * value < furthest - retreat {
                direction = -direction;
                furthest = direction * value;
                swings += 1;
            }
            furthest = furthest.max(direction * value);
        }
    }
    samples.present() as f64 / swings as f64
}

fn count_times(groups: Groups, rows: &[usize]) -> usize {
    let mut times: Vec<usize> = rows.iter().map(|&row| groups.time_of(row)).collect();
    times.sort_unstable();
    times.dedup();
    times.len()
}
