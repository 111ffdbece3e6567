//! Two competing logistic maps, with a delay in the coupling.

use std::collections::VecDeque;

use crate::error::{Error, require};
use crate::model::{Dynamics::Delayed, Spec};
use crate::orbit::{Halt, Orbit, check_bounded};

pub(crate) const COUPLED_LOGISTIC: Spec<2, 5> = Spec {
    variables: ["x", "y"],
    parameters: [("rx", 3.8), ("ry", 3.5), ("x_to_y", 0.1), ("y_to_x", 0.0), ("delay", 0.0)],
    start: [0.4, 0.2],
    dynamics: Delayed(None, launch),
};

struct Coupled {
    parameters: [f64; 5],
    state: [f64; 2],
    /// The `delay` states before this one, oldest first.
    history: VecDeque<[f64; 2]>,
}

fn launch(state: [f64; 2], parameters: [f64; 5]) -> Result<Box<dyn Orbit>, Error> {
    let [.., delay] = parameters;
    let valid = (0.0..=1000.0).contains(&delay) && delay.fract() == 0.0;
    require(valid, "delay", delay, "a whole number from 0 to 1000")?;
    Ok(Box::new(Coupled { parameters, state, history: vec![state; delay as usize].into() }))
}

impl Orbit for Coupled {
    fn advance(&mut self, time: f64) -> Result<(), Halt> {
        let [rx, ry, x_to_y, y_to_x, _] = self.parameters;
        for _ in 0..time as u64 {
            let [x, y] = self.state;
            self.history.push_back(self.state);
            let [past_x, past_y] = self.history.pop_front().unwrap_or(self.state);
            self.state = [x * (rx - rx * x - y_to_x * past_y), y * (ry - ry * y - x_to_y * past_x)];
            check_bounded(&self.state)?;
        }
        Ok(())
    }

    fn state(&self) -> &[f64] {
        &self.state
    }
}
