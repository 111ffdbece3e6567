//! Tells a map from a sampled flow where the curves cannot: some maps have a slowly falling autocorrelation.
//!
//! What a linear fit cannot say about the next sample is tiny for a well-sampled flow, and random for a
//! noisy one. Only for a map is it both large and shared by neighbouring states.

use ntsa_neighbors::{Eligibility, Euclidean, Points, Progress, StaticIndex};

use crate::{Autoregression, Error, Samples, dimension::NextValues, embed::complete_starts, random};

/// Past values in the linear fit.
const ORDER: usize = 4;
/// Rows that are looked at.
const ROWS: usize = 4000;
const NEIGHBOURS: usize = 4;
/// The deterministic part of a step, in standard deviations, from which a series may be a map.
const ROUGH: f64 = 0.08;

/// Whether lag 1 should replace `rival`, the lag that the curves suggest.
pub(super) fn needs_lag_one(
    samples: &Samples,
    rival: Option<usize>,
    progress: &Progress,
) -> Result<bool, Error> {
    if nonlinear_step(samples)? < ROUGH {
        return Ok(false);
    }
    let Some(rival) = rival else { return Ok(true) };
    let theiler = samples.time_scale().theiler;
    let false_share = |lag| -> Result<f64, Error> {
        let search =
            NextValues { samples, lag, theiler, queries: ROWS / 2, seed: 0, progress: progress.nested() };
        let mut sum = 0.0;
        for dim in 2..=4 {
            sum += search.at(Euclidean, dim)?.false_fraction(samples.deviation, 10.0, 2.0).unwrap_or(1.0);
        }
        Ok(sum)
    };
    Ok(false_share(1)? < false_share(rival)?)
}

/// The size of the part of the next sample that neighbours foresee and a linear fit does not, less three
/// standard errors.
fn nonlinear_step(samples: &Samples) -> Result<f64, Error> {
    let values = samples.values();
    let rows = random::draw(&complete_starts(samples.series(), ORDER + 1, 1)?, ROWS, random::stream(0, 0));
    if rows.len() < 10 * NEIGHBOURS {
        return Ok(0.0);
    }
    let past = Points::delays(values, ORDER, 1)?;
    let fit = Autoregression::fit(&past, &rows, |row| values[row + ORDER])?;
    let residual = |row: usize| (values[row + ORDER] - fit.predict(past.point(row))) / samples.deviation;

    let recent = Points::delays(&values[1..], ORDER - 1, 1)?;
    let rule = Eligibility { groups: samples.series().groups, ..Eligibility::theiler(ORDER) };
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
    Ok((covariance - 3.0 * error).max(0.0).sqrt())
}
