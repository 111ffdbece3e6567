use crate::{Norm, norm};

/// A row that a search found.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Neighbor {
    /// Its row in the indexed points.
    pub row: usize,
    /// Its distance from the query.
    pub distance: f64,
}

/// A reduced distance and a row. Tuples order as neighbours do: by distance, then lower row.
pub(crate) type Candidate = (f64, usize);

/// The best `k` candidates so far, nearest first.
#[derive(Debug, Default)]
pub(crate) struct Nearest {
    found: Vec<Candidate>,
    k: usize,
    bar: Candidate,
}

impl Nearest {
    /// Starts a search that looks no farther than the reduced distance `radius`.
    pub fn restart(&mut self, k: usize, radius: f64) {
        self.found.clear();
        self.k = k;
        self.bar = (if k == 0 { -1.0 } else { radius }, usize::MAX);
    }

    /// What a candidate must be below in order to enter.
    #[inline(always)]
    pub fn bar(&self) -> Candidate {
        self.bar
    }

    /// Takes a candidate that is below the [`bar`](Self::bar).
    #[inline(always)]
    pub fn insert(&mut self, candidate: Candidate) {
        if self.found.len() < self.k {
            self.found.push(candidate);
        }
        let mut at = self.found.len() - 1;
        while at > 0 && candidate < self.found[at - 1] {
            self.found[at] = self.found[at - 1];
            at -= 1;
        }
        self.found[at] = candidate;
        if self.found.len() == self.k {
            self.bar = self.found[self.k - 1];
        }
    }

    pub fn found(&self) -> &[Candidate] {
        &self.found
    }

    pub fn finish<N: Norm>(&self) -> Vec<Neighbor> {
        self.found
            .iter()
            .map(|&(reduced, row)| Neighbor { row, distance: norm::finish::<N>(reduced) })
            .collect()
    }
}
