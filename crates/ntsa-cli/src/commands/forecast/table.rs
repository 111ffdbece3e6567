//! The rows of a forecast: those along the series, and then those past its end.

use ntsa_edm::{DMatrix, Forecast, Future};
use ntsa_report::{
    Figure, Subject,
    figures::{self, Forecasts},
};

use crate::{commands::model::Columns, input::Dataset, rows::Rows};

pub struct Table<'a> {
    dataset: &'a Dataset,
    targets: &'a [&'a str],
    origins: Vec<usize>,
    horizons: Vec<isize>,
    /// Each with a row for each origin and a column for each target.
    values: Vec<(&'static str, DMatrix<f64>)>,
    /// With a column for each target and coefficient.
    coefficients: Option<(Vec<String>, DMatrix<f64>)>,
}

impl<'a> Table<'a> {
    pub fn new(made: &Forecast, future: Option<&Future>, columns: &'a Columns, dataset: &'a Dataset) -> Self {
        let (mut origins, mut horizons) =
            (made.origins.clone(), vec![made.settings.horizon; made.origins.len()]);
        if let Some(future) = future {
            origins.extend(&future.origins);
            horizons.extend(future.horizons.iter().map(|&horizon| horizon as isize));
        }
        let stacked = |along: &DMatrix<f64>, ahead: Option<&DMatrix<f64>>| {
            let mut all = along.clone().resize_vertically(origins.len(), f64::NAN);
            ahead.inspect(|ahead| all.rows_range_mut(along.nrows()..).copy_from(ahead));
            all
        };
        let predicted = stacked(&made.predicted, future.map(|future| &future.predicted));
        let margins = made
            .margins
            .as_ref()
            .map(|along| stacked(along, future.and_then(|future| future.margins.as_ref())));
        let bounds = margins.map(|margins| [("low", &predicted - &margins), ("high", &predicted + margins)]);
        let mut values = vec![("observed", stacked(&made.observed, None)), ("predicted", predicted)];
        values.extend(bounds.into_iter().flatten());
        values.extend(made.variance.as_ref().map(|variance| ("variance", stacked(variance, None))));

        let coefficients = made.coefficients.as_ref().map(|each| {
            let parts = ["intercept".into()]
                .into_iter()
                .chain(made.settings.terms.iter().map(|term| columns.term_name(term)));
            let label =
                |target: &str, part: String| if each.len() > 1 { format!("{target}_{part}") } else { part };
            let labels = columns
                .targets
                .iter()
                .flat_map(|target| parts.clone().map(move |part| label(target, part)))
                .collect();
            (
                labels,
                stacked(
                    &DMatrix::from_columns(
                        &each.iter().flat_map(|own| own.column_iter()).collect::<Vec<_>>(),
                    ),
                    None,
                ),
            )
        });
        Self { dataset, targets: &columns.targets, origins, horizons, values, coefficients }
    }

    /// Plots of the first target.
    pub fn figures(&self, subject: &Subject) -> Vec<Figure> {
        // The future of an earlier group would be drawn over the group that follows it.
        let groups = subject.series.groups;
        let target = |at: usize| self.origins[at].wrapping_add_signed(self.horizons[at]);
        let kept: Vec<usize> = (0..self.origins.len())
            .filter(|&at| groups.index_of(target(at)) == groups.index_of(self.origins[at]))
            .collect();
        let column = |name: &str| -> Vec<f64> {
            self.values
                .iter()
                .filter(|own| own.0 == name)
                .flat_map(|own| kept.iter().map(|&at| own.1[(at, 0)]))
                .collect()
        };
        let (targets, observed, predicted) =
            (Vec::from_iter(kept.iter().map(|&at| target(at))), column("observed"), column("predicted"));
        let margins: Vec<f64> =
            column("high").iter().zip(&predicted).map(|(high, value)| high - value).collect();
        let horizon = self.horizons[0].unsigned_abs();
        let made = Forecasts {
            targets: &targets,
            observed: &observed,
            predicted: &predicted,
            margins: &margins,
            horizon,
        };
        vec![
            figures::forecast_trace(subject, &made),
            figures::forecast_scatter(subject, &made),
            figures::series(subject),
        ]
    }

    /// The rows from `first` on. Unless that is all of them, only what a forecast past the end has.
    pub fn rows(&self, first: usize) -> Rows<'_> {
        let (table, is_whole) = (&self.dataset.table, first == 0);
        let mut rows = Rows::new(self.origins.len()).starting_at(first);
        if !table.group_starts().is_empty() {
            rows = rows.with("group", |at| table.group_name(self.origins[at]));
        }
        rows = rows.with("origin", |at| self.origins[at] + 1);
        rows = rows.with("target", |at| self.origins[at].wrapping_add_signed(self.horizons[at]) + 1);
        if table.time_name().is_some() {
            rows = rows.with("origin_time", |at| table.time_label(self.origins[at], 0));
            rows = rows.with("target_time", |at| table.time_label(self.origins[at], self.horizons[at]));
        }
        for (name, values) in
            self.values.iter().filter(|(name, _)| is_whole || !["observed", "variance"].contains(name))
        {
            rows = rows.with_matrix(name, values, self.targets);
        }
        match self.coefficients.as_ref().filter(|_| is_whole) {
            Some((labels, values)) => rows.with_matrix("coefficients", values, labels),
            None => rows,
        }
    }
}
