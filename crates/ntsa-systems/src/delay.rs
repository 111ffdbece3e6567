//! The Mackey–Glass delay equation.
//!
//! RK4 runs on a grid that divides the delay, and each step leaves a cubic behind. Delayed values
//! and samples are both read from those cubics, so the orbit does not depend on the sampling step.

use std::collections::VecDeque;

use crate::error::{Error, require};
use crate::model::{Dynamics::Delayed, Spec};
use crate::orbit::{Halt, Orbit, check_bounded};

/// The variables split the delay into this many equal parts.
const PARTS: usize = 4;

pub(crate) const MACKEY_GLASS: Spec<5, 4> = Spec {
    variables: ["x", "x_quarter", "x_half", "x_three_quarters", "x_tau"],
    parameters: [("beta", 0.2), ("gamma", 0.1), ("n", 10.0), ("tau", 17.0)],
    start: [1.2; PARTS + 1],
    dynamics: Delayed(Some(1.5), launch),
};

/// One step of the solution: its value, and its slope per step, at both ends.
#[derive(Clone, Copy)]
struct Cubic {
    values: [f64; 2],
    slopes: [f64; 2],
}

impl Cubic {
    /// Hermite interpolation, for `t` from 0 to 1.
    fn at(&self, t: f64) -> f64 {
        let ([a, b], [da, db]) = (self.values, self.slopes);
        let rise = b - a;
        (1.0 - t) * a + t * b + t * (1.0 - t) * ((1.0 - t) * (da - rise) - t * (db - rise))
    }
}

struct MackeyGlass {
    parameters: [f64; 4],
    h: f64,
    /// Oldest first. The last holds the present, and the first holds the time one delay ago.
    history: VecDeque<Cubic>,
    /// How far through the last cubic the present lies.
    offset: f64,
    state: [f64; PARTS + 1],
}

fn launch(state: [f64; PARTS + 1], parameters: [f64; 4]) -> Result<Box<dyn Orbit>, Error> {
    let [beta, gamma, n, tau] = parameters;
    // These ranges bound the length of the history, and the work for each unit of time.
    require((0.0..=10.0).contains(&beta), "beta", beta, "from 0 to 10")?;
    require((0.0..=10.0).contains(&gamma), "gamma", gamma, "from 0 to 10")?;
    require((0.0..=100.0).contains(&n), "n", n, "from 0 to 100")?;
    require((0.01..=1000.0).contains(&tau), "tau", tau, "from 0.01 to 1000")?;

    // About 20 steps to the fastest time scale: h = 0.25 at the defaults.
    let rate = beta.max(gamma) * (n / 10.0).max(1.0);
    let per_part = (20.0 * rate * tau / PARTS as f64).ceil().max(4.0) as usize;
    let mut history = VecDeque::with_capacity(PARTS * per_part + 1);
    history.push_back(Cubic { values: [state[PARTS]; 2], slopes: [0.0; 2] });
    for pair in state.windows(2).rev() {
        let slope = (pair[0] - pair[1]) / per_part as f64;
        let value = |index: usize| pair[1] + slope * index as f64;
        history.extend((0..per_part).map(|i| Cubic { values: [value(i), value(i + 1)], slopes: [slope; 2] }));
    }
    Ok(Box::new(MackeyGlass { parameters, h: tau / (PARTS * per_part) as f64, history, offset: 1.0, state }))
}

impl MackeyGlass {
    fn step(&mut self) -> Result<(), Halt> {
        let [beta, gamma, n, _] = self.parameters;
        let x = self.history[self.history.len() - 1].values[1];
        self.history.pop_front();
        let [early, middle, late] = [0.0, 0.5, 1.0].map(|t| {
            let past = self.history[0].at(t);
            beta * past / (1.0 + libm::pow(past.abs(), n))
        });
        let change = |x: f64, production: f64| self.h * (production - gamma * x);
        let k1 = change(x, early);
        let k2 = change(x + k1 / 2.0, middle);
        let k3 = change(x + k2 / 2.0, middle);
        let k4 = change(x + k3, late);
        let next = x + (k1 + 2.0 * (k2 + k3) + k4) / 6.0;
        let slopes = [k1, change(next, late)];
        self.history.push_back(Cubic { values: [x, next], slopes });
        check_bounded(&[next])
    }
}

impl Orbit for MackeyGlass {
    fn cost(&self, time: f64) -> f64 {
        time / self.h
    }

    fn advance(&mut self, time: f64) -> Result<(), Halt> {
        self.offset += time / self.h;
        while self.offset > 1.0 {
            self.step()?;
            self.offset -= 1.0;
        }
        let per_part = (self.history.len() - 1) / PARTS;
        self.state = std::array::from_fn(|part| self.history[(PARTS - part) * per_part].at(self.offset));
        Ok(())
    }

    fn state(&self) -> &[f64] {
        &self.state
    }
}
