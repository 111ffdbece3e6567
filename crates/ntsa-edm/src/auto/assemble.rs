//! Runs the forecasters of each target, and lays their answers out as a forecast.

use std::{collections::BTreeSet, ops::Range};

use nalgebra::DMatrix;
use ntsa_embedding::{MAX_MATRIX_VALUES, Term, internal::check_count};
use ntsa_models::FitOptions;

use super::{
    AutoChoice, AutoForecast, AutoOptions, Bounds, Member,
    ahead::Ahead,
    along::Made,
    plan::{Forecaster, Schedule},
    record::Record,
    seasonal::seasonal_means,
    stage::KIND_NAMES,
};
use crate::{
    Data, Error, Forecast, ForecastOptions, Future, MAX_STEPS, Method, Settings, Transform,
    data::{listed, merged, ranges_or_all},
    error::{check_mask, check_size},
    interval::check_level,
    problem::Problem,
};

/// One target's forecasters, and the origins that each serves.
struct Target<'a> {
    record: Record<'a>,
    forecasters: Vec<(Forecaster, Vec<usize>)>,
}

pub(super) fn run(data: &Data, auto: &AutoOptions) -> Result<AutoForecast, Error> {
    let options = &auto.forecast;
    let variables = check(data, auto)?;
    let library = merged(ranges_or_all("the library", options.library.as_deref(), data.variables[0].len())?);
    let horizon = options.horizon.unsigned_abs();
    let fit = |&variable: &usize| {
        Target::fit(Record::new(&data.variables, variable, &library, options.mask.as_deref()), &library, auto)
    };
    options.progress.begin("models", variables.len());
    let targets: Vec<Target> = variables.iter().map(fit).collect::<Result<_, _>>()?;

    let mut origins: Vec<usize> =
        targets.iter().flat_map(|own| &own.forecasters).flat_map(|(_, own)| own).copied().collect();
    origins.sort_unstable();
    origins.dedup();
    let terms =
        targets.iter().flat_map(|own| own.forecasters.iter().flat_map(|(each, _)| each.terms(&own.record)));
    let terms = Vec::from_iter(terms.collect::<BTreeSet<Term>>());
    let library_rows = library.iter().map(Range::len).sum();
    let settings = Settings {
        dim: terms.len(),
        lag: None,
        terms,
        method: Method::Auto,
        horizon: options.horizon,
        theiler: 0,
        library_rows,
        smap: options.smap,
    };

    let blank = DMatrix::from_element(origins.len(), targets.len(), f64::NAN);
    let [mut predicted, mut variance, mut linear, mut seasonal, mut low, mut high] =
        std::array::from_fn(|_| blank.clone());
    options.progress.begin("forecasts", origins.len() * targets.len());
    for (column, Target { record, forecasters }) in targets.iter().enumerate() {
        for (forecaster, own) in forecasters {
            let made = forecaster.along(record, own, horizon, &options.progress)?;
            let bounds =
                options.interval.map(|level| forecaster.bounds_along(record, own, &made, horizon, level));
            let means = seasonal_means(record.series, own, horizon, forecaster.stage.season);
            for (nth, Made { outlook, linear: alone }) in made.into_iter().enumerate() {
                let at = (origins.partition_point(|&origin| origin < own[nth]), column);
                (predicted[at], variance[at], linear[at], seasonal[at]) =
                    (outlook.predicted, outlook.variance, alone, means[nth]);
                [low[at], high[at]] = bounds.as_ref().map_or([f64::NAN; 2], |bounds| bounds[nth]);
            }
        }
    }

    let problem = Problem::new(data, options.horizon, &Transform::default(), &library)?;
    let observed = problem.observed(&origins);
    let skill_of = |forecasts: &DMatrix<f64>| problem.skills(&origins, forecasts, &observed);
    let (skill, persistence) = skill_of(&predicted)?;
    let choice = AutoChoice {
        models: targets.iter().enumerate().flat_map(|(nth, own)| own.members(nth, auto)).collect(),
        season: targets[0].latest().stage.season,
        seasonal_mean: skill_of(&seasonal)?.0,
        linear: skill_of(&linear)?.0,
    };
    let coefficients = auto.coefficients.then(|| {
        check_size(
            "origins × terms",
            &[origins.len(), settings.terms.len() + 1, targets.len()],
            MAX_MATRIX_VALUES,
        )?;
        let each = targets.iter().zip(predicted.column_iter());
        Ok::<_, Error>(
            each.map(|(own, made)| own.coefficients(data, &origins, made.as_slice(), &settings.terms))
                .collect(),
        )
    });
    let (future, future_bounds) =
        auto.steps.map(|steps| future(&targets, steps, options, &settings)).transpose()?.unzip();
    let bounds = options.interval.map(|_| Bounds { low, high });
    let along = Forecast {
        left_out: predicted.column(0).iter().filter(|value| value.is_nan()).count(),
        variance: Some(variance),
        coefficients: coefficients.transpose()?,
        margins: bounds.as_ref().map(Bounds::margins),
        origins,
        observed,
        predicted,
        skill,
        persistence,
        settings,
    };
    Ok(AutoForecast { along, future, bounds, future_bounds: future_bounds.flatten(), choice })
}

/// Gives the variable that each target is.
fn check(data: &Data, auto: &AutoOptions) -> Result<Vec<usize>, Error> {
    let options = &auto.forecast;
    let series = data.check(options.horizon)?;
    check_mask(options.mask.as_deref(), series.len())?;
    options.interval.map(check_level).transpose()?;
    Transform { deseason: options.transform.deseason, ..Transform::default() }.check(&series)?;
    auto.steps.map(|steps| check_count("steps", steps, 1..=MAX_STEPS)).transpose()?;
    Method::Auto.check_takes(options.smap)?;
    let has_state = options.dim.or(options.lag).or(options.theiler).is_some() || options.terms.is_some();
    if has_state || options.predictor.is_some() {
        return Err(Error::Unsupported(
            "the method auto chooses its own state, and takes no window or predictor",
        ));
    }
    if options.horizon < 1 {
        return Err(Error::Unsupported("the method auto needs a positive horizon"));
    }
    if auto.coefficients && options.horizon > 1 {
        return Err(Error::Unsupported("the method auto has coefficients for a horizon of 1 only"));
    }
    let variable = |target: &crate::Series| {
        data.variables.iter().position(|own| std::ptr::eq(own.values, target.values))
    };
    let variables: Option<_> = data.targets.iter().map(variable).collect();
    variables.ok_or(Error::Unsupported("the method auto needs each target among the variables"))
}

fn future(
    targets: &[Target],
    steps: usize,
    options: &ForecastOptions,
    settings: &Settings,
) -> Result<(Future, Option<Bounds>), Error> {
    let is_complete = |&row: &usize| targets.iter().all(|own| !own.record.series.values[row].is_nan());
    let groups = targets[0].record.series.group_ranges();
    let origins: Vec<usize> = groups.filter_map(|rows| rows.rev().find(is_complete)).collect();
    let rows = check_size("groups × steps", &[origins.len(), steps], MAX_MATRIX_VALUES / 8 / targets.len())?;
    let each: Vec<Vec<Ahead>> = targets
        .iter()
        .map(|own| own.latest().ahead(&own.record, &origins, steps, options.interval))
        .collect();
    let matrix = |part: fn(&Ahead) -> f64| {
        DMatrix::from_iterator(rows, targets.len(), each.iter().flatten().map(part))
    };
    let bounds = options
        .interval
        .map(|_| Bounds { low: matrix(|row| row.bounds[0]), high: matrix(|row| row.bounds[1]) });
    let future = Future {
        origins: each[0].iter().map(|row| row.origin).collect(),
        horizons: each[0].iter().map(|row| row.horizon).collect(),
        predicted: matrix(|row| row.predicted),
        margins: bounds.as_ref().map(Bounds::margins),
        settings: settings.clone(),
    };
    Ok((future, bounds))
}

impl<'a> Target<'a> {
    fn fit(record: Record<'a>, library: &[Range<usize>], auto: &AutoOptions) -> Result<Self, Error> {
        let (options, schedule) = (&auto.forecast, Schedule::of(&record)?);
        let served = served_origins(&record, &schedule, library, options)?;
        let is_used = |own: &Vec<usize>| !own.is_empty();
        let (Some(first), Some(last)) = (served.iter().position(is_used), served.iter().rposition(is_used))
        else {
            return Err(Error::NoOrigins { first: schedule.times[0], horizon: options.horizon });
        };
        let fits = first..if auto.steps.is_some() { served.len() } else { last + 1 };
        let steps = options.horizon.unsigned_abs().max(auto.steps.unwrap_or(1));
        let fitting = FitOptions {
            steps,
            season: options.transform.deseason,
            quick: auto.quick,
            progress: options.progress.nested(),
        };
        let forecasters = Forecaster::fit_all(&record, &schedule, fits, &fitting)?;
        options.progress.advance(1)?;
        Ok(Self {
            forecasters: forecasters.into_iter().zip(served.into_iter().skip(first)).collect(),
            record,
        })
    }

    fn latest(&self) -> &Forecaster {
        &self.forecasters[self.forecasters.len() - 1].0
    }

    fn members(&self, target: usize, auto: &AutoOptions) -> Vec<Member> {
        let name =
            |&variable: &usize| auto.names.get(variable).cloned().unwrap_or_else(|| format!("x{variable}"));
        let names: Vec<String> = self.record.variables.iter().map(name).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let (latest, step) = (self.latest(), auto.steps.unwrap_or(auto.forecast.horizon.unsigned_abs()));
        let member = |kind: usize| {
            Some(Member {
                target,
                kind: KIND_NAMES[kind],
                description: latest.stage.models[kind].as_ref()?.describe(&names),
                weight: latest.blend.weights(step)[kind],
                relative_error: latest.blend.relative_error(kind, step),
            })
        };
        (0..KIND_NAMES.len()).filter_map(member).collect()
    }

    /// The plane that touches the forecast at each origin: its intercept, then its slopes.
    fn coefficients(
        &self,
        data: &Data,
        origins: &[usize],
        predicted: &[f64],
        terms: &[Term],
    ) -> DMatrix<f64> {
        let mut planes = DMatrix::from_element(origins.len(), terms.len() + 1, f64::NAN);
        for (forecaster, own) in &self.forecasters {
            for (&origin, slopes) in own.iter().zip(forecaster.slopes(&self.record, own, terms).row_iter()) {
                let past = self.record.series.groups.around(origin).start..=origin;
                let value = |term: &Term| {
                    data.variables[term.variable].values[past.clone()].iter().nth_back(term.lag).copied()
                };
                let used = terms.iter().zip(&slopes).filter(|(_, slope)| **slope != 0.0);
                let explained: f64 = used.map(|(term, slope)| slope * value(term).unwrap_or(f64::NAN)).sum();
                let row = origins.partition_point(|&other| other < origin);
                planes[(row, 0)] = predicted[row] - explained;
                planes.view_mut((row, 1), (1, terms.len())).copy_from(&slopes);
            }
        }
        planes
    }
}

/// For each fit of the schedule, the origins that it forecasts from.
fn served_origins(
    record: &Record,
    schedule: &Schedule,
    library: &[Range<usize>],
    options: &ForecastOptions,
) -> Result<Vec<Vec<usize>>, Error> {
    let (series, groups) = (record.series, record.series.groups);
    let wanted = merged(ranges_or_all("the range to predict", options.predict.as_deref(), series.len())?);
    let is_in_library = |row: usize| {
        library.get(library.partition_point(|rows| rows.end <= row)).is_some_and(|rows| rows.contains(&row))
    };
    // Another site's samples at the same time would give the answer away.
    let is_learnt = |row: usize| match groups.shares_calendar() && !groups.boundaries().is_empty() {
        true => record.known_times.binary_search(&record.time_of(row)).is_ok() || is_in_library(row),
        false => is_in_library(row),
    };
    let mut served = vec![Vec::new(); schedule.times.len()];
    for origin in listed(&wanted) {
        let target = origin + options.horizon.unsigned_abs();
        if series.values[origin].is_nan() || target >= groups.around(origin).end.min(series.len()) {
            continue;
        }
        let fit = if is_learnt(origin) || is_learnt(target) {
            schedule.fit_at(record.time_of(origin))
        } else {
            Some(schedule.last())
        };
        if let Some(fit) = fit {
            served[fit].push(origin);
        }
    }
    // The early fits know little, so they forecast only if asked to, or if the horizon leaves no later origin.
    let (early, late) = served.split_at_mut(schedule.first_scored);
    if options.predict.is_none() && late.iter().any(|own| !own.is_empty()) {
        early.fill(Vec::new());
    }
    Ok(served)
}
