use std::ops::Range;

use ntsa_embedding::{
    Series,
    internal::{check_count, check_real},
};

use crate::{Error, calendar::Times, error::check_size};

/// The most folds in a split.
pub const MAX_FOLDS: usize = 1_000_000;
/// Below this many samples, sliding folds choose badly.
const SHORT_SERIES: usize = 200;
/// Groups shorter than this hold hardly any sliding fold once a state's span is taken off.
const SHORT_GROUP: usize = 50;

/// Rows to learn from and rows to forecast, each as a list of ranges. Where they overlap, a Theiler window
/// keeps each query's own surroundings out.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Fold {
    /// The library.
    pub train: Vec<Range<usize>>,
    /// The queries.
    pub validation: Vec<Range<usize>>,
}

impl Fold {
    /// One range of each.
    pub fn new(train: Range<usize>, validation: Range<usize>) -> Self {
        Self { train: vec![train], validation: vec![validation] }
    }
}

/// What folds are laid over: one group's rows, or the times of all groups on one calendar, numbered from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stretch {
    /// The number of rows.
    pub rows: usize,
    /// The samples that they were made from, which set the default sizes.
    pub samples: usize,
    /// The horizon, which sets the default gap.
    pub horizon: isize,
}

impl From<usize> for Stretch {
    /// That many rows, each one sample, forecast one step ahead.
    fn from(rows: usize) -> Self {
        Self { rows, samples: rows, horizon: 1 }
    }
}

/// A way to divide rows into folds. Closures from the number of rows to folds are one.
pub trait Splitter: Sync {
    /// The folds that fit, which may be none.
    fn folds(&self, stretch: Stretch) -> Result<Vec<Fold>, Error>;
}

impl<F: Fn(usize) -> Vec<Fold> + Sync> Splitter for F {
    fn folds(&self, stretch: Stretch) -> Result<Vec<Fold>, Error> {
        Ok(self(stretch.rows))
    }
}

/// The sizes of successive folds, in rows. Those left out follow from the series.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Windows {
    /// Training rows; by default a fifth of the samples.
    pub train: Option<usize>,
    /// Validation rows; by default a tenth of the samples.
    pub validation: Option<usize>,
    /// The step from one fold to the next; by default `validation`.
    pub stride: Option<usize>,
    /// Rows between training and validation. The default, `horizon - 1`, is the least with which every
    /// library target is known at the first validation origin.
    pub gap: Option<usize>,
}

/// A part of the rows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Portion {
    /// This share of them, rounded down.
    Share(f64),
    /// This many.
    Rows(usize),
}

/// The built-in folds.
///
/// ```
/// use ntsa_edm::{Fold, Split, Splitter, Windows};
///
/// let sizes = Windows { train: Some(4), validation: Some(3), ..Windows::default() };
/// assert_eq!(Split::Sliding(sizes).folds(10.into())?, [Fold::new(0..4, 4..7), Fold::new(3..7, 7..10)]);
/// # Ok::<(), ntsa_edm::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Split {
    /// Training rows that move along just before the validation rows.
    Sliding(Windows),
    /// All rows before the validation rows, of which there are `train` at first.
    Expanding(Windows),
    /// One fold that trains on the first rows and validates on the rest.
    Holdout {
        /// The rows to train on.
        train: Portion,
        /// As [`Windows::gap`].
        gap: Option<usize>,
    },
    /// One fold that forecasts every row from all rows outside its Theiler window.
    LeaveOneOut,
}

impl Split {
    /// Sliding folds, or leave-one-out where they choose badly: under 200 samples, or 50 in each group.
    /// Samples that groups on one calendar have at one time count once.
    pub fn suited_to(series: &Series) -> Self {
        let times = Times::of_samples(*series).count();
        let is_short = times < SHORT_SERIES || series.longest_group() < SHORT_GROUP;
        if is_short { Self::LeaveOneOut } else { Self::Sliding(Windows::default()) }
    }
}

impl Splitter for Split {
    fn folds(&self, Stretch { rows, samples, horizon }: Stretch) -> Result<Vec<Fold>, Error> {
        let gap_or_default = |gap: Option<usize>| gap.unwrap_or((horizon.max(1) - 1).unsigned_abs());
        let windows = match *self {
            Self::Sliding(windows) | Self::Expanding(windows) => windows,
            Self::LeaveOneOut => return Ok(Vec::from_iter((rows > 0).then(|| Fold::new(0..rows, 0..rows)))),
            Self::Holdout { train, gap } => {
                let end = match train {
                    Portion::Share(share) => {
                        (rows as f64 * check_real("the training share", share, 0.0..=1.0)?) as usize
                    }
                    Portion::Rows(count) => count,
                };
                let start = end.saturating_add(gap_or_default(gap));
                return Ok(Vec::from_iter((end > 0 && start < rows).then(|| Fold::new(0..end, start..rows))));
            }
        };
        let positive =
            |name, size: Option<usize>, default| check_count(name, size.unwrap_or(default), 1..=usize::MAX);
        let train = positive("train", windows.train, (samples / 5).max(2))?;
        let validation = positive("validation", windows.validation, (samples / 10).max(1))?;
        let (stride, gap) = (positive("stride", windows.stride, validation)?, gap_or_default(windows.gap));
        let room = [train, gap, validation].into_iter().try_fold(rows, usize::checked_sub);
        let count =
            check_size("the number of folds", &[room.map_or(0, |room| room / stride + 1)], MAX_FOLDS)?;
        let fold = |shift: usize| {
            let (first, end) = (if matches!(self, Self::Sliding(_)) { shift } else { 0 }, shift + train);
            Fold::new(first..end, end + gap..end + gap + validation)
        };
        Ok((0..count).map(|nth| fold(nth * stride)).collect())
    }
}
