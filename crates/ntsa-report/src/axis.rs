//! An axis whose ticks can be read whatever the size and offset of the values.

use std::ops::Range;

use ntsa_analysis::show::{Axis, Ticks, legible, number};
use plotters::coord::{
    ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter},
    types::RangedCoordf64,
};

/// An axis, laid over some values.
#[derive(Clone)]
pub(crate) struct Scale<'a> {
    axis: &'a Axis,
    offset: f64,
    unit: f64,
    pub range: Range<f64>,
}

impl<'a> Scale<'a> {
    pub fn new(axis: &'a Axis, values: impl Iterator<Item = f64>) -> Self {
        let finite = values.chain(axis.including.iter().copied()).filter(|value| value.is_finite());
        let (low, high) = finite
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.0, 1.0));
        let half = Some(high / 2.0 - low / 2.0)
            .filter(|half| half.is_normal())
            .unwrap_or((low.abs() / 2.0).max(1.0));
        let (mut offset, mut unit) = (0.0, 1.0);
        if axis.ticks == Ticks::Plain {
            let step = 10_f64.powf(half.log10().floor());
            unit = if (1e-3..1e5).contains(&half) { 1.0 } else { step };
            offset =
                if low.abs() > 1e4 * half { (low / (100.0 * step)).round() * (100.0 * step) } else { 0.0 };
        }
        let place = |value: f64| value / unit - offset / unit;
        let pad = if low < high { 0.06 } else { 1.0 } * (half / unit);
        Self { axis, offset, unit, range: place(low) - pad..place(high) + pad }
    }

    pub fn place(&self, value: f64) -> f64 {
        (value / self.unit - self.offset / self.unit).clamp(self.range.start, self.range.end)
    }

    pub fn label(&self) -> String {
        let offset = if self.offset == 0.0 { String::new() } else { format!(", less {:e}", self.offset) };
        let unit = if self.unit == 1.0 { String::new() } else { format!(", in units of {:.0e}", self.unit) };
        legible(&self.axis.label, 48) + &offset + &unit
    }

    pub fn tick(&self, value: f64) -> String {
        let span = self.range.end - self.range.start;
        let is_whole = (value - value.round()).abs() < 1e-6;
        match &self.axis.ticks {
            Ticks::Plain => {
                let decimals = (2.0 - span.log10().floor()).max(0.0) as i32;
                ((value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0).to_string()
            }
            Ticks::Whole if is_whole => (value.round() + 0.0).to_string(),
            Ticks::Powers if is_whole && value.abs() > 3.5 => format!("1e{value:.0}"),
            Ticks::Powers if is_whole || span < 2.0 => number(10_f64.powf(value)),
            Ticks::Dates(dates) => {
                dates.iter().find(|date| date.0 == value).map(|date| legible(&date.1, 26)).unwrap_or_default()
            }
            Ticks::Whole | Ticks::Powers => String::new(),
        }
    }

    fn linear(&self) -> RangedCoordf64 {
        self.range.clone().into()
    }
}

impl Ranged for Scale<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.linear().map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match &self.axis.ticks {
            Ticks::Dates(dates) => {
                dates.iter().map(|date| date.0).filter(|time| self.range.contains(time)).collect()
            }
            _ => self.linear().key_points(hint),
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale<'_> {
    fn format_ext(&self, value: &f64) -> String {
        self.tick(*value)
    }
}
