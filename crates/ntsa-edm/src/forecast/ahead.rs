//! Forecasts past the end of the data.

use std::collections::BTreeSet;

use nalgebra::DMatrix;
use ntsa_embedding::{MAX_MATRIX_VALUES, internal::check_count};

use super::{
    along::forecast,
    backtest::Backtest,
    iterate::{can_iterate, iterate},
    options::ForecastOptions,
    past_end::{PastEnd, Step},
    result::{Forecast, Settings},
    setup::Setup,
};
use crate::{Data, Error, error::check_size};

/// The most steps past the end.
pub const MAX_STEPS: usize = 100_000;

/// A gap at a group's end that is longer than this, and than the steps, is not iterated across.
const LONGEST_ITERATED_GAP: usize = 24;

/// How to forecast several steps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Strategy {
    /// Each step from what the library did that many steps on. It fades to the mean where it cannot know.
    #[default]
    Direct,
    /// One step at a time, feeding each forecast back in. It keeps moving like the system, right or not.
    Iterated,
}

impl Strategy {
    /// The farthest horizon that the library must reach, besides that of the options.
    fn direct_steps(self, steps: usize) -> usize {
        if self == Self::Direct { steps } else { 0 }
    }
}

/// The result of [`forecast_ahead`]. Matrices have a row for each step of each group, and a column for each
/// target.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Future {
    /// The last usable origin of each row's group. It lies before the group's end if the latest samples have gaps.
    pub origins: Vec<usize>,
    /// How far each row's target lies after its origin.
    pub horizons: Vec<usize>,
    /// The forecasts.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub predicted: DMatrix<f64>,
    /// Half the width of each prediction interval, if one was asked for; NaN with too few errors to go by.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub margins: Option<DMatrix<f64>>,
    /// What was given or chosen.
    pub settings: Settings,
}

/// Forecasts the `steps` samples after the end of each group.
///
/// Settings that are left out are chosen at `options.horizon`; `options.predict` plays no part. Intervals come
/// from the same forecasts made at earlier origins, each without the stretch that it forecasts.
///
/// ```
/// use ntsa_edm::{Strategy, forecast_ahead};
///
/// let henon = ntsa_systems::System::Henon.series(3003)?;
/// let future = forecast_ahead(&henon[..3000], 3, Strategy::Iterated, &Default::default())?;
/// assert!(future.predicted.iter().zip(&henon[3000..]).all(|(made, seen)| (made - seen).abs() < 0.05));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn forecast_ahead<'a>(
    data: impl Into<Data<'a>>,
    steps: usize,
    strategy: Strategy,
    options: &ForecastOptions,
) -> Result<Future, Error> {
    run(&data.into(), check_count("steps", steps, 1..=MAX_STEPS)?, strategy, options)
}

/// [`forecast`] and [`forecast_ahead`] with one choice of the dimension, the lag and θ, so that the skill of the
/// first speaks for the second.
pub fn forecast_with_future<'a>(
    data: impl Into<Data<'a>>,
    steps: usize,
    strategy: Strategy,
    options: &ForecastOptions,
) -> Result<(Forecast, Future), Error> {
    let data = data.into();
    let settled = options.settled_for(&data, strategy.direct_steps(steps))?;
    Ok((forecast(data.clone(), &settled)?, forecast_ahead(data, steps, strategy, &settled)?))
}

fn run(data: &Data, steps: usize, strategy: Strategy, options: &ForecastOptions) -> Result<Future, Error> {
    let mut setup = Setup::for_steps(data, options, strategy.direct_steps(steps))?;
    let (starts, gaps): (Vec<usize>, Vec<usize>) = last_origins(&setup, strategy)?.into_iter().unzip();
    let rows =
        check_size("groups × steps", &[starts.len(), steps], MAX_MATRIX_VALUES / 8 / data.targets.len())?;
    // Only the horizons that some group needs are forecast, so a long gap in one costs no more than a short one.
    let is_iterated = |gap: &usize| strategy == Strategy::Iterated && *gap <= steps.max(LONGEST_ITERATED_GAP);
    let iterated_steps = gaps.iter().copied().filter(is_iterated).max().map_or(0, |gap| gap + steps);
    let needed = gaps.iter().flat_map(|gap| gap + 1..=gap + steps);
    let direct_horizons: BTreeSet<usize> = needed.filter(|&horizon| horizon > iterated_steps).collect();
    let theiler = setup.rules().inner_window(setup.reach());
    let settings = setup.settings(&setup.library(&setup.problem.states(&setup.terms)?)?, theiler);

    let groups = setup.problem.series().groups;
    let mut predicted = DMatrix::from_element(rows, data.targets.len(), f64::NAN);
    let mut margins = predicted.clone();
    let mut record = |horizon: usize, step: Step| {
        let sizes = step
            .backtest
            .zip(options.interval)
            .map(|(backtest, level)| backtest.margins(None, groups, &starts, horizon, level));
        for (group, &gap) in gaps.iter().enumerate() {
            if (gap + 1..=gap + steps).contains(&horizon) {
                let row = group * steps + horizon - gap - 1;
                predicted.set_row(row, &step.predicted.row(group));
                if let Some(sizes) = &sizes {
                    margins.set_row(row, &sizes.row(group));
                }
            }
        }
        options.progress.advance(1)
    };
    options.progress.begin("steps ahead", iterated_steps + direct_horizons.len());
    if iterated_steps > 0 {
        setup.problem.set_horizon(1);
        iterate(&setup, &starts, iterated_steps, &mut record)?;
    }
    // The farthest comes first, since it is the one that the series may be too short for.
    let reached_by_some_group = gaps.iter().min().unwrap_or(&0) + steps;
    for &horizon in direct_horizons.iter().rev() {
        let step = data.check_horizon(horizon as isize).and_then(|()| {
            setup.problem.set_horizon(horizon as isize);
            direct(&setup, &starts, horizon)
        });
        match step {
            // One group that ended long ago gets no forecast, and the others carry on.
            Err(Error::Horizon { .. } | Error::SmallLibrary { .. }) if horizon > reached_by_some_group => {}
            step => record(horizon, step?)?,
        }
    }
    Ok(Future {
        origins: starts.iter().flat_map(|&origin| std::iter::repeat_n(origin, steps)).collect(),
        horizons: gaps.iter().flat_map(|gap| gap + 1..=gap + steps).collect(),
        predicted,
        margins: options.interval.map(|_| margins),
        settings,
    })
}

/// For each group that has one, its last usable origin and the samples after it.
fn last_origins(setup: &Setup, strategy: Strategy) -> Result<Vec<(usize, usize)>, Error> {
    let states = setup.problem.states(&setup.terms)?;
    let is_usable = |&origin: &usize| {
        states.is_complete(origin) && (strategy == Strategy::Direct || can_iterate(setup, origin))
    };
    let last = |group: std::ops::Range<usize>| {
        let origin = (group.start + setup.span..group.end).rev().find(is_usable)?;
        Some((origin, group.end - 1 - origin))
    };
    let found: Vec<_> = setup.problem.series().group_ranges().filter_map(last).collect();
    if found.is_empty() { Err(Error::NoQueries { span: setup.span + 1 }) } else { Ok(found) }
}

fn direct(setup: &Setup, origins: &[usize], horizon: usize) -> Result<Step, Error> {
    let states = setup.problem.states(&setup.terms)?;
    let library = setup.library(&states)?;
    let goals = PastEnd::new(setup, &library, &setup.problem.goals).predict(&states, origins, horizon)?;
    let backtest = setup.options.interval.map(|_| Backtest::of_library(setup, &library)).transpose()?;
    Ok(Step { predicted: setup.problem.restore(origins, goals), backtest })
}
