//! Series that were measured side by side, ready to be tested against each other.

use ntsa_embedding::Series;
use ntsa_neighbors::Progress;
use rayon::prelude::*;

use super::{effect::Effect, question::Question, search::effects, signal::Signal};
use crate::Error;

/// By default delays go up to a share of the longest group, within these bounds.
const SAMPLES_PER_DELAY: usize = 16;
const FEWEST_DELAYS: usize = 2;
const MOST_DELAYS: usize = 8;
/// The share of the chance of a false alarm that goes to the longer step, where there is one.
const LONGER_STEP: f64 = 0.4;

/// Settings of a [`Panel`].
#[derive(Debug, Clone, Default)]
pub struct PanelOptions<'a> {
    /// The longest delay to look for, in samples. By default 8, or 8 longer steps; fewer on short series.
    pub max_delay: Option<usize>,
    /// The periods of seasons that any of the series has, in samples.
    pub periods: Vec<f64>,
    /// Which samples forecasts may start from; all by default.
    pub mask: Option<&'a [bool]>,
    /// Cancellation.
    pub progress: Progress,
}

/// Series that were measured side by side, ready to be tested against each other.
pub struct Panel<'a> {
    /// Those that can be used.
    pub(super) signals: Vec<Signal>,
    /// For each series that was given, its position among those, or why it has none.
    places: Vec<Result<usize, Error>>,
    /// Stands for the length and the groups.
    pub(super) layout: Series<'a>,
    pub(super) max_delay: Option<usize>,
    pub(super) usual_delays: usize,
    pub(super) periods: Vec<f64>,
    pub(super) mask: Option<&'a [bool]>,
    progress: Progress,
}

impl<'a> Panel<'a> {
    /// The series must have the same length and groups. One that is flat or empty only loses its own tests.
    pub fn new(series: &[Series<'a>], options: &PanelOptions<'a>) -> Result<Self, Error> {
        let PanelOptions { max_delay, ref periods, mask, ref progress } = *options;
        let unsuited = |reason: &str| Err(Error::Unsuited(reason.into()));
        let Some(&layout) = series.first() else { return unsuited("there are no series") };
        for other in series {
            layout.check_alongside(other).map_err(|error| Error::Unsuited(error.to_string()))?;
        }
        if mask.is_some_and(|mask| mask.len() != layout.len()) {
            return unsuited("the mask must be as long as the series");
        }
        if max_delay.is_some_and(|delay| delay == 0 || delay >= layout.longest_group()) {
            return unsuited("the longest delay must be at least 1, and shorter than the series");
        }
        if !periods.iter().all(|period| (2.0..f64::INFINITY).contains(period)) {
            return unsuited("a season's period must be at least 2 samples");
        }
        let prepare = |&series: &Series| progress.check().map(|()| Signal::new(series, periods));
        let (mut signals, mut places) = (Vec::new(), Vec::new());
        for prepared in series.par_iter().map(prepare).collect::<Result<Vec<_>, _>>()? {
            let place = signals.len();
            let kept = prepared.map(|signal| signals.push(signal));
            places.push(kept.map(|()| place).map_err(|error| Error::Unsuited(error.to_string())));
        }
        Ok(Self {
            signals,
            places,
            layout,
            max_delay,
            usual_delays: (layout.longest_group() / SAMPLES_PER_DELAY).clamp(FEWEST_DELAYS, MOST_DELAYS),
            periods: periods.clone(),
            mask,
            progress: progress.clone(),
        })
    }

    /// The longest delay that is looked for in any target, in samples.
    pub fn max_delay(&self) -> usize {
        let pace = self.signals.iter().map(|signal| signal.pace).max().unwrap_or(1);
        self.max_delay.unwrap_or(1 + (self.usual_delays - 1) * pace)
    }

    /// For each series, its effect on the one at position `target`, or why that cannot be tested. The error of
    /// the whole is about the target.
    pub fn effects_on(&self, target: usize) -> Result<Vec<Result<Effect, Error>>, Error> {
        let unknown = || Error::Unsuited(format!("there is no series {target} among {}", self.places.len()));
        let target = self.places.get(target).ok_or_else(unknown)?.clone()?;
        let mut found = effects(&Question::new(self, target, 1)?, &self.progress)?;
        let pace = self.signals[target].pace;
        if let Some(Ok(longer)) = (pace > 1).then(|| Question::new(self, target, pace)) {
            let longer = effects(&longer, &self.progress)?;
            found = found.into_iter().zip(longer).map(|(short, long)| clearer(short, long)).collect();
        }
        let position_of = |place: usize| self.places.iter().position(|own| *own == Ok(place));
        let of_series = |place: &Result<usize, Error>| match place.clone()? {
            place if place == target => Err(Error::Unsuited("it is the target itself".into())),
            place => {
                let effect = &found[place - usize::from(place > target)];
                Ok(Effect { partner: effect.partner.and_then(position_of), ..effect.clone() })
            }
        };
        Ok(self.places.iter().map(of_series).collect())
    }
}

/// The clearer of a source's effects over the two steps, with a p-value that allows for both.
fn clearer(short: Effect, long: Effect) -> Effect {
    let (of_short, of_long) = (short.p_value / (1.0 - LONGER_STEP), long.p_value / LONGER_STEP);
    let p_value = of_short.min(of_long).min(1.0);
    Effect { p_value, detectable: short.detectable, ..if of_short <= of_long { short } else { long } }
}
