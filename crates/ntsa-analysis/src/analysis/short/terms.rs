//! The named numbers whose weighted sum is the log odds of chaos.

use super::MapEvidence;

impl MapEvidence {
    /// The terms that [`chaos_probability`](Self::chaos_probability) weighs, with their names.
    pub fn terms(&self) -> Vec<(&'static str, f64)> {
        let exponent = self.motion.exponent.max(self.motion.free_exponent);
        vec![
            ("constant", 1.0),
            ("beats linear", (self.gains.nats / 3.0).asinh().clamp(-1.0, 2.5)),
            ("beats cycle", self.gains.over_cycle.clamp(-0.5, 0.3)),
            ("exponent", exponent.clamp(-0.5, 0.15)),
        ]
    }
}
