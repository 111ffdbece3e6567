//! How much time a series covers, and how much evidence it holds. Sites on one calendar may all repeat one
//! series, and then they say no more than one of them.

use crate::Series;

/// Counts of the steps of a series' calendar. Without a shared one, each row is a step of its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Coverage {
    /// The steps on which some group has a row.
    pub steps: usize,
    /// Those on which some group has a sample that is not missing.
    pub present: usize,
    /// The samples that are left once what the groups share counts only once.
    pub independent: usize,
}

impl Coverage {
    /// `present` is the number of samples that are not missing, and `mean` their mean.
    pub fn of(series: Series, present: usize, mean: f64) -> Self {
        if !series.groups.shares_calendar() {
            return Self { steps: series.len(), present, independent: present };
        }
        let mut groups: Vec<_> =
            series.group_ranges().map(|rows| (series.groups.time_of(rows.start), rows)).collect();
        groups.sort_unstable_by_key(|&(first_time, _)| first_time);

        // The sum over the groups at each step that has a row. Stretches between groups can be vast, and get none.
        let mut sums: Vec<Option<f64>> = Vec::new();
        let (mut end_time, mut squares) = (0_usize, 0.0);
        for (first_time, rows) in groups {
            let first_sum = sums.len() - end_time.saturating_sub(first_time);
            end_time = end_time.max(first_time + rows.len());
            sums.resize(sums.len().max(first_sum + rows.len()), None);
            for (sum, value) in sums[first_sum..].iter_mut().zip(&series.values[rows]) {
                if !value.is_nan() {
                    *sum = Some(sum.unwrap_or(0.0) + (value - mean));
                    squares += (value - mean).powi(2);
                }
            }
        }
        // Kish's design effect: k copies add up to k times the variance that k unrelated groups do.
        let copies = sums.iter().flatten().map(|sum| sum * sum).sum::<f64>() / squares;
        let times = sums.iter().flatten().count();
        let independent = ((present as f64 / copies).round() as usize).clamp(times, present);
        Self { steps: sums.len(), present: times, independent }
    }
}
