//! The mean target of each distinct state, as rows come and go.

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(super) struct Matches(FxHashMap<Box<[u64]>, Queue>);

/// A queue that knows its sum. Subtracting what leaves would keep the rounding error of a huge value for
/// ever, so it is two stacks, each of which only adds.
#[derive(Debug, Default)]
struct Queue {
    /// The sums of the oldest targets: of all of them on top, and of one fewer at each place beneath.
    leaving: Vec<f64>,
    arrived: Vec<f64>,
    arrived_sum: f64,
    /// The rows of the newest target, and of the newest one in `leaving`.
    newest_row: usize,
    turning_row: usize,
}

impl Queue {
    /// Refills `leaving` from `arrived`, if it has run out.
    fn turn(&mut self) {
        if self.leaving.is_empty() {
            let mut sum = 0.0;
            for target in self.arrived.drain(..).rev() {
                sum += target;
                self.leaving.push(sum);
            }
            self.arrived_sum = 0.0;
            self.turning_row = self.newest_row;
        }
    }
}

impl Matches {
    pub fn add(&mut self, row: usize, state: &[f64], target: f64) {
        let queue = self.0.entry(key(state)).or_default();
        queue.arrived.push(target);
        queue.arrived_sum += target;
        queue.newest_row = row;
    }

    pub fn remove_oldest(&mut self, state: &[f64]) {
        let key = key(state);
        let Some(queue) = self.0.get_mut(&key) else { return };
        queue.turn();
        queue.leaving.pop();
        if queue.leaving.is_empty() && queue.arrived.is_empty() {
            self.0.remove(&key);
        }
    }

    /// The rows, ascending, at which queues pass from one stack to the other. They decide how the sums round.
    pub fn turning_rows(&self) -> Vec<usize> {
        let turned = self.0.values().filter(|queue| !queue.leaving.is_empty());
        let mut rows: Vec<usize> = turned.map(|queue| queue.turning_row).collect();
        rows.sort_unstable();
        rows
    }

    /// Makes the newest row with this state one of the [`turning_rows`](Self::turning_rows).
    pub fn turn(&mut self, state: &[f64]) {
        if let Some(queue) = self.0.get_mut(&key(state)) {
            queue.turn();
        }
    }

    pub fn mean(&self, state: &[f64]) -> Option<f64> {
        let Queue { leaving, arrived, arrived_sum, .. } = self.0.get(&key(state))?;
        Some((leaving.last().unwrap_or(&0.0) + arrived_sum) / (leaving.len() + arrived.len()) as f64)
    }
}

fn key(state: &[f64]) -> Box<[u64]> {
    state.iter().map(|&value| crate::simplex::hashable(value)).collect()
}
