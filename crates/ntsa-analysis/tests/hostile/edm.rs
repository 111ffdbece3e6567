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
        self.pick(&[SurrogateKind::Shuffle, SurrogateKind::Phase, SurrogateKind::Iaaft, seasonal])
    }

    fn mask(&mut self, len: usize) -> Option<Vec<bool>> {
        self.rarely(|dice| (0..len + usize::from(dice.one_in(5))).map(|_| !dice.one_in(4)).collect())
    }

    fn forecast_options(&mut self, len: usize) -> ForecastOptions {
        let [library, predict] = [(); 2].map(|()| self.rarely(|dice| dice.list(|dice| dice.range(len))));
        let terms =
            self.rarely(|dice| dice.list(|dice| Term { variable: dice.count() / 4, lag: dice.count() }));
        let [dim, lag] = [(); 2].map(|()| Some(self.count()).filter(|_| terms.is_none() && !self.one_in(6)));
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
