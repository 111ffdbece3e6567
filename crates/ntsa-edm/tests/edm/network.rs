//! The prediction test, through `network` and `ccm`.

use ntsa_edm::*;
use ntsa_systems::{
    Noise, Simulation, System,
    family::{Community, Setting, community},
};

fn network_of(drawn: &Community) -> Network {
    let first_times = vec![0; drawn.site_starts.len()];
    let groups = Groups::starting_at(&drawn.site_starts).unwrap().with_calendar(&first_times).unwrap();
    let series = Vec::from_iter(drawn.series.iter().map(|values| Series::new(values).with_groups(groups)));
    network(&series, &Default::default()).unwrap()
}

fn plain(columns: &[Vec<f64>]) -> Network {
    network(&Vec::from_iter(columns.iter().map(Series::from)), &Default::default()).unwrap()
}

fn found(network: &Network) -> Vec<(usize, usize)> {
    network.links.iter().filter(|link| link.found).map(|link| (link.source, link.target)).collect()
}

fn effect(network: &Network, source: usize, target: usize) -> &Effect {
    let link = network.links.iter().find(|link| (link.source, link.target) == (source, target));
    link.unwrap().effect.as_ref().unwrap()
}

fn white<const COUNT: usize>(len: usize) -> [Vec<f64>; COUNT] {
    std::array::from_fn(|nth| Noise::White.series(len, 1 + nth as u64).unwrap())
}

#[test]
fn unlinked_series_have_honest_p_values_whatever_they_share() {
    for setting in Setting::ALL {
        let links = (0..100).flat_map(|seed| network_of(&community(setting, 2, 0, 100, seed)).links);
        let p_values = Vec::from_iter(links.map(|link| link.effect.unwrap().p_value));
        let reaching = |level: f64| p_values.iter().filter(|&&p| p <= level).count();
        // Of 200, chance exceeds these counts about once in 200 times.
        assert!(reaching(0.05) <= 18 && reaching(0.001) <= 2, "{setting:?}");
    }
}

#[test]
fn most_links_are_found_with_their_delays_and_few_are_false() {
    let (mut links, mut right, mut timed, mut reported) = (0, 0, 0, 0);
    for (setting, seed) in
        Setting::ALL.into_iter().flat_map(|setting| (0..3).map(move |seed| (setting, seed)))
    {
        let drawn = community(setting, 5, 5, 240, seed);
        let network = network_of(&drawn);
        let found = found(&network);
        for link in drawn.links.iter().filter(|link| found.contains(&(link.source, link.target))) {
            right += 1;
            timed += usize::from(effect(&network, link.source, link.target).delay == link.delay);
        }
        links += drawn.links.len();
        reported += found.len();
    }
    assert!(10 * right >= 9 * links && 10 * timed >= 9 * right, "{right} and {timed} of {links}");
    assert!(100 * (reported - right) <= 8 * reported, "{right} of {reported}");
}

#[test]
fn a_link_has_its_sign_or_its_partner() {
    let [a, b, mut falls, mut bends, mut product] = white(400);
    for t in 2..400 {
        falls[t] -= a[t - 2];
        bends[t] += a[t - 1].powi(2);
        product[t] += a[t - 1] * b[t - 2];
    }
    let network = plain(&[a, b, falls, bends, product]);
    assert_eq!(found(&network), [(0, 2), (0, 3), (0, 4), (1, 4)]);
    let shape = |source, target| {
        let Effect { delay, sign, partner, .. } = *effect(&network, source, target);
        (delay, sign, partner)
    };
    assert_eq!([shape(0, 2), shape(0, 3)], [(2, Some(Sign::Negative), None), (1, None, None)]);
    assert_eq!([shape(0, 4), shape(1, 4)], [(1, None, Some(1)), (2, None, Some(0))]);
    assert!((effect(&network, 0, 2).strength - 0.5).abs() < 0.08);
}

#[test]
fn q_values_are_benjamini_and_hochbergs() {
    let network = network_of(&community(Setting::Linear, 4, 3, 120, 1));
    let p_values = Vec::from_iter(network.links.iter().map(|link| link.effect.as_ref().unwrap().p_value));
    let scaled = |&p: &f64| p * 12.0 / p_values.iter().filter(|&&other| other <= p).count() as f64;
    for (link, &own) in network.links.iter().zip(&p_values) {
        let q_value = p_values.iter().filter(|&&p| p >= own).map(scaled).fold(1.0, f64::min);
        assert!((link.q_value.unwrap() / q_value - 1.0).abs() < 1e-12);
    }
}

#[test]
fn a_link_of_the_detectable_strength_is_found_four_times_in_five() {
    let pair = |seed: u64, strength: f64| {
        let [x, mut y] = [0, 1].map(|nth| Noise::White.series(200, 2 * seed + nth).unwrap());
        (1..200).for_each(|t| y[t] += (strength / (1.0 - strength)).sqrt() * x[t - 1]);
        effect(&plain(&[x, y]), 0, 1).clone()
    };
    let detectable = pair(0, 0.0).detectable;
    let found = (0..200).filter(|&seed| pair(seed, detectable).p_value <= 0.05).count();
    assert!((140..=180).contains(&found), "{found} of 200 at {detectable}");
}

#[test]
fn units_and_scattered_gaps_change_no_link() {
    let drawn = community(Setting::Linear, 4, 3, 600, 2);
    let clean = plain(&drawn.series);
    let rescaled = drawn.series.iter().zip([1e200, -1e-200, 3.0, 1.0]);
    let mut series = Vec::from_iter(rescaled.map(|(own, unit)| Vec::from_iter(own.iter().map(|x| x * unit))));
    for (before, after) in clean.links.iter().zip(plain(&series).links) {
        assert!((before.q_value.unwrap().ln() - after.q_value.unwrap().ln()).abs() < 0.5);
    }
    for (values, every) in series.iter_mut().zip([7, 9, 11, 13]) {
        values.iter_mut().step_by(every).for_each(|value| *value = f64::NAN);
    }
    assert_eq!((found(&plain(&series)), found(&clean).len()), (found(&clean), 3));
}

#[test]
fn many_short_sites_do_not_reverse_a_link() {
    let starts = Vec::from_iter((0..300).map(|site| 12 * site));
    let groups = Groups::starting_at(&starts).unwrap();
    let [x, mut y] = white(3600);
    (0..3600).filter(|t| t % 12 > 0).for_each(|t| y[t] += x[t - 1]);
    let network = network(&[&x, &y].map(|own| Series::new(own).with_groups(groups)), &Default::default());
    assert_eq!(found(&network.unwrap()), [(0, 1)]);
}

#[test]
fn an_echo_through_measurement_noise_is_no_link() {
    // y holds a second, independent record of what x really was.
    let truth = Noise::Ar1 { coefficient: 0.8 }.series(12_000, 7).unwrap();
    let [noise, mut y] = white(12_000);
    let x = Vec::from_iter(truth.iter().zip(noise).map(|(value, noise)| value + 0.3 * noise));
    (1..12_000).for_each(|t| y[t] += 3.0 * truth[t - 1]);
    let network = plain(&[x, y]);
    assert!(effect(&network, 1, 0).is_echo, "{:?}", effect(&network, 1, 0));
    assert_eq!(found(&network), [(0, 1)]);
}

/// Three logistic maps with 5% noise. `pulls` gives what each loses to the others, from the two latest states.
fn three_maps(pulls: impl Fn([f64; 3], [f64; 3]) -> [f64; 3]) -> Network {
    let mut series: [Vec<f64>; 3] = white(3000);
    let (mut state, mut before) = ([0.2, 0.4, 0.6], [0.5; 3]);
    for t in 0..3000 {
        let pulls = pulls(state, before);
        before = state;
        state = [0, 1, 2].map(|at| state[at] * ([3.9, 3.93, 3.78][at] * (1.0 - state[at]) - pulls[at]).abs());
        series.iter_mut().zip(state).for_each(|(values, x)| values[t] = x + 0.012 * values[t]);
    }
    plain(&series)
}

#[test]
fn a_weak_driver_beside_a_strong_one_is_no_echo() {
    let network = three_maps(|state, before| [0.0, 0.0, 0.15 * state[0] + 0.012 * before[1]]);
    assert!(effect(&network, 1, 2).strength < 0.05, "{:?}", effect(&network, 1, 2));
    assert_eq!(found(&network), [(0, 2), (1, 2)]);
}

#[test]
fn a_common_driver_makes_a_link_unless_it_is_given() {
    let [weather, mut early, mut late] = white(300);
    for t in 3..300 {
        early[t] += 1.5 * weather[t - 1];
        late[t] += 1.5 * weather[t - 3];
    }
    let ask = |given: &[Series]| {
        let options = CcmOptions { samples: Some(10), ..Default::default() };
        cross_map_given(Data::from(&late).with_targets([&early]), given, &options).unwrap()
    };
    let alone = ask(&[]);
    assert!(alone.influence == Influence::Drives && alone.p_value < Some(1e-10));
    assert_eq!(ask(&[(&weather).into()]).influence, Influence::NoEvidence);
}

#[test]
fn the_cross_map_decides_alone_where_forecasts_cannot_see_the_link() {
    let parameters = vec![("x_to_y".into(), 0.32), ("delay".into(), 4.0)];
    let orbit =
        System::CoupledLogistic.simulate(800, &Simulation { parameters, ..Default::default() }).unwrap();
    let [x, y] = [0, 1].map(|at| orbit.variable(at).unwrap());
    let options = CcmOptions { max_delay: Some(1), samples: Some(10), ..Default::default() };
    let map = cross_map(Data::from(y).with_targets([x]), &options).unwrap();
    assert_eq!((map.influence, map.evidence), (Influence::Drives, Some(Evidence::CrossMap)));
    assert_eq!((map.p_value, map.p_at_floor), (Some(0.01), true));
}

#[test]
fn a_short_series_gets_a_short_state_and_the_curve_of_its_best_horizon() {
    let drawn = community(Setting::Walks, 2, 1, 70, 0);
    let data = Data::from(&drawn.series[1]).with_targets([&drawn.series[0]]);
    let map = cross_map(data, &Default::default()).unwrap();
    assert!(map.lag == Some(1) && map.dim <= 4);
    let scan = map.scan.unwrap();
    let past = scan.horizons.iter().zip(&scan.rho).filter(|&(&horizon, _)| horizon <= 0);
    assert_eq!(map.horizon, *past.max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0);
}
