//! Running the equations forward from an origin.

use nalgebra::DMatrix;

use super::{
    equation::{Equation, PATHS},
    record::{Level, Units},
};
use crate::Site;

/// How far before a state with a gap the run that fills it starts.
const RUN_UP: usize = 64;
/// How far paths may leave the range seen, as a share of it.
const MARGIN: f64 = 0.1;
/// With smaller errors than this, in standard units, one path serves.
const LEAST_SHOCK: f64 = 1e-4;

/// Reads one site at one origin after another.
pub(super) struct Runner<'a> {
    units: &'a Units,
    /// The target's first.
    equations: &'a [Equation],
    site: &'a Site<'a>,
    span: usize,
    levels: Vec<Level>,
    /// For each equation, its column's samples up to the origin, in the model's units and with gaps filled.
    past: Vec<Vec<f64>>,
    bounds: Vec<(f64, f64)>,
    /// The origin's time.
    now: usize,
}

impl<'a> Runner<'a> {
    pub fn new(units: &'a Units, equations: &'a [Equation], site: &'a Site<'a>) -> Self {
        let (span, count) = (equations.iter().map(Equation::span).max().unwrap_or(0), equations.len());
        let (levels, past) = (vec![Level::default(); count], vec![Vec::new(); count]);
        Self { units, equations, site, span, levels, past, bounds: vec![(0.0, 0.0); count], now: 0 }
    }

    /// Moves to an origin, and says whether a forecast can be made there.
    pub fn move_to(&mut self, origin: usize) -> bool {
        let (site, equations) = (self.site, self.equations);
        let is_there =
            |one: &Equation| site.columns.get(one.column).is_some_and(|column| origin < column.len());
        if origin < equations[0].span() || !equations.iter().all(is_there) {
            return false;
        }
        self.now = site.start.wrapping_add(origin);
        self.read(origin, self.span + 1);
        if self.past.iter().flatten().all(|x| x.is_finite()) {
            return true;
        }
        self.read(origin, self.span + 1 + RUN_UP);
        let has_samples = self.past[0].iter().any(|x| x.is_finite());
        if has_samples {
            self.fill_gaps();
        }
        has_samples
    }

    fn read(&mut self, origin: usize, count: usize) {
        for (at, equation) in self.equations.iter().enumerate() {
            let so_far = &self.site.columns[equation.column][..=origin];
            let transform = &self.units.transforms[equation.column];
            if self.units.is_centred {
                self.levels[at].extend(so_far, transform);
            }
            let (level, past) = (self.levels[at].mean(), &mut self.past[at]);
            past.clear();
            past.resize(count.saturating_sub(so_far.len()), f64::NAN);
            past.extend(
                so_far[so_far.len().saturating_sub(count)..].iter().map(|&x| transform.apply(x) - level),
            );
            let seen = past.iter().filter(|x| x.is_finite());
            let (low, high) = seen.fold(equation.range, |(low, high), &x| (low.min(x), high.max(x)));
            self.bounds[at] = (low - MARGIN * (high - low), high + MARGIN * (high - low));
        }
    }

    /// Puts forecasts in the gaps, or the mean where a column has yet to start.
    fn fill_gaps(&mut self) {
        let count = self.past[0].len();
        let mut has_started = vec![false; self.equations.len()];
        for place in 0..count {
            for (at, equation) in self.equations.iter().enumerate() {
                if self.past[at][place].is_finite() {
                    has_started[at] = true;
                } else if has_started[at] && place > equation.span() {
                    let time = self.now.wrapping_sub(count - place);
                    let state =
                        self.states(equation, 1, time, |_, slot, lag| self.past[slot][place - 1 - lag]);
                    self.past[at][place] = self.bounded(at, equation.map.predict(&state)[0]);
                } else {
                    self.past[at][place] = 0.0;
                }
            }
        }
    }

    /// An equation's state on each path, where `sample` takes the path, an equation's position and a lag.
    fn states(
        &self,
        equation: &Equation,
        paths: usize,
        time: usize,
        sample: impl Fn(usize, usize, usize) -> f64,
    ) -> DMatrix<f64> {
        let mut states = DMatrix::zeros(paths, equation.inputs.len());
        for (input, mut values) in equation.inputs.iter().zip(states.column_iter_mut()) {
            if let Some(term) = input.term() {
                let slot = self.equations.iter().position(|other| other.column == term.variable).unwrap_or(0);
                values.iter_mut().enumerate().for_each(|(path, value)| *value = sample(path, slot, term.lag));
            } else {
                values.fill(input.read(time, self.units.season, |_| f64::NAN));
            }
        }
        states
    }

    fn before(&self, slot: usize, lag: usize) -> f64 {
        self.past[slot][self.past[slot].len() - 1 - lag]
    }

    fn bounded(&self, slot: usize, value: f64) -> f64 {
        value.max(self.bounds[slot].0).min(self.bounds[slot].1)
    }

    /// The target's state at the origin, as one row.
    pub fn state(&self) -> DMatrix<f64> {
        self.states(&self.equations[0], 1, self.now, |_, slot, lag| self.before(slot, lag))
    }

    /// A value of a column, from the model's units to the data's.
    pub fn restore(&self, column: usize, value: f64) -> f64 {
        let slot = self.equations.iter().position(|equation| equation.column == column).unwrap_or(0);
        self.units.transforms[column].restore(value + self.levels[slot].mean())
    }

    /// The forecast of the target's next sample.
    pub fn next(&self) -> f64 {
        self.restore(0, self.bounded(0, self.equations[0].map.predict(&self.state())[0]))
    }

    /// The forecasts of the target's next `steps` samples.
    pub fn run(&self, steps: usize) -> Vec<f64> {
        if steps == 1 {
            return vec![self.next()];
        }
        let is_noisy =
            self.equations.iter().flat_map(|one| one.shocks).any(|shock| shock.abs() > LEAST_SHOCK);
        let paths = if is_noisy { PATHS } else { 1 };
        // For each equation, every path's first step, then every path's second, and so on.
        let mut futures = vec![Vec::new(); self.equations.len()];
        let mut forecasts = Vec::with_capacity(steps);
        for step in 0..steps {
            for (at, equation) in self.equations.iter().enumerate() {
                let sample = |path: usize, slot: usize, lag: usize| match step.checked_sub(lag + 1) {
                    Some(earlier) => futures[slot][earlier * paths + path],
                    None => self.before(slot, lag - step),
                };
                let mut values =
                    equation.map.predict(&self.states(equation, paths, self.now.wrapping_add(step), sample));
                let ranks = shuffled_ranks(step * self.equations.len() + at);
                let shocks = ranks.map(|rank| if is_noisy { equation.shocks[rank] } else { 0.0 });
                futures[at]
                    .extend(values.iter().zip(shocks).map(|(value, shock)| self.bounded(at, value + shock)));
                if at == 0 {
                    values.sort_unstable_by(f64::total_cmp);
                    let middle = &values[paths / 4..paths - paths / 4];
                    let mean =
                        if step == 0 { middle[0] } else { middle.iter().sum::<f64>() / middle.len() as f64 };
                    forecasts.push(self.restore(0, self.bounded(0, mean)));
                }
            }
        }
        forecasts
    }
}

/// Which shock each path gets in a draw. Paths come in pairs with opposite ranks, so that their effects cancel
/// wherever the map is linear.
fn shuffled_ranks(draw: usize) -> [usize; PATHS] {
    let mut state = (draw as u64).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mut below = |bound: usize| {
        state = (state ^ (state >> 29)).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut pairs: [[usize; 2]; PATHS / 2] = std::array::from_fn(|rank| [rank, PATHS - 1 - rank]);
    for last in (0..pairs.len()).rev() {
        pairs.swap(last, below(last + 1));
        pairs[last].swap(0, below(2));
    }
    std::array::from_fn(|path| pairs[path / 2][path % 2])
}
