//! The statistics of each noise. Tolerances are about four standard errors.

use std::f64::consts::{E, PI, TAU};

use ntsa_systems::{Noise, System, add_noise};

use crate::{assert_near, correlation, mean, variance};

fn draw(noise: Noise) -> Vec<f64> {
    noise.series(200_000, 1).unwrap()
}

fn autocorrelation(series: &[f64], lag: usize) -> f64 {
    correlation(&series[lag..], &series[..series.len() - lag])
}

fn share(series: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    series.iter().filter(|&&value| test(value)).count() as f64 / series.len() as f64
}

/// Checks a series for mean 0, variance 1 and an autocorrelation function.
fn check_linear(name: &str, series: &[f64], tolerance: f64, expected: impl Fn(f64) -> f64) {
    assert_near(format!("{name} mean"), mean(series), 0.0, 2.0 * tolerance);
    assert_near(format!("{name} variance"), variance(series), 1.0, 2.0 * tolerance);
    for lag in [1, 2, 5, 10, 20] {
        assert_near(
            format!("{name} lag {lag}"),
            autocorrelation(series, lag),
            expected(lag as f64),
            tolerance,
        );
    }
}

#[test]
fn white_noise_is_gaussian_and_uncorrelated() {
    let series = draw(Noise::White);
    check_linear("white", &series, 0.01, |_| 0.0);
    assert_near("within 1", share(&series, |x| x.abs() < 1.0), 0.6827, 0.004);
    assert_near("beyond 3", share(&series, |x| x.abs() > 3.0), 0.0027, 0.0005);
}

#[test]
fn uniform_noise_fills_its_range_evenly() {
    let series = draw(Noise::Uniform);
    check_linear("uniform", &series, 0.01, |_| 0.0);
    assert!(series.iter().all(|x| x.abs() <= 3_f64.sqrt()));
    assert_near("within 1", share(&series, |x| x.abs() < 1.0), 1.0 / 3_f64.sqrt(), 0.005);
}

#[test]
fn heavy_tails_follow_students_distribution() {
    // The fourth moment is infinite, so the sample variance would make a poor test.
    let series = draw(Noise::HeavyTailed);
    for (x, tolerance) in [(0.5_f64, 0.005), (1.0, 0.004), (5.0, 0.0005)] {
        let expected = 2.0 / PI * (x.atan() + x / (1.0 + x * x));
        assert_near(x, share(&series, |value| value.abs() < x), expected, tolerance);
    }
}

#[test]
fn filtered_noises_have_their_autocorrelations() {
    for coefficient in [0.9, -0.5] {
        check_linear("ar1", &draw(Noise::Ar1 { coefficient }), 0.03, |lag| coefficient.powf(lag));
    }
    check_linear("average", &draw(Noise::MovingAverage { window: 10 }), 0.025, |lag| {
        (1.0 - lag / 10.0).max(0.0)
    });

    let (angle, radius) = (TAU / 20.0, 0.95_f64);
    let skew = (1.0 - radius * radius) / (1.0 + radius * radius) / angle.tan();
    check_linear("ar2", &draw(Noise::Ar2 { period: 20.0, radius }), 0.03, |lag| {
        radius.powf(lag) * ((angle * lag).cos() + skew * (angle * lag).sin())
    });

    let impulse = |t: f64| (t + 1.0) * (t + 2.0) * (t + 3.0) * (-t / 3.0).exp();
    let overlap = |lag: f64| (0..200).map(f64::from).map(|t| impulse(t) * impulse(t + lag)).sum::<f64>();
    check_linear("smooth", &draw(Noise::Smooth { timescale: 3.0 }), 0.03, |lag| overlap(lag) / overlap(0.0));
}

#[test]
fn noises_with_memory_are_stationary_from_the_first_sample() {
    for name in ["ar1", "ar2", "moving-average", "smooth", "pink"] {
        let noise: Noise = name.parse().unwrap();
        let first: Vec<f64> = (0..4000).map(|seed| noise.series(1, seed).unwrap()[0]).collect();
        assert_near(noise, mean(&first), 0.0, 0.07);
        assert_near(noise, variance(&first), 1.0, 0.09);
    }
}

#[test]
fn pink_noise_has_equal_power_at_every_scale() {
    // The Allan variance is flat for a 1/f spectrum, and falls as 1/width for white noise.
    let allan = |series: &[f64], width: usize| {
        let means: Vec<f64> = series.chunks_exact(width).map(mean).collect();
        mean(&means.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).collect::<Vec<_>>())
    };
    let (pink, white) = (draw(Noise::Pink), draw(Noise::White));
    for width in [16, 64, 256] {
        assert_near(width, allan(&pink, width) / allan(&pink, 4), 1.0, 0.25);
        assert!(allan(&white, width) / allan(&white, 4) < 0.3);
    }
}

#[test]
fn a_random_walk_has_white_increments() {
    let increments: Vec<f64> = draw(Noise::RandomWalk).windows(2).map(|pair| pair[1] - pair[0]).collect();
    check_linear("increments", &increments, 0.01, |_| 0.0);
}

#[test]
fn skewed_noise_is_the_exponential_of_an_autoregression() {
    let series = draw(Noise::SkewedAr { coefficient: 0.9 });
    assert_near("mean", mean(&series), E.sqrt(), 0.08);
    let logarithms: Vec<f64> = series.iter().map(|value| value.ln()).collect();
    check_linear("logarithms", &logarithms, 0.03, |lag| 0.9_f64.powf(lag));
}

#[test]
fn counts_are_poisson() {
    for rate in [0.1, 4.0, 100.0] {
        let series = draw(Noise::SparseCounts { rate });
        assert!(series.iter().all(|&count| count >= 0.0 && count.fract() == 0.0));
        assert_near("mean", mean(&series), rate, 0.01 * rate.sqrt());
        assert_near("variance", variance(&series), rate, 0.035 * rate);
        assert_near("zeros", share(&series, |count| count == 0.0), (-rate).exp(), 0.003);
    }
}

#[test]
fn added_noise_is_white_and_scales_with_the_series() {
    let clean = System::Henon.series(50_000).unwrap();
    let sigma = 0.1 * variance(&clean).sqrt();
    for scale in [1.0, 1e-200, 1e200] {
        let mut noisy: Vec<f64> = clean.iter().map(|value| (value + 100.0) * scale).collect();
        add_noise(&mut noisy, 0.1, 1).unwrap();
        let added: Vec<f64> =
            noisy.iter().zip(&clean).map(|(a, b)| (a / scale - 100.0 - b) / sigma).collect();
        check_linear("added", &added, 0.02, |_| 0.0);
        assert_near("against white", correlation(&added, &draw(Noise::White)[..50_000]), 0.0, 0.02);
    }
}

#[test]
fn no_noise_is_added_without_spread_or_at_level_zero() {
    for (series, level) in [(vec![], 1.0), (vec![0.0; 3], 1.0), (vec![0.1; 7], 1.0), (vec![1.0, 2.0], 0.0)] {
        let mut noisy = series.clone();
        add_noise(&mut noisy, level, 1).unwrap();
        assert_eq!(noisy, series);
    }
}
