//! Weighs the members by how they forecast samples that they were not fitted on.

use super::member::{Member, State};
use super::season::Season;
use super::smoother::Smoother;
use super::stretch::Stretch;
use super::transform::Transform;
use super::tune;
use crate::{Error, FitOptions};

/// Each backtest fits on the first share of every stretch, and forecasts from there to the second.
const FOLDS: [(f64, f64); 2] = [(0.5, 0.75), (0.75, 1.0)];
const MOST_ORIGINS: usize = 50;
const MOST_STEPS: usize = 36;
/// Members lighter than this share of the heaviest are not worth running.
const LEAST_WEIGHT: f64 = 0.03;

/// A season's period, and how it is known.
#[derive(Debug, Clone, Copy)]
pub(super) enum Period {
    None,
    Given(f64),
    /// Found in the spectrum, so it may yet be a cycle that drifts.
    Found(f64),
}

/// A member's record in the backtests.
#[derive(Default, Clone)]
struct Trial {
    /// The error of every forecast, in the same order for each member.
    errors: Vec<f64>,
    /// The sum of the absolute errors one step ahead.
    next_error: f64,
}

/// The members with their weights, which sum to one, heaviest first.
pub(super) fn fit(
    stretches: &[Stretch],
    period: Period,
    options: &FitOptions,
) -> Result<Vec<(Member, f64)>, Error> {
    let steps = options.steps.clamp(1, MOST_STEPS);
    let mut members = Vec::new();
    let mut trials = Vec::new();
    let mut misfits = Vec::new();
    let floor = if Stretch::known(stretches).any(|x| x < 0.0) { f64::NEG_INFINITY } else { 0.0 };
    for transform in Transform::candidates(Stretch::known(stretches)) {
        let head =
            |share| stretches.iter().map(|s| s.head(share, |x| transform.apply(x))).collect::<Vec<_>>();
        let whole = head(1.0);
        let fitted = fit_members(&whole, transform, period);
        let mut records = vec![Trial::default(); fitted.len()];
        for fold in FOLDS {
            for (member, trial) in fit_members(&head(fold.0), transform, period).iter().zip(&mut records) {
                options.progress.check()?;
                let origins = (MOST_ORIGINS * if steps == 1 { 8 } else { 1 }).div_ceil(stretches.len());
                for (stretch, transformed) in stretches.iter().zip(&whole) {
                    trial.run(member, stretch, transformed, fold, Reach { origins, steps, floor });
                }
            }
        }
        let stretching: f64 = Stretch::known(stretches).map(|x| transform.slope(x).ln()).sum::<f64>()
            / Stretch::known(stretches).count() as f64;
        misfits.extend(fitted.iter().map(|member| misfit(member, &whole) - stretching));
        members.extend(fitted);
        trials.extend(records);
    }

    let count = Stretch::known(stretches).count() as f64;
    let weights = weigh(&trials, &misfits, count);
    let heaviest = weights.iter().copied().fold(0.0, f64::max);
    let mut blend: Vec<_> =
        members.into_iter().zip(weights).filter(|(_, w)| *w >= LEAST_WEIGHT * heaviest).collect();
    let total: f64 = blend.iter().map(|(_, weight)| weight).sum();
    blend.iter_mut().for_each(|(_, weight)| *weight /= total);
    blend.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(blend)
}

fn fit_members(stretches: &[Stretch], transform: Transform, period: Period) -> Vec<Member> {
    let season = match period {
        Period::None => None,
        Period::Given(period) | Period::Found(period) => Some(Season::fit(stretches, period)),
    };
    let fit = |smoother| Member::fit(stretches, transform, smoother, season.clone());
    let mut members: Vec<Member> = Smoother::candidates(season.is_some()).into_iter().map(fit).collect();
    if let Period::Found(_) = period {
        members.push(Member::fit(stretches, transform, Smoother::MEAN, None));
    }
    members
}

/// The log of the mean absolute one-step error on the fitted samples, with Akaike's allowance for the parameters.
fn misfit(member: &Member, stretches: &[Stretch]) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0);
    for stretch in stretches {
        let mut state = member.start(stretch.start, 0);
        for &z in &stretch.values {
            if state.seen > stretch.values.len().min(60) / 6 && !z.is_nan() {
                sum += (z - member.predict(&state)).abs();
                count += 1.0;
            }
            member.observe(&mut state, z);
        }
    }
    let count = f64::max(count, 1.0);
    (sum / count + 1e-12).ln() + tune("AIC", 1.0) * member.errors.freedom / count
}

fn weigh(trials: &[Trial], misfits: &[f64], count: f64) -> Vec<f64> {
    let log = |sum: f64| (sum + 1e-10).ln();
    let losses: Vec<f64> = trials
        .iter()
        .zip(misfits)
        .map(|(trial, misfit)| {
            tune("KM", 1.0) * log(trial.errors.iter().map(|e| e.abs()).sum())
                + tune("K1", 0.0) * log(trial.next_error)
                + tune("KF", 1.0) * misfit
        })
        .collect();
    let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
    let mut weights: Vec<f64> = losses.iter().map(|loss| (count.sqrt() * (least - loss)).exp()).collect();
    let total: f64 = weights.iter().sum();
    let stack = tune("STACK", 0.0);
    weights.iter_mut().for_each(|w| *w *= (1.0 - stack) / total);
    if stack > 0.0 {
        let rounds = 6;
        let mut sum = vec![0.0; trials[0].errors.len()];
        for (t, w) in trials.iter().zip(&weights) {
            for (s, e) in sum.iter_mut().zip(&t.errors) {
                *s += w * e;
            }
        }
        for _ in 0..rounds {
            let w = stack / rounds as f64;
            let loss = |t: &Trial| sum.iter().zip(&t.errors).map(|(s, e)| (s + w * e).abs()).sum::<f64>();
            let best =
                trials.iter().map(loss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |b| b.0);
            for (s, e) in sum.iter_mut().zip(&trials[best].errors) {
                *s += w * e;
            }
            weights[best] += w;
        }
    }
    weights
}

/// The extent of a backtest on one stretch.
#[derive(Clone, Copy)]
struct Reach {
    origins: usize,
    steps: usize,
    /// The lowest forecast allowed.
    floor: f64,
}

impl Trial {
    fn run(
        &mut self,
        member: &Member,
        stretch: &Stretch,
        transformed: &Stretch,
        fold: (f64, f64),
        reach: Reach,
    ) {
        let (first, end) = (stretch.count(fold.0), stretch.count(fold.1));
        let mut stride = (end - first).div_ceil(reach.origins).max(1);
        // Origins must not all fall in the same few phases of a season.
        while stride > 1 && (stride % 2 == 0 || stride % 3 == 0) && stride != 2 {
            stride += 1;
        }
        let (mut state, mut ahead) = (member.start(stretch.start, 0), State::default());
        for (i, &z) in transformed.values[..end].iter().enumerate() {
            if i >= first && (i - first) % stride == 0 && state.seen > 0 {
                ahead.copy_from(&state);
                for (step, x) in stretch.values[i..].iter().take(reach.steps).enumerate() {
                    let forecast = member.transform.undo(member.skip(&mut ahead)).max(reach.floor).min(3.0);
                    if !x.is_nan() {
                        self.errors.push(forecast - x);
                        self.next_error += if step == 0 { (forecast - x).abs() } else { 0.0 };
                    }
                }
            }
            member.observe(&mut state, z);
        }
    }
}
