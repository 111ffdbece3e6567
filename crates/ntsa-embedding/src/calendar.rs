//! How much time a series covers. Sites on one calendar may all repeat one series, so what counts as
//! evidence is the number of dates, and not the number of samples.

use crate::Series;

/// Counts of the steps of a series' calendar. Without a shared one, each row is a step of its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Coverage {
    /// The steps on which some group has a row.
    pub steps: usize,
    /// Those on which some group has a sample that is not missing.
    pub present: usize,
}

impl Coverage {
    /// `present` is the number of samples that are not missing.
    pub fn of(series: Series, present: usize) -> Self {
        if !series.groups.shares_calendar() {
            return Self { steps: series.len(), present };
        }
        let mut groups: Vec<_> =
            series.group_ranges().map(|rows| (series.groups.time_of(rows.start), rows)).collect();
        groups.sort_unstable_by_key(|&(first_time, _)| first_time);

        // A flag for each step that has a row. Stretches between groups get none, as they can be vast.
        let mut is_present: Vec<bool> = Vec::new();
        let mut end_time: usize = 0;
        for (first_time, rows) in groups {
            let first_flag = is_present.len() - end_time.saturating_sub(first_time);
            end_time = end_time.max(first_time + rows.len());
            is_present.resize(is_present.len().max(first_flag + rows.len()), false);
            for (flag, value) in is_present[first_flag..].iter_mut().zip(&series.values[rows]) {
                *flag |= !value.is_nan();
            }
        }
        Self { steps: is_present.len(), present: is_present.iter().filter(|&&flag| flag).count() }
    }
}
