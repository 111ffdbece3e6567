use ntsa_embedding::*;

use crate::{Dice, for_every_length, settles};

#[test]
fn embeddings_and_lags() {
    for_every_length(250, |dice, all @ [series, ..]| {
        settles(delay_embed(series, dice.count(), dice.count()));
        settles(lagged_embed(series, dice.count(), dice.count()));
        let terms = dice.list(|dice| Term { variable: dice.count() / 2, lag: dice.count() });
        settles(embed(&all[..dice.pick(&[0, 1, 3])], &terms));
        settles(complete_origins(&all, &terms));
        settles(autocorrelation(series, dice.count()));
        settles(theiler_window(series));
        let (max_lag, bins) = (dice.maybe(Dice::count), dice.count());
        settles(average_mutual_information(series, &AmiOptions { max_lag, bins, ..Default::default() }));
        let rule = dice.pick(&[LagRule::Robust, LagRule::FirstMinimum]);
        settles(optimal_lag(series, &LagOptions { rule, max_lag, bins, ..Default::default() }));
    });
}

#[test]
fn dimensions() {
    for_every_length(250, |dice, [series, other, _]| {
        let (lag, theiler, max_dim) = (dice.maybe(Dice::count), dice.maybe(Dice::count), dice.count());
        let (queries, [a, b, c]) = (dice.sampling(), [(); 3].map(|()| dice.real()));
        let fnn = FnnOptions {
            lag,
            theiler,
            max_dim,
            queries,
            ratio_tolerance: a,
            size_tolerance: b,
            threshold: c,
            ..Default::default()
        };
        settles(false_nearest_neighbours(series, &fnn));
        let cao =
            CaoOptions { lag, theiler, max_dim, queries, tolerance: a, min_level: b, ..Default::default() };
        settles(cao_embedding_dimension(series, &cao));
        settles(series_takens_bound(
            series,
            &CorrelationOptions { lag, theiler, max_dim, pairs: Some(queries), ..Default::default() },
        ));
        settles(takens_bound(a));
        let (dim, max_steps, dt) = (dice.maybe(Dice::count), dice.maybe(Dice::count), dice.maybe(Dice::real));
        settles(lyapunov_exponent(
            series,
            &LyapunovOptions { dim, lag, theiler, max_steps, dt, queries, ..Default::default() },
        ));
        if let Some(points) = settles(Points::delays(series.values, dice.count(), dice.count())) {
            settles(point_cloud_dimension(
                &points,
                &CloudOptions { theiler: dice.count(), queries, ..Default::default() },
            ));
            let rows: Vec<usize> = points.rows().chain([dice.count()]).collect();
            settles(Autoregression::fit(&points, &rows, |row| other.values[row]))
                .map(|fit| fit.predict([a, b]));
        }
    });
}
