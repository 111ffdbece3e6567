//! One series, what is true of it, and what `analyze` said.

use ntsa_analysis::analyze;
use ntsa_systems::family::{self, Nature, Specimen};
use serde_json::{Value, json};

use crate::Failure;

/// The seeds take these lengths in turn.
pub const LENGTHS: [usize; 8] = [25, 50, 100, 250, 500, 1000, 3000, 10_000];
/// Series up to this long come from the family of short records.
pub const LONGEST_SHORT: usize = 250;

/// Each nature, and its name as a verdict.
pub const NATURES: [(Nature, &str); 6] = [
    (Nature::Chaotic, "chaotic"),
    (Nature::Periodic, "periodic"),
    (Nature::QuasiPeriodic, "quasi_periodic"),
    (Nature::NoisyCycle, "noisy_cycle"),
    (Nature::Stochastic, "stochastic"),
    (Nature::Changing, "changing"),
];

pub struct Trial {
    seed: u64,
    pub truth: Specimen,
    /// The analysis as a user's program reads it. A series that is refused has no answers.
    analysis: Value,
}

impl Trial {
    pub fn run(seed: u64) -> Result<Self, Failure> {
        let len = LENGTHS[(seed % LENGTHS.len() as u64) as usize];
        let truth =
            if len <= LONGEST_SHORT { family::short(seed, len) } else { family::recording(seed, len) };
        let analysis = match analyze(&truth.values, &Default::default()) {
            Ok(analysis) => serde_json::to_value(analysis)?,
            Err(error) => json!({ "error": error.to_string() }),
        };
        Ok(Self { seed, truth, analysis })
    }

    pub fn samples(&self) -> usize {
        self.truth.values.len()
    }

    pub fn is_chaotic(&self) -> bool {
        self.truth.nature == Nature::Chaotic
    }

    /// The number at a path such as `/period`, if one was given.
    pub fn number(&self, path: &str) -> Option<f64> {
        self.analysis.pointer(path)?.as_f64()
    }

    /// The verdict, unless it is "unknown".
    pub fn dynamics(&self) -> Option<Nature> {
        NATURES.iter().find(|(_, name)| self.analysis["dynamics"] == *name).map(|&(nature, _)| nature)
    }

    /// Nothing, if the structure is inconclusive.
    pub fn is_called_low_dimensional(&self) -> Option<bool> {
        match self.analysis["structure"].as_str()? {
            "low_dimensional" => Some(true),
            "noise_like" => Some(false),
            _ => None,
        }
    }

    /// The Kaplan–Yorke dimension: how many exponents, largest first, add up to zero. It is the true dimension of
    /// a cycle or a torus, and at or a little above D2 for chaos. Nothing, if too few exponents are known.
    pub fn true_dimension(&self) -> Option<f64> {
        // The family of short records gives only the largest.
        if self.samples() <= LONGEST_SHORT {
            return None;
        }
        let mut sum = 0.0;
        for (count, &exponent) in self.truth.exponents.iter().enumerate() {
            if sum + exponent < 0.0 {
                return Some(count as f64 - sum / exponent);
            }
            sum += exponent;
        }
        None
    }

    pub fn to_json(&self) -> Value {
        let Specimen { kind, nature, noise, exponents, period, change, .. } = &self.truth;
        json!({
            "seed": self.seed, "samples": self.samples(), "kind": kind, "nature": format!("{nature:?}"), "noise": noise,
            "exponents": exponents, "period": period, "change": change, "analysis": self.analysis,
        })
    }
}
