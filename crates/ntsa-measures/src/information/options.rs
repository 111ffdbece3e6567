use ntsa_embedding::{Error, Progress, internal::check_count};
use ntsa_neighbors::MAX_ROWS;

use super::states::{Layout, Measure};

const MAX_DIM: usize = 100;
const MAX_NEIGHBOURS: usize = 1000;
const MAX_SURROGATES: usize = 100_000;

/// Settings of [`transfer_entropy`](super::transfer_entropy) and
/// [`mutual_information`](super::mutual_information).
#[derive(Debug, Clone)]
pub struct TransferOptions {
    /// Values in the source's state, and in the target's past; 1 by default.
    pub dim: usize,
    /// Samples between those values; 1 by default.
    pub lag: usize,
    /// Samples from the newest value of the source to the value of the target. By default it is 1 for
    /// transfer entropy, and 0 for mutual information.
    pub delay: Option<usize>,
    /// Neighbours of each point; 4 by default. More give less scatter and more bias.
    pub neighbours: usize,
    /// Shifted copies of the source to compare with; 99 by default, and 0 for no test.
    pub surrogates: usize,
    /// Chooses the shifts.
    pub seed: u64,
    /// Progress and cancellation.
    pub progress: Progress,
}

impl Default for TransferOptions {
    fn default() -> Self {
        Self {
            dim: 1,
            lag: 1,
            delay: None,
            neighbours: 4,
            surrogates: 99,
            seed: 0,
            progress: Progress::default(),
        }
    }
}

impl TransferOptions {
    /// Checks every setting, and returns those that say which samples make up a point.
    pub(super) fn checked_layout(&self, measure: Measure) -> Result<Layout, Error> {
        check_count("neighbours", self.neighbours, 1..=MAX_NEIGHBOURS)?;
        check_count("surrogates", self.surrogates, 0..=MAX_SURROGATES)?;
        let least_delay = match measure {
            Measure::TransferEntropy => 1,
            Measure::MutualInformation => 0,
        };
        Ok(Layout {
            measure,
            dim: check_count("dim", self.dim, 1..=MAX_DIM)?,
            lag: check_count("lag", self.lag, 1..=MAX_ROWS)?,
            delay: check_count("delay", self.delay.unwrap_or(least_delay), least_delay..=MAX_ROWS)?,
        })
    }
}
