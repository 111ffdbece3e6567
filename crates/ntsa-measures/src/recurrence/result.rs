//! The measures of a recurrence plot.

use super::{lines::Lines, pairs::Pairs, settings::Settings};

/// Shares of fewer recurrent pairs than this say nothing.
const FEWEST_POINTS: u64 = 10;

/// Which plot is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum RecurrenceKind {
    /// One series returns to its own states.
    Auto,
    /// One series comes near the states of another.
    Cross,
    /// Two series each return to their own states, at the same pair of times.
    Joint,
}

/// The measures of a recurrence plot. A line is a run of two or more recurrent pairs.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Recurrence {
    /// The share of the pairs outside the Theiler window that recur.
    pub recurrence_rate: Option<f64>,
    /// The share of the recurrent pairs that lie on diagonal lines.
    pub determinism: Option<f64>,
    /// The share of the recurrent pairs that lie on vertical lines.
    pub laminarity: Option<f64>,
    /// The mean length of the vertical lines, in samples.
    pub trapping_time: Option<f64>,
    /// The mean length of the diagonal lines, in samples.
    pub mean_diagonal: Option<f64>,
    /// The Shannon entropy of the lengths of the diagonal lines, in nats.
    pub diagonal_entropy: Option<f64>,
    /// The Shannon entropy of the lengths of the vertical lines, in nats.
    pub vertical_entropy: Option<f64>,
    /// The length of the longest diagonal line; 0 if there is none.
    pub longest_diagonal: usize,
    /// The length of the longest vertical line; 0 if there is none.
    pub longest_vertical: usize,
    /// Why some measures are missing.
    pub reason: Option<String>,
    /// Which plot was measured.
    pub kind: RecurrenceKind,
    /// The embedding dimension.
    pub dim: usize,
    /// The lag, in samples.
    pub lag: usize,
    /// The radius, in the series' units.
    pub radius: f64,
    /// The radius of the second series of a joint plot, in its own units.
    pub second_radius: Option<f64>,
    /// The Theiler window, in samples.
    pub theiler: usize,
}

impl Recurrence {
    pub(super) fn new(
        kind: RecurrenceKind,
        &Settings { dim, lag, theiler }: &Settings,
        (radius, second_radius): (f64, Option<f64>),
        pairs: &Pairs,
        Lines { points, diagonal, vertical }: Lines,
    ) -> Self {
        let has_enough = points >= FEWEST_POINTS;
        let if_enough = |value: Option<f64>| value.filter(|_| has_enough);
        let halves = if pairs.is_symmetric { 2 } else { 1 };
        let reason = match (diagonal.longest(), vertical.longest()) {
            _ if !has_enough => Some(format!(
                "{points} of {} pairs recur, and lines need {FEWEST_POINTS}; try a larger radius or rate",
                pairs.count
            )),
            (0, 0) => Some("the plot has no lines, only lone points".into()),
            (0, _) => Some("the plot has no diagonal lines".into()),
            (_, 0) => Some("the plot has no vertical lines".into()),
            _ => None,
        };
        Self {
            recurrence_rate: Some(points as f64 / pairs.count as f64),
            determinism: has_enough.then(|| diagonal.points() as f64 / points as f64),
            laminarity: has_enough.then(|| vertical.points() as f64 / (halves * points) as f64),
            trapping_time: if_enough(vertical.mean()),
            mean_diagonal: if_enough(diagonal.mean()),
            diagonal_entropy: if_enough(diagonal.entropy()),
            vertical_entropy: if_enough(vertical.entropy()),
            longest_diagonal: diagonal.longest(),
            longest_vertical: vertical.longest(),
            reason,
            kind,
            dim,
            lag,
            radius,
            second_radius,
            theiler,
        }
    }
}
