use ntsa_edm::*;
use ntsa_systems::System;

use crate::{assert_close, fixed, noisy};

#[test]
fn from_outside_the_library_linear_is_smap_at_theta_zero() {
    let x = noisy(System::Henon, 200, 0.05, 1);
    let by = |method| {
        let (library, predict) = (Some(vec![0..150]), Some(vec![150..200]));
        forecast(&x, &ForecastOptions { method, library, predict, ..fixed(3, 1) }).unwrap()
    };
    let (linear, smap) = (by(Method::Linear), by(Method::Smap { theta: Some(0.0) }));
    linear.predicted.iter().zip(&smap.predicted).for_each(|(&a, &b)| assert_close(a, b, 1e-6));
    let (own, theirs) = (linear.coefficients.unwrap(), smap.coefficients.unwrap());
    own[0].iter().zip(&theirs[0]).for_each(|(&a, &b)| assert_close(a, b, 1e-6));
    assert_close(linear.variance.unwrap().mean().sqrt(), linear.skill.rmse, 0.15);
}

#[test]
fn kernel_recovers_the_henon_map_and_its_slopes() {
    let x = System::Henon.series(150).unwrap();
    let options = ForecastOptions { method: Method::Kernel, ..fixed(2, 1) };
    let made = forecast(&x, &options).unwrap();
    assert!(made.skill.rmse < 0.01 && made.left_out == 0);
    for (&origin, fit) in made.origins.iter().zip(made.coefficients.unwrap()[0].row_iter()) {
        assert_close(fit[1], -2.8 * x[origin], 0.05);
        assert_close(fit[2], 0.3, 0.05);
    }
    for strategy in [Strategy::Direct, Strategy::Iterated] {
        let future = forecast_ahead(&x[..148], 2, strategy, &options).unwrap();
        future.predicted.iter().zip(&x[148..]).for_each(|(&made, &seen)| assert_close(made, seen, 0.05));
    }
}

#[test]
fn no_query_learns_from_its_window() {
    let x = noisy(System::Henon, 61, 0.05, 1);
    let states = Points::from_rows(&x[..60], 1).unwrap();
    let (library, rows) = (Library::new(&states, 0..50), Vec::from_iter((0..60).rev()));
    let queries = Queries { theiler: Some(3), ..Queries::new(&states, &rows) };
    let targets = DMatrix::from_column_slice(60, 1, &x[1..]);
    for predictor in [&Linear as &dyn Predictor, &Kernel] {
        let before = predictor.predict(&library, &targets, &queries).unwrap();
        for changed in [0, 21, 49] {
            let mut targets = targets.clone();
            targets[changed] += 5.0;
            let after = predictor.predict(&library, &targets, &queries).unwrap();
            for at in (0..60).filter(|&at| rows[at].abs_diff(changed) <= 3) {
                assert_eq!(before[at], after[at]);
            }
            assert_ne!(before[0], after[0], "the last query may use every row");
        }
        let starved = Queries { theiler: Some(60), ..queries.clone() };
        assert!(predictor.predict(&library, &targets, &starved).unwrap().iter().all(|value| value.is_nan()));
    }
}
