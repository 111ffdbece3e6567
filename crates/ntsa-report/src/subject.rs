use ntsa_analysis::{Series, TimeStep, number};

use crate::axis::{Axis, Ticks};

/// The series that a figure is about, and what is known of its times.
#[derive(Clone)]
pub struct Subject<'a> {
    /// What it is called.
    pub name: &'a str,
    /// Its samples.
    pub series: Series<'a>,
    /// The time between them.
    pub step: Option<TimeStep>,
    /// The time of a row, and of that many steps after it. Without it, axes count rows.
    pub time_label: Option<&'a dyn Fn(usize, isize) -> Option<String>>,
}

impl<'a> Subject<'a> {
    /// A series whose times are not known.
    pub fn new(name: &'a str, series: impl Into<Series<'a>>) -> Self {
        Self { name, series: series.into(), step: None, time_label: None }
    }

    /// An axis that counts samples, and says how long one is.
    pub(crate) fn samples_axis(&self, what: &str) -> Axis<'static> {
        let step = self.step.as_ref().filter(|step| step.is_informative());
        let each =
            step.map_or_else(String::new, |step| format!(" of {} {}", number(step.size), step.unit_name()));
        Axis::new(format!("{what}, in samples{each}"), Ticks::Whole)
    }

    /// Lends an axis of rows counted from 1, which shows their times unless groups are stacked.
    pub(crate) fn with_time_axis<T>(&self, draw: impl FnOnce(Axis) -> T) -> T {
        let Some(label) = self.time_label.filter(|_| self.series.groups.boundaries().is_empty()) else {
            return draw(Axis::new("row", Ticks::Whole));
        };
        let write = |row: f64| label(0, row as isize).filter(|_| row.fract() == 0.0).unwrap_or_default();
        draw(Axis::new("time", Ticks::Times(&write)))
    }
}
