//! Running a map.

use crate::orbit::{Halt, Orbit, Rule, check_bounded};

pub(crate) struct Iteration<const N: usize, const P: usize> {
    pub rule: Rule<N, P>,
    pub parameters: [f64; P],
    pub state: [f64; N],
}

impl<const N: usize, const P: usize> Orbit for Iteration<N, P> {
    fn advance(&mut self, time: f64) -> Result<(), Halt> {
        for _ in 0..time as u64 {
            self.state = (self.rule)(self.state, self.parameters);
            check_bounded(&self.state)?;
        }
        Ok(())
    }

    fn state(&self) -> &[f64] {
        &self.state
    }
}
