//! The one interface that every way of forecasting goes through.

use std::fmt;

use nalgebra::DMatrix;
use ntsa_embedding::MAX_MATRIX_VALUES;

use crate::{
    Error, Library, Queries,
    columns::columns,
    error::{check_shape, check_size},
};

/// A way to forecast: [`Simplex`](crate::Simplex), [`Smap`](crate::Smap), or your own.
///
/// It sees states and targets after any [`Transform`](crate::Transform), which is undone in its forecasts. It
/// must not let a query learn from a row that [`Queries::eligibility`] excludes.
///
/// ```
/// use std::sync::Arc;
/// use ntsa_edm::{DMatrix, Error, ForecastOptions, Library, Predictor, Queries, forecast};
///
/// /// The mean target of all the rows that may serve.
/// struct Mean;
///
/// impl Predictor for Mean {
///     fn predict(
///         &self,
///         library: &Library,
///         targets: &DMatrix<f64>,
///         queries: &Queries,
///     ) -> Result<DMatrix<f64>, Error> {
///         let rule = queries.eligibility();
///         Ok(DMatrix::from_fn(queries.rows.len(), targets.ncols(), |query, target| {
///             let rows = library.rows().iter().filter(|&&row| !rule.excludes(queries.rows[query], row));
///             rows.clone().map(|&row| targets[(row, target)]).sum::<f64>() / rows.count() as f64
///         }))
///     }
/// }
///
/// let henon = ntsa_systems::System::Henon.series(300)?;
/// let mean = forecast(&henon, &ForecastOptions { predictor: Some(Arc::new(Mean)), ..Default::default() })?;
/// assert!(mean.skill.rmse > 5.0 * forecast(&henon, &Default::default())?.skill.rmse);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Predictor: Sync {
    /// Returns a row for each query and a column for each target, with NaN for a query that is left out.
    ///
    /// Row `i` of `targets` belongs to row `i` of the library's states.
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error>;

    /// The same forecasts, with whatever else the predictor knows of them; by default nothing.
    fn predict_in_detail(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        self.predict(library, targets, queries).map(Prediction::new)
    }
}

impl fmt::Debug for dyn Predictor + Send + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predictor")
    }
}

/// The result of [`Predictor::predict_in_detail`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Prediction {
    /// A row for each query and a column for each target.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub predicted: DMatrix<f64>,
    /// The variance of each forecast, in the same shape.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub variance: Option<DMatrix<f64>>,
    /// For each target, a row for each query: the intercept, then the slope along each coordinate.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub coefficients: Option<Vec<DMatrix<f64>>>,
}

impl Prediction {
    /// Forecasts, and nothing else.
    pub fn new(predicted: DMatrix<f64>) -> Self {
        Self { predicted, variance: None, coefficients: None }
    }

    /// The same, with the variance of each forecast.
    #[must_use]
    pub fn with_variance(self, variance: DMatrix<f64>) -> Self {
        Self { variance: Some(variance), ..self }
    }

    /// The same, with the local linear model behind each forecast.
    #[must_use]
    pub fn with_coefficients(self, coefficients: Vec<DMatrix<f64>>) -> Self {
        Self { coefficients: Some(coefficients), ..self }
    }
}

/// A predictor whose answers are checked for their shape, since it may be anyone's.
#[derive(Clone, Copy)]
pub(crate) struct Checked<'a>(pub &'a dyn Predictor);

impl Predictor for Checked<'_> {
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        let predicted = self.0.predict(library, targets, queries)?;
        check_forecasts(&predicted, targets, queries)?;
        Ok(predicted)
    }

    fn predict_in_detail(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        let made = self.0.predict_in_detail(library, targets, queries)?;
        check_forecasts(&made.predicted, targets, queries)?;
        if let Some(variance) = &made.variance {
            check_shape("the rows of variances", queries.rows.len(), variance.nrows())?;
            check_shape("the columns of variances", targets.ncols(), variance.ncols())?;
        }
        if let Some(each) = &made.coefficients {
            check_shape("the matrices of coefficients", targets.ncols(), each.len())?;
            for coefficients in each {
                check_shape("the rows of coefficients", queries.rows.len(), coefficients.nrows())?;
                check_shape("the columns of coefficients", queries.states.dim() + 1, coefficients.ncols())?;
            }
        }
        Ok(made)
    }
}

fn check_forecasts(predicted: &DMatrix<f64>, targets: &DMatrix<f64>, queries: &Queries) -> Result<(), Error> {
    check_shape("the number of forecasts", queries.rows.len(), predicted.nrows())?;
    check_shape("the number of forecast targets", targets.ncols(), predicted.ncols())
}

/// What every predictor checks first.
pub(crate) fn check_task(library: &Library, targets: &DMatrix<f64>, queries: &Queries) -> Result<(), Error> {
    check_shape("the queries' dimension", library.states().dim(), queries.states.dim())?;
    check_size("queries × targets", &[queries.rows.len(), targets.ncols()], MAX_MATRIX_VALUES)?;
    if let Some(&last) = library.rows().last().filter(|&&last| last >= targets.nrows()) {
        return Err(Error::RangePastEnd { what: "the library", end: last + 1, len: targets.nrows() });
    }
    for target in columns(targets) {
        if let Some(&index) = library.rows().iter().find(|&&row| target[row].is_infinite()) {
            return Err(ntsa_embedding::Error::Infinite { index }.into());
        }
    }
    Ok(())
}
