//! Extends groups that start and end at different times to one span, so that they can share Fourier phases.
//!
//! Each is taken as a multiple of the other groups' mean, plus a rest of its own. Beyond its ends, the first is
//! read from the others and the second is mirrored. So a copy continues as the series that it copies, an
//! independent group continues as itself, and both keep their spectrum.

use ntsa_embedding::internal::mean;

/// A group's values, with no gaps, from this position in the span on.
pub(super) struct Record {
    pub start: usize,
    pub values: Vec<f64>,
}

/// Each record over all `len` positions.
pub(super) fn extended(records: Vec<Record>, len: usize) -> Vec<Vec<f64>> {
    if records.iter().all(|record| record.values.len() == len) {
        return records.into_iter().map(|record| record.values).collect();
    }
    let records: Vec<Standard> = records.into_iter().map(Standard::new).collect();
    let mut totals = vec![Total::default(); len];
    for record in &records {
        for (total, score) in totals[record.start..].iter_mut().zip(&record.scores) {
            total.sum += score;
            total.groups += 1;
        }
    }
    records.iter().map(|record| record.extended(&totals)).collect()
}

/// The standard scores of all groups at one time.
#[derive(Clone, Copy, Default)]
struct Total {
    sum: f64,
    groups: usize,
}

impl Total {
    fn mean(self) -> f64 {
        self.sum / self.groups.max(1) as f64
    }

    fn mean_without(self, own: f64) -> Option<f64> {
        (self.groups > 1).then(|| (self.sum - own) / (self.groups - 1) as f64)
    }
}

/// A record with mean 0 and standard deviation 1, so that no group outweighs the others.
struct Standard {
    start: usize,
    scores: Vec<f64>,
    centre: f64,
    deviation: f64,
}

impl Standard {
    fn new(Record { start, values }: Record) -> Self {
        let centre = mean(&values);
        let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
        let deviation = (squares / values.len() as f64).sqrt();
        let score = |value: &f64| if deviation > 0.0 { (value - centre) / deviation } else { 0.0 };
        Self { start, scores: values.iter().map(score).collect(), centre, deviation }
    }

    fn extended(&self, totals: &[Total]) -> Vec<f64> {
        let others: Vec<Option<f64>> = self
            .scores
            .iter()
            .zip(&totals[self.start..])
            .map(|(&own, total)| total.mean_without(own))
            .collect();
        let share = self.share_of(&others);
        // Where it is alone, it is all that is known of what the groups share.
        let rest: Vec<f64> = self
            .scores
            .iter()
            .zip(&others)
            .map(|(&own, others)| own - share * others.unwrap_or(own))
            .collect();
        let score_at = |at: usize| match at.checked_sub(self.start).and_then(|own| self.scores.get(own)) {
            Some(&score) => score,
            None => share * totals[at].mean() + mirrored(&rest, at.abs_diff(self.start)),
        };
        (0..totals.len()).map(|at| self.centre + self.deviation * score_at(at)).collect()
    }

    /// The least-squares multiple of the others' mean. A short overlap could make it wild, so it stays within ±1.
    fn share_of(&self, others: &[Option<f64>]) -> f64 {
        let (mut products, mut squares) = (0.0, 0.0);
        for (own, others) in self.scores.iter().zip(others) {
            let others = others.unwrap_or(0.0);
            products += own * others;
            squares += others * others;
        }
        if squares > 0.0 { (products / squares).clamp(-1.0, 1.0) } else { 0.0 }
    }
}

/// The value this far from the first of at least two `values`, which are mirrored at both ends over and over.
fn mirrored(values: &[f64], distance: usize) -> f64 {
    let period = 2 * (values.len() - 1);
    let phase = distance % period;
    values[phase.min(period - phase)]
}
