//! Forecasts of a stream, and saving and restoring their forecaster.

use ntsa_edm::{Error, ForecastOptions, OnlineForecaster, OnlineOptions, OnlineState, forecast};
use ntsa_systems::{Noise, System};

use crate::{assert_close, fixed, noisy};

#[test]
fn a_stream_gets_the_batch_forecast_from_the_same_past() {
    let mut chaos = noisy(System::Henon, 260, 0.02, 1);
    [70, 150].into_iter().for_each(|row| chaos[row] = f64::NAN);
    for x in [chaos, Noise::SparseCounts { rate: 0.4 }.series(260, 1).unwrap()] {
        for (dim, lag, horizon, window, theiler) in
            [(1, 1, 1, None, 0), (3, 2, 3, Some(60), 0), (2, 1, 1, Some(45), 6)]
        {
            let mut online = OnlineForecaster::new(OnlineOptions {
                horizon,
                window,
                theiler,
                ..OnlineOptions::new(dim, lag)
            })
            .unwrap();
            for origin in 0..250 {
                let made = online.push(x[origin]).unwrap().map(|made| made.predicted);
                let past = (origin + 1).saturating_sub(window.unwrap_or(usize::MAX))..origin + 1;
                let (library, predict) = (Some(vec![past]), Some(vec![origin..origin + 1]));
                let batch = forecast(
                    &x,
                    &ForecastOptions {
                        horizon: horizon as isize,
                        theiler: Some(theiler),
                        library,
                        predict,
                        ..fixed(dim, lag)
                    },
                );
                assert_close(
                    made.unwrap_or(f64::NAN),
                    batch.map_or(f64::NAN, |batch| batch.predicted[0]),
                    1e-12,
                );
                assert!(online.library_rows() <= window.unwrap_or(origin));
            }
        }
    }
}

fn saved(forecaster: &OnlineForecaster) -> OnlineState {
    let state = forecaster.snapshot();
    #[cfg(feature = "serde")]
    let state = serde_json::from_str(&serde_json::to_string(&state).unwrap()).unwrap();
    state
}

#[test]
fn a_restored_forecaster_continues_with_the_same_bits() {
    let mut chaos = noisy(System::Henon, 300, 0.02, 1);
    [70, 150].into_iter().for_each(|row| chaos[row] = f64::NAN);
    // Repeated states, with targets whose sums round.
    let counts = Noise::SparseCounts { rate: 0.8 }.series(300, 1).unwrap();
    for x in [chaos, counts.iter().map(|count| count * 0.1).collect()] {
        for (dim, lag, horizon, window, theiler) in
            [(1, 1, 1, None, 0), (1, 1, 1, Some(80), 0), (3, 2, 3, Some(60), 6)]
        {
            let options = OnlineOptions { horizon, window, theiler, ..OnlineOptions::new(dim, lag) };
            let [mut unbroken, mut restored] = [(); 2].map(|()| OnlineForecaster::new(options).unwrap());
            for &sample in &x {
                restored = OnlineForecaster::restore(saved(&restored)).unwrap();
                assert_eq!(format!("{:?}", restored.push(sample)), format!("{:?}", unbroken.push(sample)));
            }
        }
    }
}

#[test]
fn a_corrupt_state_is_an_error() {
    let mut forecaster =
        OnlineForecaster::new(OnlineOptions { window: Some(40), ..OnlineOptions::new(2, 1) }).unwrap();
    for sample in noisy(System::Henon, 100, 0.02, 1) {
        forecaster.push(sample).unwrap();
    }
    let faults: [fn(&mut OnlineState); 10] = [
        |state| state.options.dim = 0,
        |state| state.options.window = None,
        |state| state.forgotten = usize::MAX,
        |state| state.samples.push(None),
        |state| state.samples[3] = Some(f64::INFINITY),
        |state| state.pending.clear(),
        |state| state.pending[0] = Some(f64::INFINITY),
        |state| state.errors.push(f64::NAN),
        |state| state.errors = vec![1.0; 1001],
        |state| state.turning_rows = vec![5],
    ];
    for fault in faults {
        let mut state = forecaster.snapshot();
        fault(&mut state);
        assert!(matches!(OnlineForecaster::restore(state), Err(Error::CorruptState { .. })));
    }
}
