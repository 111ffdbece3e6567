//! The seasons that a set of series has. If any of them has one, every test allows for it.

use ntsa_embedding::Series;
use ntsa_models::drivers::surprises;
use rayon::prelude::*;

use crate::find_period;

const MOST_SEASONS: usize = 3;
/// Two periods are one if they slip by less than this many cycles over the whole series.
const SLIP: f64 = 0.5;

/// The `known` period, and then those of the strict cycles that most series have.
pub(super) fn seasons(series: &[Series], known: Option<f64>) -> Vec<f64> {
    let len = series.first().map_or(0, Series::longest_group) as f64;
    let is_same = |period: f64, other: f64| (len / period - len / other).abs() < SLIP;
    let mut found: Vec<f64> = series.par_iter().flat_map_iter(|&own| cycles(own)).collect();
    found.sort_by(f64::total_cmp);
    let mut alike: Vec<&[f64]> = found.chunk_by(|&period, &next| is_same(period, next)).collect();
    alike.sort_by_key(|periods| std::cmp::Reverse((periods.len(), periods[0] as usize)));

    let mut seasons = Vec::from_iter(known);
    for period in alike.into_iter().map(|periods| periods[periods.len() / 2]) {
        if seasons.len() < MOST_SEASONS && !seasons.iter().any(|&season| is_same(season, period)) {
            seasons.push(period);
        }
    }
    seasons
}

/// The periods of the strongest strict cycle in a series, and of that in its forecast errors. A series with no
/// spectrum has neither, and is reported where it is tested.
fn cycles(series: Series) -> impl Iterator<Item = f64> {
    let errors = Series { values: &surprises(series), ..series };
    let [plain, hidden] = [series, errors].map(|own| find_period(own).ok().flatten());
    plain.into_iter().chain(hidden)
}
