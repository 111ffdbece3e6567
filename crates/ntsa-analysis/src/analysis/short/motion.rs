//! What a fitted map does to nearby states, along the data and when it runs freely.

use ntsa_embedding::{DMatrix, internal::mean};

use super::{
    map::Map,
    statistics::{average, correlation, mean_square, size},
};

/// A step counts as shrinking a distance by no more than this factor, lest one flat spot decide the mean.
const LEAST_STRETCH: f64 = 0.02;
const FREE_RUNS: usize = 6;
const SETTLING_STEPS: usize = 12;
const FREE_STEPS: usize = 36;
/// Runs stay within the range of the data, widened by this many standard deviations.
const MARGIN: f64 = 0.2;
/// The steps whose growth is summed before its scatter is taken, since neighbouring steps offset each other.
const BLOCK: usize = 8;
const MOST_ORIGINS: usize = 80;
const HORIZON: usize = 4;

/// How a fitted map behaves. Exponents are for one step.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct MapMotion {
    /// The largest Lyapunov exponent, from the map's slopes along the data.
    pub exponent: f64,
    /// Its standard error, if the map were the true one.
    pub standard_error: f64,
    /// The exponent along the map's own orbits.
    pub free_exponent: f64,
    /// The spread of those orbits, as a share of the data's: 0 if they come to rest.
    pub free_spread: f64,
    /// The size of the map's errors from one to four steps ahead, as shares of the data's spread.
    pub errors: [f64; HORIZON],
    /// The correlation of each error with minus the one before times the map's slope. An error of measurement
    /// misleads the next forecast in just that way, and a real disturbance does not.
    pub echo: f64,
    /// The correlation of the size of errors with that of the slopes, which has the same cause.
    pub steep_errors: f64,
}

impl MapMotion {
    pub(super) fn of(map: &Map) -> Self {
        let slopes = map.kernel.jacobian(&map.states(&map.times));
        let mut tangent = Tangent::new(map.inputs.lags);
        let growths: Vec<f64> = (0..slopes.nrows()).map(|row| tangent.advance(&slopes, row)).collect();
        let exponent = mean(&growths);
        let blocks: Vec<f64> = growths.windows(BLOCK).map(|block| mean(block) - exponent).collect();
        let standard_error = (mean_square(&blocks) * BLOCK as f64 / growths.len() as f64).sqrt();

        let rows = || map.times.iter().enumerate();
        let echo = correlation(
            rows().map(|(row, &time)| (map.held_out[time], -slopes[(row, 0)] * map.held_out[time - 1])),
        );
        let steepness: Vec<f64> =
            slopes.row_iter().map(|row| row.columns(0, map.inputs.lags).norm().hypot(1.0)).collect();
        let (usual_slope, usual_error) =
            (mean(&steepness), average(map.held_out.iter().map(|error| error.abs())));
        let steep_errors = correlation(
            rows().map(|(row, &time)| (map.held_out[time].abs() - usual_error, steepness[row] - usual_slope)),
        );
        let (free_exponent, free_spread) = run_freely(map);
        Self {
            exponent,
            standard_error,
            free_exponent,
            free_spread,
            errors: errors_ahead(map),
            echo,
            steep_errors,
        }
    }
}

/// A small difference between two states, kept at unit length.
#[derive(Clone)]
struct Tangent(Vec<f64>);

impl Tangent {
    fn new(lags: usize) -> Self {
        Self(vec![1.0 / (lags as f64).sqrt(); lags])
    }

    /// Takes one step under a row of slopes, and returns the log of its growth.
    fn advance(&mut self, slopes: &DMatrix<f64>, row: usize) -> f64 {
        let next = self.0.iter().zip(slopes.row(row).iter()).map(|(part, slope)| part * slope).sum();
        self.0.rotate_right(1);
        self.0[0] = next;
        let stretch = self.0.iter().map(|part| part * part).sum::<f64>().sqrt();
        if stretch > 0.0 {
            self.0.iter_mut().for_each(|part| *part /= stretch);
        } else {
            *self = Self::new(self.0.len());
        }
        stretch.max(LEAST_STRETCH).ln()
    }
}

/// Orbits of a map from some of the data's states.
struct Orbits<'a> {
    map: &'a Map<'a>,
    /// The time of each orbit's first forecast.
    origins: Vec<usize>,
    states: DMatrix<f64>,
    steps: usize,
    bounds: (f64, f64),
}

impl<'a> Orbits<'a> {
    fn start(map: &'a Map, most: usize) -> Self {
        let count = most.min(map.times.len());
        let origins: Vec<usize> = (0..count).map(|at| map.times[at * map.times.len() / count]).collect();
        let bounds = map.view.values.iter().fold((0.0, 0.0), |(low, high), x| (x.min(low), x.max(high)));
        Self { map, states: map.states(&origins), origins, steps: 0, bounds }
    }

    /// Takes one step, and returns each orbit's new value.
    fn advance(&mut self) -> Vec<f64> {
        let (inputs, (low, high)) = (self.map.inputs, self.bounds);
        let mut next = self.map.kernel.predict(&self.states);
        next.iter_mut().for_each(|value| *value = value.clamp(low - MARGIN, high + MARGIN));
        let shifted = |row, lag| if lag == 0 { next[row] } else { self.states[(row, lag - 1)] };
        let lags = DMatrix::from_fn(next.len(), inputs.lags, shifted);
        self.steps += 1;
        self.states = inputs.with_phase(lags, &self.origins, self.steps);
        next
    }
}

/// The exponent and the standard deviation of the map's own orbits.
fn run_freely(map: &Map) -> (f64, f64) {
    let mut orbits = Orbits::start(map, FREE_RUNS);
    let mut tangents = vec![Tangent::new(map.inputs.lags); FREE_RUNS];
    (0..SETTLING_STEPS).for_each(|_| _ = orbits.advance());
    let (mut growths, mut paths) = (Vec::new(), vec![Vec::new(); FREE_RUNS]);
    for _ in 0..FREE_STEPS {
        let slopes = map.kernel.jacobian(&orbits.states);
        growths.extend(tangents.iter_mut().enumerate().map(|(row, tangent)| tangent.advance(&slopes, row)));
        paths.iter_mut().zip(orbits.advance()).for_each(|(path, value)| path.push(value));
    }
    let variance = average(paths.iter().map(|path| mean_square(path) - mean(path).powi(2)));
    (mean(&growths), variance.max(0.0).sqrt())
}

fn errors_ahead(map: &Map) -> [f64; HORIZON] {
    let (mut orbits, values) = (Orbits::start(map, MOST_ORIGINS), &map.view.values);
    // A gap ends an orbit, since what follows may be another group.
    let truth = |origin: usize, ahead: usize| match values.get(origin..=origin + ahead) {
        Some(path) if path.iter().all(|x| !x.is_nan()) => path[ahead],
        _ => f64::NAN,
    };
    std::array::from_fn(|ahead| {
        let forecasts = orbits.advance();
        size(
            &orbits
                .origins
                .iter()
                .zip(forecasts)
                .map(|(&origin, x)| truth(origin, ahead) - x)
                .collect::<Vec<_>>(),
        )
    })
}
