//! Transforms, intervals, forecasts past the end and of streams, and that none of them reads the future.

use ntsa_edm::*;
use ntsa_systems::{Noise, System};

use crate::{fixed, noisy};

const TRANSFORMS: [Transform; 3] = [
    Transform { difference: false, detrend: false, deseason: None, standardise: false },
    Transform { difference: true, detrend: false, deseason: None, standardise: true },
    Transform { difference: false, detrend: true, deseason: Some(12.0), standardise: false },
];

fn split(cut: usize, len: usize) -> ForecastOptions {
    ForecastOptions { library: Some(vec![0..cut]), predict: Some(vec![cut..len]), ..Default::default() }
}

#[test]
fn no_value_after_an_origin_changes_its_forecast() {
    let (x, y) = (noisy(System::Henon, 400, 0.05, 1), noisy(System::Ikeda, 400, 0.05, 2));
    let spoil = |values: &[f64]| {
        (0..400).map(|t| if t > 330 { 50.0 - 3.0 * values[t] } else { values[t] }).collect::<Vec<_>>()
    };
    let (later_x, later_y) = (spoil(&x), spoil(&y));
    // The second group starts after the library, so it is centred on its own past alone.
    for (starts, transform) in
        [&[][..], &[150, 310]].into_iter().flat_map(|starts| TRANSFORMS.map(|transform| (starts, transform)))
    {
        let groups = Groups::starting_at(starts).unwrap();
        let data = |x, y| Data::new([Series::new(x).with_groups(groups), Series::new(y).with_groups(groups)]);
        let base = ForecastOptions { transform, horizon: 2, interval: Some(0.9), ..split(300, 400) };
        let smap = ForecastOptions { method: Method::Smap { theta: None }, ..base.clone() };
        let views = MultiviewOptions {
            forecast: ForecastOptions { dim: Some(2), ..base.clone() },
            ..Default::default()
        };
        let run = |data: Data| {
            [
                forecast(data.clone(), &base),
                forecast(data.clone(), &smap),
                multiview(data, &views).map(|made| made.forecast),
            ]
        };
        for (own, spoilt) in run(data(&x, &y)).into_iter().zip(run(data(&later_x, &later_y))) {
            let known = |made: Forecast| {
                let rows = made.origins.partition_point(|&origin| origin <= 330);
                assert!(rows > 5);
                format!(
                    "{:?}",
                    (
                        made.predicted.rows(0, rows).into_owned(),
                        made.margins.unwrap().rows(0, rows).into_owned(),
                        made.settings
                    )
                )
            };
            assert_eq!(known(own.unwrap()), known(spoilt.unwrap()));
        }
    }
}

#[test]
fn library_targets_stay_in_their_ranges_whichever_way_the_horizon_points() {
    let mut x = Noise::Uniform.series(200, 1).unwrap();
    (0..200).filter(|t| !(20..60).contains(t) && !(100..140).contains(t)).for_each(|t| x[t] += 1000.0);
    for horizon in [-5, 5] {
        let options = ForecastOptions { horizon, library: Some(vec![20..60, 100..140]), ..fixed(2, 1) };
        let made = forecast(&x, &options).unwrap();
        assert!(
            made.predicted.max() < 2.0 && made.settings.library_rows == 2 * if horizon < 0 { 35 } else { 34 }
        );
        assert!(
            made.origins
                .iter()
                .all(|origin| origin.checked_add_signed(horizon).is_some_and(|target| target < 200))
        );
    }
}

#[test]
fn trends_and_seasons_are_put_back() {
    let chaos = System::Henon.series(1206).unwrap();
    let x: Vec<f64> = (0..1206).map(|t| chaos[t] + 0.05 * t as f64 + 5.0 * (t % 12) as f64).collect();
    let options =
        ForecastOptions { transform: TRANSFORMS[2], dim: Some(2), lag: Some(1), ..split(900, 1200) };
    assert!(forecast(&x, &options).unwrap().skill.rmse < 0.3);
    let summed: Vec<f64> =
        chaos.iter().scan(0.0, |sum, step| Some(*sum + step).inspect(|next| *sum = *next)).collect();
    for (x, transform, strategy) in
        [&x, &summed].into_iter().zip([TRANSFORMS[2], TRANSFORMS[1]]).flat_map(|(x, transform)| {
            [Strategy::Direct, Strategy::Iterated].map(|strategy| (x, transform, strategy))
        })
    {
        let future =
            forecast_ahead(&x[..1200], 3, strategy, &ForecastOptions { transform, ..fixed(2, 1) }).unwrap();
        assert_eq!((future.origins, future.horizons), (vec![1199; 3], vec![1, 2, 3]));
        assert!(
            future.predicted.iter().zip(&x[1200..]).all(|(made, seen)| (made - seen).abs() < 0.5),
            "{strategy:?}"
        );
    }
}

#[test]
fn each_group_goes_on_from_its_last_complete_state() {
    let mut x = System::Henon.series(1000).unwrap();
    x[498] = f64::NAN;
    let series = Series::new(&x).with_groups(Groups::starting_at(&[500]).unwrap());
    for strategy in [Strategy::Direct, Strategy::Iterated] {
        let future = forecast_ahead(series, 2, strategy, &fixed(2, 1)).unwrap();
        assert_eq!((future.origins, future.horizons), (vec![497, 497, 999, 999], vec![3, 4, 1, 2]));
        assert!((future.predicted[0] - x[500]).abs() < 0.2);
    }
}

#[test]
fn intervals_cover_nine_in_ten() {
    let is_fair = |hits: Vec<bool>| {
        (0.85..=0.95).contains(&(hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64))
    };
    for (system, lag) in [(System::Lorenz, 8), (System::Henon, 1)] {
        let x = noisy(system, 6000, 0.05, 3);
        let options = ForecastOptions { interval: Some(0.9), ..fixed(3, lag) };
        let made = forecast(
            &x,
            &ForecastOptions {
                horizon: lag as isize,
                library: Some(vec![0..3000]),
                predict: Some(vec![3000..6000]),
                ..options.clone()
            },
        )
        .unwrap();
        assert!(is_fair(
            (made.predicted - made.observed)
                .iter()
                .zip(&made.margins.unwrap())
                .map(|(error, margin)| error.abs() <= *margin)
                .collect()
        ));
        for strategy in [Strategy::Direct, Strategy::Iterated] {
            let hits = |end: usize| {
                let future = forecast_ahead(&x[end - 1200..end], 4, strategy, &options).unwrap();
                (0..4)
                    .map(|step| {
                        (future.predicted[step] - x[end + step]).abs()
                            <= future.margins.as_ref().unwrap()[step]
                    })
                    .collect::<Vec<_>>()
            };
            assert!(is_fair((1200..5990).step_by(19).flat_map(hits).collect()), "{system} {strategy:?}");
        }
        #[cfg(feature = "online")]
        {
            let mut online =
                OnlineForecaster::new(OnlineOptions { window: Some(1500), ..OnlineOptions::new(3, lag) })
                    .unwrap();
            let made: Vec<_> = x[..5999].iter().filter_map(|&sample| online.push(sample).unwrap()).collect();
            assert!(is_fair(
                made[2000..].iter().map(|made| (made.low..=made.high).contains(&x[made.target])).collect()
            ));
        }
    }
}

#[test]
fn multiview_beats_one_noisy_variable() {
    let orbit = System::Lorenz
        .simulate(500, &ntsa_systems::Simulation { step: Some(0.15), ..Default::default() })
        .unwrap();
    let mut columns = [0, 1, 2].map(|at| orbit.variable(at).unwrap().to_vec());
    columns
        .iter_mut()
        .zip(0..)
        .for_each(|(column, seed)| ntsa_systems::add_noise(column, 0.2, seed).unwrap());
    let options = ForecastOptions { dim: Some(3), lag: Some(1), ..split(200, 500) };
    let many =
        multiview(Data::new(&columns), &MultiviewOptions { forecast: options.clone(), ..Default::default() })
            .unwrap();
    assert_eq!((many.tried, many.views.len()), (64, 8));
    assert!(many.forecast.skill.rmse < 0.9 * forecast(&columns[0], &options).unwrap().skill.rmse);
}

#[test]
fn a_stream_s_units_do_not_matter() {
    let henon = System::Henon.series(600).unwrap();
    let forecasts = |samples: &mut dyn Iterator<Item = f64>, window| {
        let mut online = OnlineForecaster::new(OnlineOptions { window, ..OnlineOptions::new(2, 1) }).unwrap();
        Vec::from_iter(samples.map(|sample| online.push(sample).unwrap().map(|made| made.predicted)))
    };
    let plain = forecasts(&mut henon.iter().copied(), Some(100));
    for unit in [2_f64.powi(-700), 2_f64.powi(300)] {
        let scaled = forecasts(&mut henon.iter().map(|sample| sample * unit), Some(100));
        assert_eq!(scaled, Vec::from_iter(plain.iter().map(|made| made.map(|made| made * unit))));
        // The same once the window has moved on from samples of another size.
        let changed =
            forecasts(&mut (0..600).map(|at| henon[at] * if at < 300 { 1.0 } else { unit }), Some(100));
        assert_eq!(changed[450..], scaled[450..]);
    }
}

#[test]
fn short_groups_get_a_state_that_leaves_room_for_the_steps() {
    for seed in 0..10 {
        let noise = ntsa_systems::Noise::Ar1 { coefficient: 0.8 }.series(300, seed).unwrap();
        let starts = Vec::from_iter((0..300).step_by(10));
        let series = Series::new(&noise).with_groups(Groups::starting_at(&starts).unwrap());
        let future = forecast_ahead(series, 7, Strategy::Direct, &Default::default()).unwrap();
        assert!(future.predicted.len() == 210 && future.predicted.iter().all(|made| made.is_finite()));
    }
}

#[test]
fn a_group_that_ends_in_a_long_gap_adds_only_its_own_steps() {
    struct Steps(std::sync::atomic::AtomicU64);
    impl ntsa_edm::Observer for Steps {
        fn begin(&self, _: &str, steps: u64) {
            self.0.store(steps, std::sync::atomic::Ordering::Relaxed);
        }
    }
    let mut henon = System::Henon.series(2000).unwrap();
    henon[1400..].fill(f64::NAN);
    let series = Series::new(&henon).with_groups(Groups::starting_at(&[1000]).unwrap());
    for strategy in [Strategy::Direct, Strategy::Iterated] {
        let steps = std::sync::Arc::new(Steps(0.into()));
        let progress = ntsa_edm::Progress::new(steps.clone());
        let options = ForecastOptions { dim: Some(2), lag: Some(1), progress, ..Default::default() };
        let future = forecast_ahead(series, 3, strategy, &options).unwrap();
        assert_eq!(future.horizons, [1, 2, 3, 601, 602, 603]);
        assert!(future.predicted.iter().all(|made| made.is_finite()));
        assert_eq!(steps.0.load(std::sync::atomic::Ordering::Relaxed), 6);
    }
}
