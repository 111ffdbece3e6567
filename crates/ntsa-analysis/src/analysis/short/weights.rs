//! Provisional weights.

pub(super) const WEIGHTS: [(&str, [f64; 1]); 4] =
    [("constant", [-2.5]), ("beats linear", [1.8]), ("beats cycle", [7.0]), ("exponent", [7.0])];
