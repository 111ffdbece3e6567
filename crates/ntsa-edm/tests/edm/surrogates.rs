use ntsa_edm::{
    Groups, Series, SurrogateKind, SurrogateOptions, nonlinearity_test, suited_nonlinearity_test, surrogates,
};
use ntsa_embedding::autocorrelation;
use ntsa_systems::{Noise, System};

const KINDS: [SurrogateKind; 4] =
    [SurrogateKind::Shuffle, SurrogateKind::Phase, SurrogateKind::Iaaft, SurrogateKind::Seasonal(12.0)];

fn one<'a>(series: impl Into<Series<'a>>, kind: SurrogateKind) -> Vec<f64> {
    surrogates(series, &SurrogateOptions { kind, ..Default::default() }).unwrap().data.into()
}

fn sorted(values: &[f64]) -> Vec<u64> {
    let mut bits: Vec<u64> = values.iter().map(|value| value.to_bits()).collect();
    bits.sort_unstable();
    bits
}

#[test]
fn each_kind_keeps_what_it_says_at_any_length() {
    for len in [997, 1000, 1024] {
        let x = Noise::Ar2 { period: 12.0, radius: 0.8 }.series(len, 1).unwrap();
        let [shuffled, phase, iaaft, seasonal] = KINDS.map(|kind| one(&x, kind));
        assert!(sorted(&shuffled) == sorted(&x) && sorted(&iaaft) == sorted(&x));
        let own = autocorrelation(&x, 10).unwrap();
        for made in [&phase, &iaaft, &seasonal] {
            assert!(autocorrelation(made, 10).unwrap().iter().zip(&own).all(|(a, b)| (a - b).abs() < 0.06));
            assert!(ntsa_edm::Score::Rho.of(made, &x).abs() < 0.3);
        }
        assert!(autocorrelation(&shuffled, 1).unwrap()[1].abs() < 0.1);
        let total = |values: &[f64], phase: usize| values[phase..].iter().step_by(12).sum::<f64>();
        assert!((0..12).all(|phase| (total(&seasonal, phase) - total(&x, phase)).abs() < 1e-9));
    }
}

#[test]
fn ends_that_differ_do_not_roughen_the_surrogate() {
    let smooth: Vec<f64> = (0..1000).map(|t| (f64::from(t) * 0.033).sin() + f64::from(t) * 0.002).collect();
    let roughness =
        |x: &[f64]| x.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).powi(2)).sum::<f64>();
    assert!(roughness(&one(&smooth, SurrogateKind::Phase)) < 2.0 * roughness(&smooth));
}

#[test]
fn gaps_come_back_and_groups_stay_apart() {
    let mut x = System::Henon.series(400).unwrap();
    x[250..].iter_mut().for_each(|value| *value += 100.0);
    [0, 17, 18, 249, 300].into_iter().for_each(|row| x[row] = f64::NAN);
    for kind in KINDS.into_iter().chain([SurrogateKind::PseudoPeriodic]) {
        let made = one(Series::new(&x).with_groups(Groups::starting_at(&[250]).unwrap()), kind);
        assert!(
            made.iter()
                .zip(&x)
                .all(|(made, own)| made.is_nan() == own.is_nan()
                    && (made.is_nan() || (made - own).abs() < 10.0))
        );
    }
}

#[test]
fn the_test_keeps_its_level_on_distorted_noise() {
    let rejects = |&seed: &u64| {
        let x = Noise::SkewedAr { coefficient: 0.7 }.series(400, seed).unwrap();
        nonlinearity_test(&x, &Default::default()).unwrap().p_value <= 0.05
    };
    assert!((0..100).filter(rejects).count() <= 10);
}

/// A lopsided wave of about 16 samples, whose phase and size wander at random.
fn noisy_cycle(seed: u64) -> Vec<f64> {
    let pace = Noise::White.series(2000, seed).unwrap();
    let size = Noise::Smooth { timescale: 6.0 }.series(2000, seed).unwrap();
    let mut phase: f64 = 0.0;
    let advance = |(pace, size): (&f64, &f64)| {
        phase += 0.4 + 0.05 * pace;
        (1.0 + 0.1 * size) * (phase.sin() + 0.4 * (2.0 * phase).sin())
    };
    pace.iter().zip(&size).map(advance).collect()
}

#[test]
fn pseudo_periodic_surrogates_keep_a_cycle_s_shape() {
    let x = noisy_cycle(0);
    let skew_of_steps = |x: &[f64]| x.array_windows().map(|[a, b]| (b - a).powi(3)).sum::<f64>();
    let made = one(&x, SurrogateKind::PseudoPeriodic);
    assert!(made != x && made.iter().all(|value| x.contains(value)));
    assert!((skew_of_steps(&made) / skew_of_steps(&x) - 1.0).abs() < 0.3);
    let linear = surrogates(&x, &SurrogateOptions { count: 8, ..Default::default() }).unwrap();
    let linear_skew = linear.as_slice().chunks(x.len()).map(skew_of_steps).sum::<f64>() / 8.0;
    assert!((linear_skew / skew_of_steps(&x)).abs() < 0.3);
    let options = SurrogateOptions { kind: SurrogateKind::PseudoPeriodic, ..Default::default() };
    assert!(surrogates(&x[..15], &options).unwrap_err().to_string().contains("it has 15 samples"));
}

#[test]
fn the_suited_test_tells_chaos_from_a_noisy_cycle() {
    let suited = |x: &[f64]| suited_nonlinearity_test(x, None, &Default::default()).unwrap();
    let cycles: Vec<_> = (0..8).map(|seed| suited(&noisy_cycle(seed))).collect();
    assert!(cycles.iter().all(|(_, kind)| *kind == SurrogateKind::PseudoPeriodic));
    assert!(cycles.iter().filter(|(test, _)| test.p_at_floor).count() <= 2);
    let (rossler, kind) = suited(&System::Rossler.series(4000).unwrap());
    assert!(rossler.p_at_floor && kind == SurrogateKind::PseudoPeriodic);
    let (lorenz, kind) = suited(&System::Lorenz.series(4000).unwrap());
    assert!(lorenz.p_at_floor && kind == SurrogateKind::Iaaft);
}

#[test]
fn a_season_alone_is_not_nonlinear() {
    let monthly = |seed| -> Vec<f64> {
        let weather = Noise::Ar1 { coefficient: 0.6 }.series(360, seed).unwrap();
        weather.iter().zip(0..).map(|(weather, month)| weather + 0.7 * f64::from(month % 12)).collect()
    };
    assert!(nonlinearity_test(&monthly(0), &Default::default()).unwrap().p_at_floor);
    let tests: Vec<_> = (0..8)
        .map(|seed| suited_nonlinearity_test(&monthly(seed), None, &Default::default()).unwrap())
        .collect();
    assert!(tests.iter().all(|(_, kind)| *kind == SurrogateKind::Seasonal(12.0)));
    assert!(tests.iter().filter(|(test, _)| test.p_at_floor).count() <= 2);
}
