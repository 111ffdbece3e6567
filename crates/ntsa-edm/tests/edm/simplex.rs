use ntsa_edm::*;
use ntsa_systems::{Noise, System};

use crate::{assert_close, fixed, noisy};

/// The forecast and variance from (distance, target) pairs in row order.
fn by_definition(mut library: Vec<(f64, f64)>, k: usize) -> (f64, f64) {
    library.sort_by(|a, b| a.0.total_cmp(&b.0));
    let weighted: Vec<(f64, f64)> = match library.first() {
        _ if library.len() < k => return (f64::NAN, f64::NAN),
        Some((0.0, _)) => library.iter().filter(|pair| pair.0 == 0.0).map(|pair| (1.0, pair.1)).collect(),
        _ => library[..k].iter().map(|pair| ((-pair.0 / library[0].0).exp(), pair.1)).collect(),
    };
    let mean = |f: &dyn Fn(f64) -> f64| {
        weighted.iter().map(|(w, y)| w * f(*y)).sum::<f64>() / weighted.iter().map(|pair| pair.0).sum::<f64>()
    };
    let forecast = mean(&|y| y);
    (forecast, mean(&|y| (y - forecast).powi(2)))
}

#[test]
fn matches_brute_force_with_ties_gaps_groups_and_masks() {
    let counts = Noise::SparseCounts { rate: 0.3 }.series(400, 1).unwrap();
    for (mut x, dim, lag, horizon, theiler) in [
        (noisy(System::Henon, 400, 0.05, 1), 3, 2, 2, 9),
        (counts.clone(), 2, 1, 1, 30),
        (counts, 1, 1, -3, 0),
    ] {
        (x[50], x[251]) = (f64::NAN, f64::NAN);
        let series =
            Series::new(&x).with_groups(Groups::starting_at(&[150]).unwrap()).with_pooling(Pooling::Raw);
        let mask: Vec<bool> = (0..400).map(|row| row % 7 != 0).collect();
        let library = Some(vec![10..200, 220..390]);
        let options = ForecastOptions {
            horizon,
            theiler: Some(theiler),
            library,
            mask: Some(mask.clone()),
            ..fixed(dim, lag)
        };
        let got = forecast(series, &options).unwrap();

        let (span, target) = ((dim - 1) * lag, |t: usize| t.wrapping_add_signed(horizon));
        let inside = |t: usize, ranges: &[std::ops::Range<usize>]| {
            t >= span
                && ranges.iter().any(|range| [t, t - span, target(t)].iter().all(|row| range.contains(row)))
        };
        let distance = |a: usize, b: usize| {
            (0..dim).map(|c| (x[a - c * lag] - x[b - c * lag]).powi(2)).sum::<f64>().sqrt()
        };
        let origins: Vec<usize> =
            (0..400).filter(|&t| inside(t, &[0..150, 150..400]) && distance(t, t) == 0.0).collect();
        assert_eq!(got.origins, origins);
        for (at, &query) in origins.iter().enumerate() {
            let rows = origins
                .iter()
                .filter(|&&t| inside(t, &[10..150, 150..200, 220..390]) && mask[t] && !x[target(t)].is_nan());
            let eligible = rows.filter(|&&t| t.abs_diff(query) > theiler || (t < 150) != (query < 150));
            let (mean, variance) =
                by_definition(eligible.map(|&t| (distance(t, query), x[target(t)])).collect(), dim + 1);
            assert_close(got.predicted[at], mean, 1e-12);
            assert_close(got.variance.as_ref().unwrap()[at], variance, 1e-12);
        }
    }
}

#[test]
fn matrices_take_several_targets_and_a_mask() {
    let library = DMatrix::from_vec(4, 1, vec![0.0, 1.0, 2.0, 3.0]);
    let targets = DMatrix::from_vec(4, 2, vec![0.0, 99.0, 4.0, 6.0, 5.0, 99.0, 1.0, 1.0]);
    let queries = DMatrix::from_vec(2, 1, vec![1.0, f64::NAN]);
    let got =
        simplex_projection(&library, &targets, &queries, Some(&[true, false, true, true])).unwrap().predicted;
    assert!(got.row(0).iter().eq(&[2.0, 3.0]) && got.row(1).iter().all(|value| value.is_nan()));
    let starved = simplex_projection(&library, &targets, &queries, Some(&[true, false, false, false]));
    assert!(matches!(starved, Err(Error::SmallLibrary { rows: 1, needed: 2, .. })));
}

#[test]
fn skill_has_no_units() {
    let x = noisy(System::Henon, 500, 0.05, 2);
    let want = forecast(&x, &fixed(2, 1)).unwrap().skill;
    for (scale, offset) in [(1e-300, 0.0), (1e300, 0.0), (1.0, 1e8)] {
        let scaled: Vec<f64> = x.iter().map(|value| value * scale + offset).collect();
        let got = forecast(&scaled, &fixed(2, 1)).unwrap().skill;
        assert_close(got.rho, want.rho, 1e-6);
        assert_close(got.rmse / scale, want.rmse, 1e-6);
    }
}

#[test]
fn levels_of_groups_are_no_skill() {
    let mut x = Noise::White.series(1000, 3).unwrap();
    x.iter_mut().enumerate().for_each(|(row, value)| *value += 10.0 * (row / 200) as f64);
    let sites = Series::new(&x).with_groups(Groups::starting_at(&[200, 400, 600, 800]).unwrap());
    assert!(forecast(sites.with_pooling(Pooling::Raw), &fixed(2, 1)).unwrap().skill.rho > 0.95);
    let centred = forecast(sites, &fixed(2, 1)).unwrap();
    assert!(
        centred.skill.rho.abs() < 0.1 && (centred.predicted[centred.origins.len() - 1] - 40.0).abs() < 4.0
    );
    assert!(scan(sites, &ScanOptions::default()).unwrap().best.unwrap().score < 0.15);
}

#[test]
fn rho_is_zero_for_a_flat_forecast_and_undefined_for_flat_observations() {
    assert_eq!(Score::Rho.of(&[0.1; 3], &[1.0, 2.0, 4.0]), 0.0);
    assert!(Score::Rho.of(&[1.0, 2.0, 4.0], &[0.1; 3]).is_nan());
    assert!([Score::Rho, Score::Rmse, Score::Mae].iter().all(|score| score.of(&[], &[]).is_nan()));
}

#[test]
fn rank_correlation_averages_ties_and_skips_gaps() {
    let (predicted, observed) = ([1.0, 2.0, f64::NAN, 3.0, 4.0, 1e9], [5.0, 6.0, 0.0, 7.0, 8.0, 7.0]);
    let column = |values: &[f64]| DMatrix::from_column_slice(values.len(), 1, values);
    let skill = Skill::new(&column(&predicted), &column(&observed)).unwrap();
    assert_close(skill.rank_rho, 8.0 / 95.0_f64.sqrt(), 1e-15);
    assert!(Score::RankRho.higher_is_better() && Score::RankRho.of(&[], &[]).is_nan());
}
