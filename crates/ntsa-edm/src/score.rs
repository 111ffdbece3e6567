use nalgebra::DMatrix;
use ntsa_embedding::internal::{mean, unit_for};

use crate::{Error, error::check_shape, task::columns};

/// A measure of forecast skill, which [`scan`](crate::scan) can rank by.
pub trait Metric: Sync {
    /// Scores matrices with a row for each forecast and a column for each target. NaN means undefined.
    fn score(&self, predicted: &DMatrix<f64>, observed: &DMatrix<f64>) -> Result<f64, Error>;

    /// Whether a higher score is a better one.
    fn higher_is_better(&self) -> bool;
}

/// The built-in metrics. Pairs with a missing value are left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Score {
    /// Pearson's correlation; with several targets, the mean of theirs. It is 0 for a constant forecast, and
    /// undefined for constant observations.
    #[default]
    Rho,
    /// The root mean squared error.
    Rmse,
    /// The mean absolute error.
    Mae,
}

impl Score {
    /// The score of one target, over the pairs that both slices have; NaN where it is undefined.
    ///
    /// ```
    /// use ntsa_edm::Score;
    ///
    /// let (predicted, observed) = ([1.0, 2.0, f64::NAN, 3.0], [3.0, 5.0, 0.0, 7.0]);
    /// assert!((Score::Rho.of(&predicted, &observed) - 1.0).abs() < 1e-15);
    /// assert_eq!(Score::Mae.of(&predicted, &observed), 3.0);
    /// ```
    pub fn of(self, predicted: &[f64], observed: &[f64]) -> f64 {
        let is_pair = |(a, b): &(&f64, &f64)| !a.is_nan() & !b.is_nan();
        let pairs = predicted.iter().zip(observed);
        if predicted.len() != observed.len() || !pairs.clone().fold(true, |all, pair| all & is_pair(&pair)) {
            let (predicted, observed): (Vec<f64>, Vec<f64>) = pairs.filter(is_pair).unzip();
            return self.of(&predicted, &observed);
        }
        let count = predicted.len() as f64;
        let units = [predicted, observed]
            .map(|values| unit_for(values.iter().fold(0.0, |most, v| v.abs().max(most))));
        let unit = units[0].max(units[1]);
        let error = |a: f64, b: f64| a * unit.recip() - b * unit.recip();
        match self {
            Self::Rho if units == [1.0; 2] => correlation(predicted, observed),
            Self::Rho => {
                let scaled = |values: &[f64], unit: f64| values.iter().map(|v| v / unit).collect::<Vec<_>>();
                correlation(&scaled(predicted, units[0]), &scaled(observed, units[1]))
            }
            Self::Rmse => (sum_pairs(predicted, observed, |a, b| error(a, b).powi(2)) / count).sqrt() * unit,
            Self::Mae => sum_pairs(predicted, observed, |a, b| error(a, b).abs()) / count * unit,
        }
    }
}

impl Metric for Score {
    fn score(&self, predicted: &DMatrix<f64>, observed: &DMatrix<f64>) -> Result<f64, Error> {
        check_shape("the number of forecasts", observed.nrows(), predicted.nrows())?;
        check_shape("the number of forecast targets", observed.ncols(), predicted.ncols())?;
        Ok(match self {
            Self::Rho => {
                let each = columns(predicted).zip(columns(observed)).map(|(a, b)| self.of(a, b));
                each.sum::<f64>() / observed.ncols() as f64
            }
            Self::Rmse | Self::Mae => self.of(predicted.as_slice(), observed.as_slice()),
        })
    }

    fn higher_is_better(&self) -> bool {
        *self == Self::Rho
    }
}

/// All three scores of one set of forecasts. NaN is undefined.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Skill {
    /// See [`Score::Rho`].
    pub rho: f64,
    /// See [`Score::Rmse`].
    pub rmse: f64,
    /// See [`Score::Mae`].
    pub mae: f64,
    /// The forecasts that had an observation.
    pub scored: usize,
}

impl Skill {
    /// Scores matrices with a row for each forecast and a column for each target.
    pub fn new(predicted: &DMatrix<f64>, observed: &DMatrix<f64>) -> Result<Self, Error> {
        let [rho, rmse, mae] =
            [Score::Rho, Score::Rmse, Score::Mae].map(|score| score.score(predicted, observed));
        let scored = predicted.iter().zip(observed).filter(|(a, b)| !a.is_nan() && !b.is_nan()).count();
        Ok(Self { rho: rho?, rmse: rmse?, mae: mae?, scored })
    }
}

fn correlation(predicted: &[f64], observed: &[f64]) -> f64 {
    let (x, y) = (mean(predicted), mean(observed));
    correlation_from(
        sum_pairs(predicted, observed, |a, b| (a - x) * (b - y)),
        sum_pairs(predicted, observed, |a, _| (a - x) * (a - x)),
        sum_pairs(predicted, observed, |_, b| (b - y) * (b - y)),
    )
}

/// ρ from centred sums of products: of both, of the forecasts, and of the observations.
pub(crate) fn correlation_from(both: f64, predicted: f64, observed: f64) -> f64 {
    match (predicted, observed) {
        (_, 0.0) => f64::NAN,
        (0.0, _) => 0.0,
        _ => (both / (predicted.sqrt() * observed.sqrt())).clamp(-1.0, 1.0),
    }
}

/// Eight interleaved sums, which the compiler can vectorise without changing any rounding.
fn sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + term(a[lane], b[lane]));
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
}
