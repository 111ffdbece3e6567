use std::ops::Range;

use crate::{Error, MAX_ROWS};

/// The latest step of a shared calendar on which a group may begin. Every time then fits in 32 bits.
pub const MAX_FIRST_TIME: usize = MAX_ROWS - 1;

/// The boundaries between stacked sites, trials or subjects. The default is one group.
///
/// Groups are independent, unless they were sampled on [one calendar](Self::with_calendar).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Groups<'a> {
    boundaries: &'a [usize],
    first_times: Option<&'a [usize]>,
}

impl<'a> Groups<'a> {
    /// Groups that begin at these ascending rows. The first group's start, 0, may be left out.
    pub fn starting_at(starts: &'a [usize]) -> Result<Self, Error> {
        if let Some(pair) = starts.windows(2).find(|pair| pair[0] >= pair[1]) {
            return Err(Error::GroupOrder { previous: pair[0], start: pair[1] });
        }
        Ok(Self { boundaries: starts.strip_prefix(&[0]).unwrap_or(starts), first_times: None })
    }

    /// The same groups on one calendar: the first row of each falls on its step of `first_times`.
    ///
    /// Sites that were sampled together share their weather, so the state nearest to a query is often the
    /// same date at another site. On a shared calendar, a Theiler window takes its dates from every group.
    ///
    /// ```
    /// // The second site begins at row 10, three steps later than the first.
    /// let sites = ntsa_neighbors::Groups::starting_at(&[0, 10])?.with_calendar(&[0, 3])?;
    /// assert_eq!(sites.time_of(11), 4);
    /// assert!(sites.rows_at(2..5, 20).eq([2..5, 10..12]));
    /// # Ok::<(), ntsa_neighbors::Error>(())
    /// ```
    pub fn with_calendar(self, first_times: &'a [usize]) -> Result<Self, Error> {
        if first_times.len() != self.count() {
            return Err(Error::CalendarLength { times: first_times.len(), groups: self.count() });
        }
        if let Some(group) = first_times.iter().position(|&time| time > MAX_FIRST_TIME) {
            return Err(Error::TimeTooLarge { group, time: first_times[group] });
        }
        Ok(Self { first_times: Some(first_times), ..self })
    }

    /// The first row of every group but the first.
    pub fn boundaries(&self) -> &'a [usize] {
        self.boundaries
    }

    /// The step of the calendar on which each group begins, if there is a calendar.
    pub fn first_times(&self) -> Option<&'a [usize]> {
        self.first_times
    }

    /// Whether there are several groups, on one calendar.
    #[inline]
    pub fn shares_calendar(&self) -> bool {
        self.first_times.is_some() && self.count() > 1
    }

    /// The number of the group that holds `row`, from 0.
    #[inline]
    pub fn index_of(&self, row: usize) -> usize {
        self.boundaries.partition_point(|&start| start <= row)
    }

    /// The rows of the group that holds `row`. The last group has no end.
    #[inline]
    pub fn around(&self, row: usize) -> Range<usize> {
        self.range(self.index_of(row))
    }

    /// The rows of each group, in a series of `len` samples.
    pub fn ranges(self, len: usize) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        let ranges = (0..self.count()).map(move |group| self.range(group));
        ranges.map(move |range| range.start.min(len)..range.end.min(len))
    }

    /// The step of the shared calendar on which `row` falls. Without one, each row is a time of its own.
    #[inline]
    pub fn time_of(&self, row: usize) -> usize {
        if !self.shares_calendar() {
            return row;
        }
        let group = self.index_of(row);
        self.first_time(group).saturating_add(row - self.range(group).start)
    }

    /// The rows that fall on these [times](Self::time_of), in a series of `len` samples: one range for each
    /// group that has any, ascending.
    pub fn rows_at(self, times: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        let groups = if self.shares_calendar() {
            0..self.count()
        } else {
            self.index_of(times.start)..self.index_of(times.end) + 1
        };
        let rows_of = move |group: usize| {
            let (rows, first_time) = (self.range(group), self.first_time(group));
            let row_at = |time: usize| rows.start.saturating_add(time.saturating_sub(first_time));
            row_at(times.start)..row_at(times.end).min(rows.end).min(len)
        };
        groups.map(rows_of).filter(|rows| !rows.is_empty())
    }

    #[inline]
    fn count(&self) -> usize {
        self.boundaries.len() + 1
    }

    #[inline]
    fn range(&self, group: usize) -> Range<usize> {
        let start = group.checked_sub(1).map_or(0, |before| self.boundaries[before]);
        start..self.boundaries.get(group).copied().unwrap_or(usize::MAX)
    }

    #[inline]
    fn first_time(&self, group: usize) -> usize {
        match self.first_times {
            Some(first_times) if self.shares_calendar() => first_times[group],
            _ => self.range(group).start,
        }
    }
}
