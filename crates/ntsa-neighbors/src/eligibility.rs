use std::ops::Range;

use crate::{Error, Norm, norm};

/// The boundaries between stacked sites, trials or subjects. The default is one group.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Groups<'a> {
    boundaries: &'a [usize],
}

impl<'a> Groups<'a> {
    /// Groups that begin at these ascending rows. The first group's start, 0, may be left out.
    pub fn starting_at(starts: &'a [usize]) -> Result<Self, Error> {
        if let Some(pair) = starts.windows(2).find(|pair| pair[0] >= pair[1]) {
            return Err(Error::GroupOrder { previous: pair[0], start: pair[1] });
        }
        Ok(Self { boundaries: starts.strip_prefix(&[0]).unwrap_or(starts) })
    }

    /// The first row of every group but the first.
    pub fn boundaries(&self) -> &'a [usize] {
        self.boundaries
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
        let ranges = (0..=self.boundaries.len()).map(move |group| self.range(group));
        ranges.map(move |range| range.start.min(len)..range.end.min(len))
    }

    #[inline]
    fn range(&self, group: usize) -> Range<usize> {
        let start = group.checked_sub(1).map_or(0, |before| self.boundaries[before]);
        start..self.boundaries.get(group).copied().unwrap_or(usize::MAX)
    }
}

/// Which rows may serve a query. The rule applies inside the search and is never relaxed.
///
/// The default admits every row, which suits queries that are not rows of the indexed series.
#[derive(Debug, Clone, Copy, Default)]
pub struct Eligibility<'a> {
    /// Row `j` may serve row `i` only if `|i - j| > theiler`, so `Some(0)` leaves out `i` alone.
    pub theiler: Option<usize>,
    /// The window stops at the boundaries of the query's group.
    pub groups: Groups<'a>,
    /// Row `j` may serve only if `mask[j]`.
    pub mask: Option<&'a [bool]>,
    /// Rows at this distance or nearer are passed over.
    pub min_distance: Option<f64>,
}

impl<'a> Eligibility<'a> {
    /// A Theiler window and nothing else.
    pub fn theiler(window: usize) -> Self {
        Self { theiler: Some(window), ..Self::default() }
    }

    /// The rows that the window takes from a query at `row`.
    #[inline]
    pub fn window(&self, row: usize) -> Range<usize> {
        let Some(width) = self.theiler else { return row..row };
        let group = self.groups.around(row);
        row.saturating_sub(width).max(group.start)..row.saturating_add(width).saturating_add(1).min(group.end)
    }

    /// Checks the rule once, for an index whose rows all lie below `row_end`.
    pub(crate) fn checked<N: Norm>(&self, row_end: usize) -> Result<Admission<'a>, Error> {
        if let Some(mask) = self.mask.filter(|mask| mask.len() < row_end) {
            return Err(Error::MaskLength { len: mask.len(), needed: row_end });
        }
        let floor = match self.min_distance {
            Some(value) if value >= 0.0 => norm::reaching::<N>(value.next_up()),
            Some(value) => return Err(Error::MinDistance { value }),
            None => 0.0,
        };
        Ok(Admission { window: 0..0, mask: self.mask, floor })
    }
}

/// A checked [`Eligibility`], for one query.
#[derive(Debug, Clone)]
pub(crate) struct Admission<'a> {
    pub window: Range<usize>,
    pub mask: Option<&'a [bool]>,
    /// The lowest reduced distance that is admitted.
    pub floor: f64,
}

impl Admission<'_> {
    pub fn outside(&self, window: Range<usize>) -> Self {
        Self { window, ..*self }
    }

    #[inline(always)]
    pub fn admits(&self, row: usize) -> bool {
        !self.window.contains(&row) && self.mask.is_none_or(|mask| mask.get(row) == Some(&true))
    }
}
