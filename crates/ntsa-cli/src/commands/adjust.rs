//! The options that take trends and seasons out of a series, and that keep rows out of the library.

use std::ops::Range;

use clap::Args;
use ntsa_edm::{Series, Transform, find_period};

use crate::{Error, Result, input::Dataset, session::tell, text};

#[derive(Args)]
#[command(next_help_heading = "Preparing the series", next_display_order = 400)]
pub struct Filters {
    /// Use the changes from one sample to the next
    #[arg(long)]
    difference: bool,
    /// Take out a straight line
    #[arg(long)]
    detrend: bool,
    /// Take out the mean cycle of this many samples [default: a year or a day, or the strongest cycle]
    #[arg(long, value_name = "PERIOD")]
    deseason: Option<Option<f64>>,
}

impl Filters {
    /// A period that has to be found is looked for in the `library` rows of `series` alone.
    pub fn transform(
        &self,
        dataset: &Dataset,
        series: Series,
        library: Option<&[Range<usize>]>,
    ) -> Result<Transform> {
        let period = |given: Option<f64>| given.map_or_else(|| period(dataset, series, library), Ok);
        let deseason = self.deseason.map(period).transpose()?;
        Ok(Transform { difference: self.difference, detrend: self.detrend, deseason, standardise: false })
    }
}

#[derive(Args)]
pub struct Adjust {
    #[command(flatten)]
    filters: Filters,
    /// Divide each column by its standard deviation
    #[arg(long, alias = "standardize")]
    pub standardise: bool,
    /// A column that is 0 or empty at the origins to keep out of the library
    #[arg(long, value_name = "COLUMN")]
    pub mask: Option<String>,
}

impl Adjust {
    pub fn transform(
        &self,
        dataset: &Dataset,
        series: Series,
        library: Option<&[Range<usize>]>,
    ) -> Result<Transform> {
        Ok(Transform { standardise: self.standardise, ..self.filters.transform(dataset, series, library)? })
    }

    pub fn mask(&self, dataset: &Dataset) -> Result<Option<Vec<bool>>> {
        let column = self.mask.as_deref().map(|name| dataset.column(Some(name))).transpose()?;
        Ok(column.map(|column| column.series.values.iter().map(|value| value.abs() > 0.0).collect()))
    }
}

/// The season of the file's calendar, if the series covers two; otherwise its strongest cycle.
pub fn period(dataset: &Dataset, series: Series, library: Option<&[Range<usize>]>) -> Result<f64> {
    let per_season = |unit| match unit {
        "month" => Some(12.0),
        "week" => Some(365.25 / 7.0),
        "day" => Some(365.25),
        "hour" => Some(24.0),
        "minute" => Some(1440.0),
        "second" => Some(86_400.0),
        _ => None,
    };
    let by_calendar = dataset.table.time_step().and_then(|step| Some(per_season(step.unit?)? / step.size));
    let period =
        match by_calendar.filter(|period| (2.0..=series.longest_group() as f64 / 2.0).contains(period)) {
            Some(period) => period,
            None => {
                let is_known =
                    |row: usize| library.is_none_or(|ranges| ranges.iter().any(|range| range.contains(&row)));
                let known: Vec<f64> = series
                    .values
                    .iter()
                    .enumerate()
                    .map(|(row, &value)| if is_known(row) { value } else { f64::NAN })
                    .collect();
                let found = find_period(Series { values: &known, ..series })?;
                found.ok_or_else(|| Error::Data("no season was found; give its period in samples".into()))?
            }
        };
    tell("note", format!("the season has a period of {} samples", text::number(period)));
    Ok(period)
}
