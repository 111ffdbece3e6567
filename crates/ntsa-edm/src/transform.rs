//! Takes levels, trends and seasons out of a series before forecasting, and puts them back afterwards.

use std::{borrow::Cow, ops::Range};

use ntsa_embedding::{
    Series,
    internal::{check_real, mean, unit_for},
};

use crate::{Error, data::by_group};

/// What to take out of every series before forecasting. It is fitted on library rows only, for each group,
/// and undone in the forecasts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Transform {
    /// Use changes from one sample to the next, and forecast the change since the origin.
    pub difference: bool,
    /// Subtract the least-squares line.
    pub detrend: bool,
    /// Subtract the mean at each phase of a cycle of this many samples, which need not be whole.
    pub deseason: Option<f64>,
    /// Divide each variable by its standard deviation, so that units do not decide its weight in a state.
    pub standardise: bool,
}

impl Transform {
    /// A whole series with all this taken out, for methods that have no forecast to put it back into.
    ///
    /// ```
    /// let transform = ntsa_edm::Transform { difference: true, ..Default::default() };
    /// assert_eq!(transform.apply(&[1.0, 4.0, 9.0])?[1..], [3.0, 5.0]);
    /// # Ok::<(), ntsa_edm::Error>(())
    /// ```
    pub fn apply<'a>(&self, series: impl Into<Series<'a>>) -> Result<Vec<f64>, Error> {
        let series = series.into();
        series.check()?;
        self.check(&series)?;
        let unit = unit_for(series.values.iter().fold(0.0, |most, value| value.abs().max(most)));
        let adjusted = Adjusted::new(series, unit, self, &Vec::from_iter(series.group_ranges()));
        Ok(adjusted
            .values()
            .iter()
            .map(|value| if self.standardise { *value } else { value * unit })
            .collect())
    }

    pub(crate) fn check(&self, series: &Series) -> Result<(), Error> {
        self.deseason.map_or(Ok(()), |period| check_period(period, series))
    }

    /// Whether the result depends on which rows are the library.
    pub(crate) fn is_fitted(&self, series: &Series) -> bool {
        self.has_baseline(series) || self.standardise
    }

    fn has_baseline(&self, series: &Series) -> bool {
        series.is_centred() || self.detrend || self.deseason.is_some()
    }
}

/// A season needs two samples to a cycle, and two cycles.
pub(crate) fn check_period(period: f64, series: &Series) -> Result<(), Error> {
    check_real("the season's period", period, 2.0..=(series.longest_group() as f64 / 2.0).max(2.0))?;
    Ok(())
}

/// Which of `period.round()` equal parts of its cycle a sample falls in.
pub(crate) fn phase(time: usize, period: f64) -> usize {
    ((time as f64 % period * period.round() / period) as usize).min(period.round() as usize - 1)
}

/// What is subtracted from one group. Time counts from the group's start.
enum Baseline {
    Fitted {
        slope: f64,
        period: f64,
        levels: Vec<f64>,
    },
    /// A group outside the library has only its own past to be centred on.
    RunningMean(Vec<f64>),
}

impl Baseline {
    /// Least squares for a line and a level at each phase, together.
    fn fit(values: &[f64], library: &[Range<usize>], transform: &Transform) -> Self {
        let times = library.iter().cloned().flatten().filter(|&time| !values[time].is_nan());
        let Some(origin) = times.clone().next().map(|time| values[time]) else {
            let running = values.iter().scan((0.0, 0.0), |(centre, count): &mut (f64, f64), value| {
                if !value.is_nan() {
                    *count += 1.0;
                    *centre += (value - *centre) / *count;
                }
                Some(*centre)
            });
            return Self::RunningMean(running.collect());
        };
        let period = transform.deseason.unwrap_or(1.0);
        let phase = |time| if period == 1.0 { 0 } else { phase(time, period) };
        let mut sums = vec![[0.0; 3]; period.round() as usize];
        for time in times.clone() {
            let sum = &mut sums[phase(time)];
            *sum = [sum[0] + 1.0, sum[1] + time as f64, sum[2] + (values[time] - origin)];
        }
        let means: Vec<(f64, f64)> =
            sums.iter().map(|[count, time, value]| (time / count, origin + value / count)).collect();
        let (mut products, mut squares) = (0.0, 0.0);
        for time in times.take_while(|_| transform.detrend) {
            let (middle, level) = means[phase(time)];
            products += (time as f64 - middle) * (values[time] - level);
            squares += (time as f64 - middle).powi(2);
        }
        let slope = if squares > 0.0 { products / squares } else { 0.0 };
        Self::Fitted {
            slope,
            period,
            levels: means.iter().map(|(middle, level)| level - slope * middle).collect(),
        }
    }

    /// Its value at `time`, as far as it is known at the time `known`.
    fn at(&self, time: usize, known: usize) -> f64 {
        match self {
            Self::Fitted { slope, levels, .. } if levels.len() == 1 => levels[0] + slope * time as f64,
            Self::Fitted { slope, period, levels } => levels[phase(time, *period)] + slope * time as f64,
            Self::RunningMean(means) => means[time.min(known)],
        }
    }
}

/// A series with a [`Transform`] applied.
pub(crate) struct Adjusted<'a> {
    pub raw: Series<'a>,
    /// Without baselines, in units of `unit × deviation`.
    levels: Cow<'a, [f64]>,
    changes: Option<Vec<f64>>,
    baselines: Vec<Baseline>,
    /// For each group, what scores take off; empty unless groups are centred.
    centres: Vec<f64>,
    unit: f64,
    deviation: f64,
}

impl<'a> Adjusted<'a> {
    /// `library` holds disjoint ranges of samples. Values are first divided by `unit`.
    pub fn new(raw: Series<'a>, unit: f64, transform: &Transform, library: &[Range<usize>]) -> Self {
        let mut levels = Cow::Borrowed(raw.values);
        if unit != 1.0 {
            levels.to_mut().iter_mut().for_each(|value| *value /= unit);
        }
        let gather = |values: &[f64], ranges: &[Range<usize>]| -> Vec<f64> {
            ranges.iter().flat_map(|range| &values[range.clone()]).copied().collect()
        };
        let (mut baselines, mut centres) = (Vec::new(), Vec::new());
        if transform.has_baseline(&raw) {
            let mut parts = vec![Vec::new(); raw.group_ranges().count()];
            for (part, number, group) in library.iter().flat_map(|range| by_group(raw, range.clone())) {
                parts[number].push(part.start - group.start..part.end - group.start);
            }
            for (group, parts) in raw.group_ranges().zip(&parts) {
                let values = &mut levels.to_mut()[group];
                if raw.is_centred() {
                    let centre = mean(&gather(values, parts));
                    centres.push(unit * if centre.is_nan() { mean(values) } else { centre });
                }
                let baseline = Baseline::fit(values, parts, transform);
                values.iter_mut().zip(0..).for_each(|(value, time)| *value -= baseline.at(time, time));
                baselines.push(baseline);
            }
        }
        let mut changes = transform.difference.then(|| {
            let mut changes: Vec<f64> =
                [f64::NAN].iter().chain(&*levels).zip(&*levels).map(|(a, b)| b - a).collect();
            raw.groups.boundaries().iter().for_each(|&start| changes[start] = f64::NAN);
            changes
        });
        let mut deviation = 1.0;
        if transform.standardise {
            let mut values = gather(changes.as_deref().unwrap_or(&levels), library);
            let centre = mean(&values);
            values.iter_mut().for_each(|value| *value = (*value - centre).powi(2));
            deviation = Some(mean(&values).sqrt()).filter(|deviation| deviation.is_normal()).unwrap_or(1.0);
            levels
                .to_mut()
                .iter_mut()
                .chain(changes.iter_mut().flatten())
                .for_each(|value| *value /= deviation);
        }
        Self { raw, levels, changes, baselines, centres, unit, deviation }
    }

    /// What states are made of.
    pub fn values(&self) -> &[f64] {
        self.changes.as_deref().unwrap_or(&self.levels)
    }

    /// What one of the adjusted values is in the series' own units.
    pub fn scale(&self) -> f64 {
        self.unit * self.deviation
    }

    /// What a predictor learns for `origin`, whose target lies at `target` in the same group.
    #[inline]
    pub fn goal(&self, origin: usize, target: usize) -> f64 {
        self.levels[target] - self.anchor(origin, target)
    }

    /// Turns a forecast of [`goal`](Self::goal) back into the series' terms. `target` may lie past the end.
    #[inline]
    pub fn restore(&self, origin: usize, target: usize, goal: f64) -> f64 {
        let level = (goal + self.anchor(origin, target)) * self.deviation;
        let Some(baseline) = self.baselines.get(self.raw.groups.index_of(origin)) else {
            return level * self.unit;
        };
        let start = self.raw.groups.around(origin).start;
        (level + baseline.at(target - start, origin - start)) * self.unit
    }

    /// What scores take off the values of this origin's group.
    #[inline]
    pub fn centre(&self, origin: usize) -> f64 {
        self.centres.get(self.raw.groups.index_of(origin)).copied().unwrap_or(0.0)
    }

    /// The known value that a change is measured from.
    #[inline]
    fn anchor(&self, origin: usize, target: usize) -> f64 {
        match &self.changes {
            None => 0.0,
            Some(_) if target > origin => self.levels[origin],
            Some(changes) => self.levels[target] - changes[target],
        }
    }
}
