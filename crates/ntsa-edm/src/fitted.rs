//! Predictors that fit one model to the whole library.
//!
//! A query must not learn from the rows in its window, but a fit for each query would take too long. So queries
//! that are close in time share one, which is tuned and fitted without the rows that any of them excludes.

use nalgebra::DMatrix;
use ntsa_embedding::{MAX_MATRIX_VALUES, internal::check_count};
use ntsa_models::{
    Error as ModelError,
    state::{KernelMap, LinearMap},
};
use ntsa_neighbors::{Points, Progress};

use crate::{Error, Library, Prediction, Predictor, Queries, error::check_size, predictor::check_task};

/// The fits that queries from within the library share. Each then learns from about four fifths of it.
const BLOCKS: usize = 5;
const MAX_DIM: usize = 1000;

/// One linear model of the state, by least squares, as a [`Predictor`].
///
/// Queries whose windows take library rows are forecast in five blocks of time, each by a fit without any of
/// those rows. A block that leaves too few rows is left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Linear;

/// A smooth map of the state as a [`Predictor`]: a Gaussian process with a length scale for each coordinate
/// (Munch, Poynor and Arriaza 2017). Its coefficients are the tangent plane at each query.
///
/// It keeps to the queries' windows as [`Linear`] does, in its tuning too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Kernel;

impl Predictor for Linear {
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        Ok(run::<LinearMap>(library, targets, queries, Wanted::Forecasts)?.predicted)
    }

    fn predict_in_detail(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        run::<LinearMap>(library, targets, queries, Wanted::Details)
    }
}

impl Predictor for Kernel {
    fn predict(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        Ok(run::<KernelMap>(library, targets, queries, Wanted::Forecasts)?.predicted)
    }

    fn predict_in_detail(
        &self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<Prediction, Error> {
        run::<KernelMap>(library, targets, queries, Wanted::Details)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Forecasts,
    Details,
}

/// What the two maps have in common.
trait Map: Sized {
    fn fitted(states: &DMatrix<f64>, targets: &[f64], progress: &Progress) -> Result<Self, ModelError>;
    fn values(&self, states: &DMatrix<f64>) -> Vec<f64>;
    fn variances_and_slopes(&self, states: &DMatrix<f64>) -> (Vec<f64>, DMatrix<f64>);
}

impl Map for LinearMap {
    fn fitted(states: &DMatrix<f64>, targets: &[f64], progress: &Progress) -> Result<Self, ModelError> {
        Self::fit(states, targets, progress)
    }

    fn values(&self, states: &DMatrix<f64>) -> Vec<f64> {
        self.predict(states)
    }

    fn variances_and_slopes(&self, states: &DMatrix<f64>) -> (Vec<f64>, DMatrix<f64>) {
        (self.variance(states), self.jacobian(states))
    }
}

impl Map for KernelMap {
    fn fitted(states: &DMatrix<f64>, targets: &[f64], progress: &Progress) -> Result<Self, ModelError> {
        Self::fit(states, targets, progress)
    }

    fn values(&self, states: &DMatrix<f64>) -> Vec<f64> {
        self.predict(states)
    }

    fn variances_and_slopes(&self, states: &DMatrix<f64>) -> (Vec<f64>, DMatrix<f64>) {
        (self.variance(states), self.jacobian(states))
    }
}

fn run<M: Map>(
    library: &Library,
    targets: &DMatrix<f64>,
    queries: &Queries,
    wanted: Wanted,
) -> Result<Prediction, Error> {
    check_task(library, targets, queries)?;
    let dim = check_count("a fitted model's number of coordinates", library.states().dim(), 1..=MAX_DIM)?;
    let (len, width) = (queries.rows.len(), targets.ncols());
    let detailed = if wanted == Wanted::Details { len } else { 0 };
    check_size("library rows × coordinates", &[library.rows().len(), dim], MAX_MATRIX_VALUES)?;
    check_size("queries × coefficients", &[len, width, dim + 1], MAX_MATRIX_VALUES)?;
    let mut predicted = DMatrix::from_element(len, width, f64::NAN);
    let mut variance = DMatrix::from_element(detailed, width, f64::NAN);
    let mut coefficients = vec![DMatrix::from_element(detailed, dim + 1, f64::NAN); width];

    let mut unanswered = len;
    for Block { places, rows } in blocks(library, queries) {
        let known = gather(library.states(), &rows);
        let asked = gather(queries.states, &Vec::from_iter(places.iter().map(|&at| queries.rows[at])));
        for target in 0..width {
            let goals = Vec::from_iter(rows.iter().map(|&row| targets[(row, target)]));
            let map = match M::fitted(&known, &goals, &queries.progress.nested()) {
                Ok(map) => map,
                Err(ModelError::Cancelled) => return Err(Error::Cancelled),
                // One block or one cell of a scan that cannot be fitted should not stop the others.
                Err(_) => continue,
            };
            let values = map.values(&asked);
            places.iter().zip(&values).for_each(|(&at, &value)| predicted[(at, target)] = value);
            if wanted == Wanted::Details {
                let (variances, slopes) = map.variances_and_slopes(&asked);
                for (nth, &at) in places.iter().enumerate() {
                    variance[(at, target)] = variances[nth];
                    coefficients[target][(at, 0)] = values[nth] - slopes.row(nth).dot(&asked.row(nth));
                    coefficients[target].view_mut((at, 1), (1, dim)).copy_from(&slopes.row(nth));
                }
            }
        }
        queries.progress.advance(places.len())?;
        unanswered -= places.len();
    }
    queries.progress.advance(unanswered)?;
    Ok(match wanted {
        Wanted::Forecasts => Prediction::new(predicted),
        Wanted::Details => Prediction::new(predicted).with_variance(variance).with_coefficients(coefficients),
    })
}

fn gather(states: &Points, rows: &[usize]) -> DMatrix<f64> {
    DMatrix::from_row_iterator(rows.len(), states.dim(), rows.iter().flat_map(|&row| states.point(row)))
}

/// Queries that share a fit.
struct Block {
    /// Their positions among the queries.
    places: Vec<usize>,
    /// The library rows that may serve them all.
    rows: Vec<usize>,
}

/// Divides the queries that have a state. Those that exclude nothing make a block of their own.
fn blocks(library: &Library, queries: &Queries) -> Vec<Block> {
    let (rule, time_of) = (queries.eligibility(), |row: usize| queries.groups.time_of(row));
    let mut by_time = library.rows().to_vec();
    by_time.sort_by_key(|&row| time_of(row));
    let position = |edge: usize| by_time.partition_point(|&row| time_of(row) < edge);
    let excluded = |at: usize| {
        let window = rule.window_times(queries.rows[at]);
        position(window.start)..position(window.end)
    };
    let complete = (0..queries.rows.len()).filter(|&at| queries.states.is_complete(queries.rows[at]));
    let (outside, mut inside): (Vec<usize>, Vec<usize>) = complete.partition(|&at| excluded(at).is_empty());
    inside.sort_by_key(|&at| time_of(queries.rows[at]));

    let block = |places: &[usize]| {
        // In order of time, the windows' starts and ends both ascend.
        let (mut rows, mut next) = (Vec::new(), 0);
        for taken in places.iter().map(|&at| excluded(at)).filter(|taken| !taken.is_empty()) {
            rows.extend(&by_time[next..taken.start.max(next)]);
            next = next.max(taken.end);
        }
        rows.extend(&by_time[next..]);
        Block { places: places.to_vec(), rows }
    };
    let parts = inside.chunks(inside.len().div_ceil(BLOCKS).max(1)).chain([&outside[..]]);
    parts.filter(|places| !places.is_empty()).map(block).collect()
}
