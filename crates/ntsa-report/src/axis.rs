//! An axis whose ticks can be read whatever the size and offset of the values.

use std::ops::Range;

use ntsa_analysis::number;

use crate::figure::legible;

/// How tick values are written.
#[derive(Clone, Copy, Default)]
pub(crate) enum Ticks<'a> {
    #[default]
    Plain,
    /// Only whole numbers get a label.
    Whole,
    /// Values are logarithms to base 10.
    Powers,
    /// Values are rows from 1, and this writes the time of each number of steps after the first.
    Times(&'a dyn Fn(f64) -> String),
}

#[derive(Clone, Default)]
pub(crate) struct Axis<'a> {
    pub label: String,
    pub ticks: Ticks<'a>,
    /// Values that it must reach, besides the data's.
    pub including: Vec<f64>,
}

impl<'a> Axis<'a> {
    pub fn new(label: impl Into<String>, ticks: Ticks<'a>) -> Self {
        Self { label: label.into(), ticks, including: Vec::new() }
    }

    pub fn including(self, values: &[f64]) -> Self {
        Self { including: values.into(), ..self }
    }

    pub fn fitted(&self, values: impl Iterator<Item = f64>) -> Scale<'_> {
        let finite = values.chain(self.including.iter().copied()).filter(|value| value.is_finite());
        let (low, high) = finite
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.0, 1.0));
        let half = Some(high / 2.0 - low / 2.0)
            .filter(|half| half.is_normal())
            .unwrap_or((low.abs() / 2.0).max(1.0));
        let (mut offset, mut unit) = (f64::from(matches!(self.ticks, Ticks::Times(_))), 1.0);
        if matches!(self.ticks, Ticks::Plain) {
            let step = 10_f64.powf(half.log10().floor());
            unit = if (1e-3..1e5).contains(&half) { 1.0 } else { step };
            offset =
                if low.abs() > 1e4 * half { (low / (100.0 * step)).round() * (100.0 * step) } else { 0.0 };
        }
        let place = |value: f64| value / unit - offset / unit;
        let pad = if low < high { 0.06 } else { 1.0 } * (half / unit);
        Scale { axis: self, offset, unit, range: place(low) - pad..place(high) + pad }
    }
}

impl From<&str> for Axis<'_> {
    fn from(label: &str) -> Self {
        Self::new(label, Ticks::Plain)
    }
}

/// An axis, laid over some values.
pub(crate) struct Scale<'a> {
    axis: &'a Axis<'a>,
    offset: f64,
    unit: f64,
    pub range: Range<f64>,
}

impl Scale<'_> {
    pub fn place(&self, value: f64) -> f64 {
        (value / self.unit - self.offset / self.unit).clamp(self.range.start, self.range.end)
    }

    pub fn label(&self) -> String {
        let offset = if self.offset == 0.0 || matches!(self.axis.ticks, Ticks::Times(_)) {
            String::new()
        } else {
            format!(", less {:e}", self.offset)
        };
        let unit = if self.unit == 1.0 { String::new() } else { format!(", in units of {:.0e}", self.unit) };
        legible(&self.axis.label, 48) + &offset + &unit
    }

    pub fn tick(&self, value: f64) -> String {
        let span = self.range.end - self.range.start;
        let is_whole = (value - value.round()).abs() < 1e-6;
        match self.axis.ticks {
            Ticks::Plain => {
                let decimals = (2.0 - span.log10().floor()).max(0.0) as i32;
                ((value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0).to_string()
            }
            Ticks::Whole if is_whole => (value.round() + 0.0).to_string(),
            Ticks::Powers if is_whole && value.abs() > 3.5 => format!("1e{value:.0}"),
            Ticks::Powers if is_whole || span < 2.0 => number(10_f64.powf(value)),
            Ticks::Times(write) => legible(&write(value), 24),
            Ticks::Whole | Ticks::Powers => String::new(),
        }
    }

    /// The most ticks that fit.
    pub fn tick_count(&self) -> usize {
        if matches!(self.axis.ticks, Ticks::Times(_)) { 8 } else { 10 }
    }
}
