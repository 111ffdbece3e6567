//! The forecaster that needs no settings.

use ntsa_edm::{AutoForecast, AutoOptions, Data, Error, ForecastOptions, Groups, Series, auto_forecast};
use ntsa_systems::{Noise, System};

fn run<'a>(data: impl Into<Data<'a>>, steps: Option<usize>) -> AutoForecast {
    let forecast = ForecastOptions { interval: Some(0.9), ..Default::default() };
    auto_forecast(data, &AutoOptions { forecast, steps, ..Default::default() }).unwrap()
}

/// Counts with a season, whose errors grow with their level.
fn outbreaks(len: usize, seed: u64) -> Vec<f64> {
    let noise = Noise::Ar1 { coefficient: 0.6 }.series(len, seed).unwrap();
    let season = |month: usize| 2.0 * (month as f64 * std::f64::consts::TAU / 12.0).sin();
    noise.iter().enumerate().map(|(month, noise)| (3.0 + season(month) + 0.6 * noise).exp().floor()).collect()
}

#[test]
fn no_sample_after_an_origin_changes_a_forecast_from_it() {
    for seed in 0..8 {
        let x = if seed % 2 == 0 { outbreaks(200, seed) } else { System::Henon.series(200).unwrap() };
        let (last_kept, other) = (120 + 9 * seed as usize, Noise::White.series(200, seed).unwrap());
        let mut changed = x.clone();
        changed[last_kept + 1..].copy_from_slice(&other[last_kept + 1..]);
        changed[last_kept + 3] = f64::NAN;
        let [before, after] = [&x, &changed].map(|x| {
            let made = run(x, Some(3));
            let (count, bounds) =
                (made.along.origins.partition_point(|&origin| origin <= last_kept), made.bounds.unwrap());
            assert!(count > 10);
            [made.along.predicted, bounds.low, bounds.high].map(|own| own.as_slice()[..count].to_vec())
        });
        assert_eq!(before, after, "seed {seed}");
    }
}

#[test]
fn units_do_not_matter() {
    let x = outbreaks(150, 1);
    let plain = run(&x, Some(6));
    for unit in [1e-100, 1000.0, 1e100] {
        let scaled = run(&Vec::from_iter(x.iter().map(|value| value * unit)), Some(6));
        let ends = |made: &AutoForecast| {
            [made.future.clone().unwrap().predicted, made.future_bounds.clone().unwrap().high]
        };
        for (scaled, plain) in ends(&scaled).iter().zip(ends(&plain)) {
            assert!((scaled / unit - &plain).amax() < 1e-3 * plain.amax(), "unit {unit}");
        }
    }
}

#[test]
fn intervals_follow_the_level_and_stay_above_zero() {
    let made = run(&outbreaks(3000, 2), Some(12));
    let (along, bounds) = (&made.along, made.bounds.as_ref().unwrap());
    let mut by_level = Vec::from_iter(0..along.origins.len());
    by_level.sort_by(|&one, &other| along.predicted[other].total_cmp(&along.predicted[one]));
    let held = |rows: &[usize]| {
        let holds = |&&row: &&usize| (bounds.low[row]..=bounds.high[row]).contains(&along.observed[row]);
        rows.iter().filter(holds).count() as f64 / rows.len() as f64
    };
    assert!((0.86..0.94).contains(&held(&by_level)), "{}", held(&by_level));
    assert!(held(&by_level[..by_level.len() / 5]) >= 0.85, "{}", held(&by_level[..by_level.len() / 5]));
    assert!(bounds.low.iter().chain(&made.future_bounds.unwrap().low).all(|&low| low >= 0.0));
    assert_eq!(made.choice.season, Some(12.0));
    assert!(along.skill.mae < made.choice.seasonal_mean.mae);
}

#[test]
fn sites_with_gaps_share_a_model_and_each_get_a_future() {
    let whole = System::Henon.series(402).unwrap();
    let mut x = whole[..400].to_vec();
    (x[30], x[150], x[199]) = (f64::NAN, f64::NAN, f64::NAN);
    let future =
        run(Series::new(&x).with_groups(Groups::starting_at(&[200]).unwrap()), Some(2)).future.unwrap();
    assert_eq!((future.origins, future.horizons), (vec![198, 198, 399, 399], vec![2, 3, 1, 2]));
    for (predicted, row) in future.predicted.iter().zip([200, 201, 400, 401]) {
        assert!((predicted - whole[row]).abs() < 0.02, "row {row}");
    }
}

#[test]
fn another_column_helps_and_its_effect_shows() {
    let (rain, noise) = (Noise::White.series(400, 1).unwrap(), Noise::White.series(400, 2).unwrap());
    let river: Vec<f64> =
        (0..400).map(|day: usize| 2.0 * rain[day.saturating_sub(3)] + 0.1 * noise[day]).collect();
    let made =
        auto_forecast(Data::new([&river, &rain]), &AutoOptions { coefficients: true, ..Default::default() })
            .unwrap();
    assert!(made.along.skill.rmse < 0.15);
    let term = made.along.settings.terms.iter().position(|term| (term.variable, term.lag) == (1, 2)).unwrap();
    assert!((made.along.coefficients.unwrap()[0].column(1 + term).mean() - 2.0).abs() < 0.1);
}

#[test]
fn a_few_samples_are_refused_with_their_number() {
    let refused = auto_forecast(&[1.0, 3.0, 2.0][..], &AutoOptions::default());
    assert!(matches!(refused, Err(Error::TooFewSamples { found: 3, .. })));
}

#[test]
fn a_far_horizon_and_samples_at_every_other_step_still_get_forecasts() {
    let mut x = Noise::White.series(200, 3).unwrap();
    let forecast = ForecastOptions { horizon: 120, ..Default::default() };
    let far = auto_forecast(&x, &AutoOptions { forecast, ..Default::default() }).unwrap();
    assert_eq!(far.along.origins.last(), Some(&79));
    x.iter_mut().step_by(2).for_each(|value| *value = f64::NAN);
    let high = run(&x, Some(4)).future_bounds.unwrap().high;
    assert!(high.iter().all(|high| (0.5..4.0).contains(high)), "{high}");
}
