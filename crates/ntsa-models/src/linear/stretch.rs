//! The samples that parameters are estimated from.

use crate::Site;

/// Parameters gain little from more samples than this, unless the season is long.
const ENOUGH: usize = 2400;
const ENOUGH_CYCLES: f64 = 12.0;
const MOST_FOR_A_SEASON: f64 = 120_000.0;
/// What a site keeps, however many others there are.
const LEAST_PER_SITE: usize = 400;
const MOST_SAMPLES_OF_MANY_SITES: usize = 20_000;

/// Consecutive samples of one site, with NaN for those missing.
#[derive(Debug, Clone)]
pub(super) struct Stretch {
    pub values: Vec<f64>,
    /// The time of the first value.
    pub start: usize,
}

impl Stretch {
    /// The latest samples of each site, from a known one to a known one.
    pub fn recent(sites: &[Site], period: Option<f64>) -> Vec<Self> {
        let for_season = (ENOUGH_CYCLES * period.unwrap_or(0.0)).min(MOST_FOR_A_SEASON) as usize;
        let share = (ENOUGH / sites.len().max(1)).max(LEAST_PER_SITE).max(for_season);
        let mut stretches = Vec::new();
        let mut total = 0;
        for site in sites {
            let x = site.target();
            let known = (0..x.len()).rev().filter(|&i| !x[i].is_nan()).take(share);
            let (Some(last), Some(first)) = (known.clone().next(), known.last()) else { continue };
            stretches.push(Self { values: x[first..=last].to_vec(), start: site.start.wrapping_add(first) });
            total += last + 1 - first;
            if total >= MOST_SAMPLES_OF_MANY_SITES {
                break;
            }
        }
        stretches
    }

    /// The samples that are not missing, of all the stretches.
    pub fn known(stretches: &[Self]) -> impl Iterator<Item = f64> + Clone {
        stretches.iter().flat_map(|stretch| &stretch.values).copied().filter(|x| !x.is_nan())
    }

    /// The time of the value at `position`.
    pub fn time(&self, position: usize) -> usize {
        self.start.wrapping_add(position)
    }

    /// How many values make up the given `share` of the stretch.
    pub fn count(&self, share: f64) -> usize {
        (self.values.len() as f64 * share).round() as usize
    }

    /// The first `share` of the stretch, with `f` applied to each value.
    pub fn head(&self, share: f64, f: impl Fn(f64) -> f64) -> Self {
        Self {
            values: self.values.iter().take(self.count(share)).map(|&x| f(x)).collect(),
            start: self.start,
        }
    }
}
