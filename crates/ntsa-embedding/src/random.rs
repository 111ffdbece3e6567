use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::{Error, limits::check_count};

/// How much of the data an estimate looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// Everything.
    All,
    /// At most this many, drawn without replacement.
    AtMost(usize),
}

impl Sampling {
    /// The most items to use, or an error that gives `name` if that is none.
    pub fn limit(self, name: &'static str) -> Result<usize, Error> {
        match self {
            Self::All => Ok(usize::MAX),
            Self::AtMost(count) => check_count(name, count, 1..=usize::MAX),
        }
    }
}

/// The random stream of one unit of work, so that results do not depend on which thread does it.
pub fn stream(seed: u64, unit: u64) -> Pcg64 {
    // Streams that differ in the increment alone are correlated, so the state is mixed from both.
    let state = rand::Rng::next_u64(&mut Pcg64::seed_from_u64(seed));
    Pcg64::seed_from_u64(state.wrapping_add(unit))
}

/// At most `limit` of `rows`, in their order.
pub(crate) fn draw(rows: &[usize], limit: usize, mut stream: Pcg64) -> Vec<usize> {
    if rows.len() <= limit {
        return rows.to_vec();
    }
    let mut chosen = rand::seq::index::sample(&mut stream, rows.len(), limit).into_vec();
    chosen.sort_unstable();
    chosen.into_iter().map(|at| rows[at]).collect()
}
