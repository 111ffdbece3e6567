use super::{Lag, LagCriterion, LagOptions, ami::Binned, autocorrelation, lowest};
use crate::{Error, Samples};

/// The rule of the Python package `ntsa`.
pub(super) fn choose(samples: &Samples, options: &LagOptions) -> Result<Lag, Error> {
    let max_lag = samples.max_lag(options.max_lag, "a lag in this range")?;
    let lags: Vec<usize> = (1..=max_lag).collect();
    options.progress.begin("mutual information", max_lag);
    let binned = Binned::new(samples, options.bins, samples.min()..=samples.max())?;
    let ami = binned.information(&lags, &options.progress)?.ami;
    let correlation = autocorrelation::of_samples(samples, max_lag);

    let bottom = lowest(&ami).unwrap_or(0);
    let hardly_falls = ami[bottom] > 0.5 * ami.iter().copied().fold(0.0, f64::max);
    let zero = correlation.iter().position(|&value| value <= 0.0).filter(|_| hardly_falls);
    let found = match (zero, first_dip(&ami)) {
        (Some(lag), _) => (lag, LagCriterion::AutocorrelationZero),
        (None, Some(at)) => (lags[at], LagCriterion::AmiMinimum),
        (None, None) => (lags[bottom], LagCriterion::LowestAmi),
    };
    Ok(Lag::new(Some(found), lags, ami, &correlation))
}

/// The position of the first value that is strictly below both its neighbours.
pub(super) fn first_dip(curve: &[f64]) -> Option<usize> {
    curve.windows(3).position(|three| three[1] < three[0] && three[1] < three[2]).map(|at| at + 1)
}
