//! The options that take trends and seasons out of a series, and that keep rows out of the library.

use std::ops::Range;

use clap::Args;
use ntsa_edm::{Series, SurrogateKind, Transform, find_period};
use ntsa_table::Column;
use serde::Deserialize;

use super::choices::Season;
use crate::{
    job::{JobError, Result, Task, usage},
    show::number,
};

/// What to take out of a series first.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Preparing the series", next_display_order = 400)]
pub struct Filters {
    /// Use the changes from one sample to the next
    #[arg(long)]
    pub difference: bool,
    /// Take out a straight line
    #[arg(long)]
    pub detrend: bool,
    /// Take out the mean cycle of this many samples [default: a year or a day, or the strongest cycle]
    #[arg(long, value_name = "PERIOD", num_args = 0..=1)]
    #[arg(default_value = "no", default_missing_value = "auto", hide_default_value = true)]
    pub deseason: Season,
}

impl Filters {
    /// A period that has to be found comes from the first of `series` that has one, in its `library` rows alone.
    pub(crate) fn transform(
        &self,
        task: &mut Task,
        series: &[Series],
        library: Option<&[Range<usize>]>,
    ) -> Result<Transform> {
        let deseason = match self.deseason {
            Season::Kept => None,
            Season::Period(period) => Some(period),
            Season::Found => Some(season(task, series, library)?),
        };
        Ok(Transform { difference: self.difference, detrend: self.detrend, deseason, standardise: false })
    }
}

/// The period of the calendar's year or day, if the table covers two of them.
pub(crate) fn calendar_season(task: &Task) -> Option<f64> {
    let timeline = task.table().timeline();
    let starts = [0].into_iter().chain(timeline.group_starts().iter().copied());
    let ends = timeline.group_starts().iter().copied().chain([timeline.len()]);
    let longest = starts.zip(ends).map(|(start, end)| end - start).max()?;
    timeline.season().filter(|period| (2.0..=longest as f64 / 2.0).contains(period))
}

/// The calendar's season, or else the strongest cycle of the first series that has one.
fn season(task: &mut Task, series: &[Series], library: Option<&[Range<usize>]>) -> Result<f64> {
    let mut found = calendar_season(task);
    for &series in series {
        if found.is_none() {
            found = find_period(Series { values: &known(series.values, library), ..series })?;
        }
    }
    let period =
        found.ok_or_else(|| JobError::Data("no season was found; give its period in samples".into()))?;
    task.note(format!("the season has a period of {} samples", number(period)));
    Ok(period)
}

/// `values`, with those outside the library missing.
fn known(values: &[f64], library: Option<&[Range<usize>]>) -> Vec<f64> {
    let Some(ranges) = library else { return values.into() };
    let mut known = vec![f64::NAN; values.len()];
    ranges.iter().for_each(|rows| known[rows.clone()].copy_from_slice(&values[rows.clone()]));
    known
}

/// [`Filters`], and what else prepares the series of a forecast or a cross map.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Prepare {
    /// What to take out.
    #[command(flatten)]
    #[serde(flatten)]
    pub filters: Filters,
    /// Divide each column by its standard deviation
    #[arg(long, alias = "standardize")]
    pub standardise: bool,
    /// A column that is 0 or missing at the origins to keep out of the library
    #[arg(long, value_name = "COLUMN")]
    pub mask: Option<String>,
}

impl Prepare {
    /// See [`Filters::transform`].
    pub(crate) fn transform(
        &self,
        task: &mut Task,
        series: &[Series],
        library: Option<&[Range<usize>]>,
    ) -> Result<Transform> {
        Ok(Transform { standardise: self.standardise, ..self.filters.transform(task, series, library)? })
    }

    pub(crate) fn mask(&self, task: &Task) -> Result<Option<Vec<bool>>> {
        let admits = |value: &f64| !value.is_nan() && *value != 0.0;
        Ok(self.mask_column(task)?.map(|column| column.values.iter().map(admits).collect()))
    }

    /// The names of the table's series, but for the mask.
    pub(crate) fn series_names<'a>(&self, task: &Task<'a>) -> Result<Vec<&'a str>> {
        let mask = self.mask_column(task)?.map(|column| column.name);
        Ok(task.table().series_names().into_iter().filter(|&name| Some(name) != mask).collect())
    }

    /// Straight from the table, since a mask is no recording and has no artefacts.
    fn mask_column<'a>(&self, task: &Task<'a>) -> Result<Option<Column<'a>>> {
        Ok(self.mask.as_deref().map(|name| task.table().column(Some(name))).transpose()?)
    }
}

/// What surrogates keep of a series.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Keeps {
    /// The values in random order
    Shuffle,
    /// The same spectrum
    Phase,
    /// The same values and nearly the same spectrum
    Iaaft,
    /// The same mean cycle, plus iaaft of the rest
    Seasonal,
    /// The shape of a cycle whose length may vary
    PseudoPeriodic,
}

/// The kind of surrogates: the null hypothesis of a test.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Null {
    /// What surrogates keep [default: what suits the series; iaaft in `surrogates`]
    #[arg(long, alias = "surrogate-kind", value_enum)]
    pub kind: Option<Keeps>,
    /// The season's length in samples [default: a year or a day, or the strongest cycle]
    #[arg(long)]
    pub period: Option<f64>,
}

impl Null {
    /// None if nothing was asked for.
    pub(crate) fn kind(&self, task: &mut Task, series: &[Series]) -> Result<Option<SurrogateKind>> {
        Ok(Some(match (self.kind, self.period) {
            (None, None) => return Ok(None),
            (None | Some(Keeps::Seasonal), Some(period)) => SurrogateKind::Seasonal(period),
            (Some(Keeps::Seasonal), None) => SurrogateKind::Seasonal(season(task, series, None)?),
            (_, Some(_)) => return usage("--period belongs to --kind seasonal"),
            (Some(Keeps::Shuffle), _) => SurrogateKind::Shuffle,
            (Some(Keeps::Phase), _) => SurrogateKind::Phase,
            (Some(Keeps::Iaaft), _) => SurrogateKind::Iaaft,
            (Some(Keeps::PseudoPeriodic), _) => SurrogateKind::PseudoPeriodic,
        }))
    }
}
