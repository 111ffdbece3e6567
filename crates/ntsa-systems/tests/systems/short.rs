//! The family of short series.

use ntsa_systems::family::{Nature, short};

#[test]
fn specimens_are_what_they_say() {
    let mut chaotic = 0;
    for seed in 0..200 {
        let specimen = short(seed, 64);
        assert!(specimen.values.len() == 64 && specimen.values.iter().all(|x| x.is_finite()), "{seed}");
        chaotic += usize::from(specimen.nature == Nature::Chaotic);
        let Some(&exponent) = specimen.exponents.first() else { continue };
        assert_eq!(specimen.nature == Nature::Chaotic, exponent > 0.01, "{seed}");
        if specimen.nature == Nature::Periodic && specimen.noise < 0.03 {
            let (values, period) = (&specimen.values, specimen.period.unwrap() as usize);
            let moved = |lag| values.iter().zip(&values[lag..]).map(|(a, b)| (a - b).abs()).sum::<f64>();
            assert!(moved(period) < 0.2 * moved(1), "{seed}");
        }
    }
    assert!((65..110).contains(&chaotic), "{chaotic}");
}

#[test]
fn any_length_will_do() {
    for (seed, len) in (0..60).zip([0, 1, 1500].into_iter().cycle()) {
        assert_eq!(short(seed, len).values.len(), len);
    }
}
