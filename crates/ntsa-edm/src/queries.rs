use ntsa_neighbors::{Eligibility, Groups, Points, Progress};

/// The states to forecast from.
#[derive(Debug, Clone)]
pub struct Queries<'a> {
    /// The points that `rows` refer to.
    pub states: &'a Points<'a>,
    /// The rows to forecast from.
    pub rows: &'a [usize],
    /// Library row `j` may serve query row `i` only if `|i - j| > theiler`. None for unrelated rows.
    pub theiler: Option<usize>,
    /// The window stops at the boundaries of these groups. If they share a calendar, it takes the same times
    /// from all of them.
    pub groups: Groups<'a>,
    /// Progress and cancellation. Each query is one step.
    pub progress: Progress,
}

impl<'a> Queries<'a> {
    /// Queries that any library row may serve.
    pub fn new(states: &'a Points<'a>, rows: &'a [usize]) -> Self {
        Self { states, rows, theiler: None, groups: Groups::default(), progress: Progress::default() }
    }

    /// The rule that a predictor must follow.
    pub fn eligibility(&self) -> Eligibility<'a> {
        Eligibility { theiler: self.theiler, groups: self.groups, ..Eligibility::default() }
    }
}
