//! A test that was not run counts neither for nor against.

use ntsa_edm::*;
use ntsa_systems::System;

/// A map that passes every test by default.
fn true_link(options: CcmOptions) -> CrossMap {
    let orbit = System::CoupledLogistic.simulate(600, &Default::default()).unwrap();
    let data = Data::from(orbit.variable(1).unwrap()).with_targets([orbit.variable(0).unwrap()]);
    cross_map(data, &options).unwrap()
}

fn quick() -> CcmOptions {
    CcmOptions { dim: Some(2), samples: Some(10), surrogates: 19, ..Default::default() }
}

#[track_caller]
fn assert_not_run(outcome: &Outcome, words: &str) {
    assert!(matches!(outcome, Outcome::NotRun { reason } if reason.contains(words)), "{outcome}");
}

#[test]
fn timing_needs_horizons_on_both_sides() {
    assert_eq!(true_link(quick()).evidence, Some(Evidence::Both));
    for (horizons, words) in [(vec![0], "only 0"), (vec![-3, -1], "-3 to 0"), (vec![1, 2], "0 to 2")] {
        let map = true_link(CcmOptions { horizons: Some(horizons), ..quick() });
        assert_not_run(&map.tests.timing, words);
        assert_eq!(map.evidence, Some(Evidence::Prediction));
    }
}

#[test]
fn too_few_surrogates_are_no_test() {
    for (surrogates, words) in [(0, "no surrogates"), (10, "too few IAAFT surrogates: 10"), (18, "takes 19")]
    {
        let map = true_link(CcmOptions { surrogates, ..quick() });
        assert_not_run(&map.tests.surrogates, words);
        assert_eq!(map.evidence, (surrogates > 0).then_some(Evidence::Prediction));
        assert_eq!(map.influence == Influence::Untested, surrogates == 0);
    }
}

#[test]
fn convergence_needs_sizes_and_draws() {
    let unsearched = CcmOptions { surrogates: 0, ..quick() };
    let one_size = true_link(CcmOptions { sizes: Some(vec![50]), ..unsearched.clone() });
    assert_not_run(&one_size.tests.convergence, "only 50");
    assert_not_run(&one_size.tests.timing, "no horizons");
    let few_draws = true_link(CcmOptions { samples: Some(8), ..unsearched });
    assert_not_run(&few_draws.tests.convergence, "8 out of 8");
    assert_eq!((few_draws.converges, few_draws.influence), (None, Influence::Untested));
}

#[test]
fn shifted_copies_without_a_skill_fail_nothing() {
    // Shifts cut a sixth off each end, which is all that the estimated series has.
    let orbit = System::CoupledLogistic.simulate(600, &Default::default()).unwrap();
    let mut x = orbit.variable(0).unwrap().to_vec();
    x[100..500].fill(f64::NAN);
    let map = cross_map(Data::from(orbit.variable(1).unwrap()).with_targets([&x]), &quick()).unwrap();
    assert_not_run(&map.tests.surrogates, "copies shifted in time");
}

#[test]
fn a_future_that_is_estimated_perfectly_fails_the_timing() {
    let cycle: Vec<f64> = (0..400).map(|t| f64::from(t % 4)).collect();
    let map = cross_map(Data::from(&cycle), &CcmOptions { lag: Some(1), ..quick() }).unwrap();
    assert_eq!(map.tests.timing, Outcome::Failed);
}
