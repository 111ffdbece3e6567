use ntsa_edm::*;

use crate::{Dice, for_every_length, settles};

impl Dice {
    fn split(&mut self) -> Split {
        let [train, validation, stride, gap] = [(); 4].map(|()| self.maybe(Self::count));
        let (windows, share) = (Windows { train, validation, stride, gap }, Portion::Share(self.real()));
        let holdout = Split::Holdout { train: train.map_or(share, Portion::Rows), gap };
        self.pick(&[Split::Sliding(windows), Split::Expanding(windows), holdout, Split::LeaveOneOut])
    }

    fn transform(&mut self) -> Transform {
        let [difference, detrend, standardise] = [(); 3].map(|()| self.one_in(5));
        Transform { difference, detrend, standardise, deseason: self.rarely(|dice| 12.0 * dice.real()) }
    }

    fn data<'a>(&mut self, all: [Series<'a>; 3]) -> Data<'a> {
        Data::new(all[..self.pick(&[0, 1, 1, 1, 1, 1, 2])].to_vec())
            .with_targets(self.list(|dice| dice.pick(&all)))
    }

    fn kind(&mut self) -> SurrogateKind {
        let seasonal = SurrogateKind::Seasonal(12.0 * self.real());
        self.pick(&[
            SurrogateKind::Shuffle,
            SurrogateKind::Phase,
            SurrogateKind::Iaaft,
            SurrogateKind::PseudoPeriodic,
            seasonal,
        ])
    }

    fn mask(&mut self, len: usize) -> Option<Vec<bool>> {
        self.rarely(|dice| (0..len + usize::from(dice.one_in(5))).map(|_| !dice.one_in(4)).collect())
    }

    fn forecast_options(&mut self, len: usize) -> ForecastOptions {
        let [library, predict] = [(); 2].map(|()| self.rarely(|dice| dice.list(|dice| dice.range(len))));
        let terms =
            self.rarely(|dice| dice.list(|dice| Term { variable: dice.count() / 4, lag: dice.count() }));
        let [dim, lag] = [(); 2].map(|()| {
            let count = self.count();
            (terms.is_none() && !self.one_in(6)).then_some(count)
        });
        let (horizon, mask, theiler, transform) =
            (self.signed(), self.mask(len), self.maybe(Self::count), self.transform());
        ForecastOptions {
            dim,
            lag,
            terms,
            horizon,
            library,
            predict,
            mask,
            theiler,
            transform,
            method: self.maybe(|dice| Method::Smap { theta: dice.maybe(Self::real) }).unwrap_or_default(),
            interval: self.maybe(Self::real),
            ..Default::default()
        }
    }
}

fn matrix(series: Series, columns: usize) -> DMatrix<f64> {
    let rows = series.len().checked_div(columns).unwrap_or(3);
    DMatrix::from_column_slice(rows, columns, &series.values[..rows * columns])
}

#[test]
fn matrices_and_scores() {
    for_every_length(250, |dice, all| {
        let columns = dice.pick(&[0, 1, 1, 2, 3]);
        let [library, targets, queries] =
            all.map(|series| matrix(series, columns + usize::from(dice.one_in(10))));
        settles(simplex_projection(&library, &targets, &queries, dice.mask(library.nrows()).as_deref()));
        settles(Skill::new(&library, &targets));
        assert!(
            Score::Mae
                .of(library.as_slice(), queries.as_slice())
                .partial_cmp(&0.0)
                .is_none_or(|order| order.is_ge())
        );
        settles(dice.split().folds(Stretch {
            rows: dice.count(),
            samples: dice.count(),
            horizon: dice.signed(),
        }));
        let scores = dice.list(|dice| dice.list(|dice| dice.list(Dice::real)));
        settles(select(&Scores {
            dims: dice.list(Dice::count),
            lags: dice.list(Dice::count),
            scores,
            higher_is_better: true,
        }));
    });
}

#[test]
fn scans() {
    for_every_length(250, |dice, all @ [series, ..]| {
        settles(Grid::suited_to(series, &Progress::default()));
        assert!(!Grid::around(&series, dice.count()).lags.contains(&0));
        let mask = dice.mask(series.len());
        let options = ScanOptions {
            dims: dice.list(Dice::count),
            lags: dice.list(Dice::count),
            horizon: dice.signed(),
            split: &dice.split(),
            metric: &dice.pick(&[Score::Rho, Score::Rmse, Score::Mae]),
            theiler: dice.maybe(Dice::count),
            transform: dice.transform(),
            mask: mask.as_deref(),
            train_rows: dice.sampling(),
            validation_rows: dice.sampling(),
            ..Default::default()
        };
        settles(scan(dice.data(all), &options));
    });
}

#[test]
fn forecasts() {
    for_every_length(250, |dice, all| {
        settles(forecast(dice.data(all), &dice.forecast_options(all[0].len())));
    });
}

#[test]
fn surrogate_tests() {
    for_every_length(60, |dice, [series, ..]| {
        let (kind, count) = (dice.kind(), dice.count());
        settles(surrogates(series, &SurrogateOptions { kind, count, ..Default::default() }));
        let (lag, theiler) = (dice.maybe(Dice::count), dice.maybe(Dice::count));
        settles(nonlinearity_test(
            series,
            &NonlinearityOptions { lag, theiler, kind, surrogates: count, ..Default::default() },
        ));
    });
}

#[test]
fn futures_curves_and_views() {
    for_every_length(100, |dice, all| {
        let options = dice.forecast_options(all[0].len());
        settles(forecast_ahead(
            dice.data(all),
            dice.count(),
            dice.pick(&[Strategy::Direct, Strategy::Iterated]),
            &options,
        ));
        settles(skill_by_theta(dice.data(all), &dice.list(Dice::real), &options));
        settles(skill_by_horizon(dice.data(all), &dice.list(Dice::signed), &options));
        let (lags, best, tried) = (dice.maybe(Dice::count), dice.maybe(Dice::count), dice.count());
        settles(multiview(
            dice.data(all),
            &MultiviewOptions { forecast: options, lags, best, tried, seed: 0 },
        ));
        settles(dice.transform().apply(all[0]));
        settles(find_period(all[0]));
        assert_eq!(last_quarter_apart(all[0]).0.len(), all[0].group_ranges().count());
    });
}

#[test]
fn streams() {
    for_every_length(100, |dice, [series, ..]| {
        let (horizon, window, theiler, interval) =
            (dice.count(), dice.maybe(|dice| dice.count().saturating_mul(8)), dice.count(), dice.real());
        let options = OnlineOptions {
            horizon,
            window,
            theiler,
            interval,
            ..OnlineOptions::new(dice.count(), dice.count())
        };
        if let Some(mut online) = settles(OnlineForecaster::new(options)) {
            series.values.iter().for_each(|&sample| _ = settles(online.push(sample)));
        }
    });
}

#[test]
fn cross_maps() {
    for_every_length(100, |dice, all| {
        let ForecastOptions { dim, lag, terms, horizon, theiler, transform, mask, .. } =
            dice.forecast_options(all[0].len());
        let dims = [Dims::Chosen, Dims::Same(dice.count()), Dims::Each(dice.list(Dice::count))];
        let options = XmapOptions {
            dims: dice.pick(&dims),
            lag,
            theiler,
            transform,
            mask: mask.clone(),
            ..Default::default()
        };
        settles(xmap(&dice.list(|dice| dice.pick(&all)), &dice.list(|dice| dice.pick(&all)), &options));
        let options = CcmOptions {
            horizons: dice.maybe(|dice| dice.list(Dice::signed)),
            sizes: dice.maybe(|dice| dice.list(|dice| dice.count().saturating_mul(4))),
            samples: Some(dice.count()),
            surrogates: dice.count(),
            kind: dice.maybe(Dice::kind),
            dim,
            lag,
            terms,
            horizon,
            theiler,
            transform,
            mask,
            ..Default::default()
        };
        settles(ccm(dice.data(all), &options));
    });
}

#[test]
fn networks() {
    for_every_length(40, |dice, all| {
        let position = |dice: &mut Dice| dice.count().saturating_sub(1);
        let options = NetworkOptions {
            max_delay: dice.maybe(Dice::count),
            fdr: dice.real(),
            exogenous: dice.rarely(|dice| dice.list(position)).unwrap_or_default(),
            targets: dice.rarely(|dice| dice.list(position)),
            season: dice.rarely(|dice| 12.0 * dice.real()),
            transform: dice.transform(),
            ..Default::default()
        };
        settles(network(&dice.list(|dice| dice.pick(&all)), &options));
    });
}
