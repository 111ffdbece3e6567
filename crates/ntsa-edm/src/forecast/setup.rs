//! Makes the choices that a forecast's options leave open, and finds the rows that its ranges hold.

use std::{ops::Range, sync::Arc};

use nalgebra::DMatrix;
use ntsa_embedding::Term;
use ntsa_neighbors::Points;

use super::{
    method::Method,
    options::ForecastOptions,
    result::{Forecast, Settings},
    theta::best_theta,
};
use crate::{
    Data, Error, Library, Predictor, Queries, Simplex,
    calendar::Times,
    choose::Choice,
    data::{by_group, intersection, listed, merged, origins_within, ranges_or_all},
    error::check_mask,
    interval::check_level,
    predictor::Checked,
    problem::Problem,
    rules::{Reach, Rules},
};

impl ForecastOptions {
    /// The same options with the dimension, the lag and θ filled in as [`forecast`](crate::forecast) would
    /// choose them, so that several calls can share one choice.
    pub fn settled<'a>(&self, data: impl Into<Data<'a>>) -> Result<Self, Error> {
        self.settled_for(&data.into(), 0)
    }

    /// As [`settled`](Self::settled), with a state that leaves a library for this many direct steps.
    pub(super) fn settled_for(&self, data: &Data, steps: usize) -> Result<Self, Error> {
        let setup = Setup::for_steps(data, self, steps)?;
        let (dim, lag) = setup.lag.map(|lag| (setup.dim, lag)).unzip();
        Ok(Self { dim, lag, method: setup.method, ..self.clone() })
    }
}

pub(super) struct Setup<'a> {
    pub options: &'a ForecastOptions,
    pub problem: Problem<'a>,
    pub terms: Vec<Term>,
    pub dim: usize,
    pub lag: Option<usize>,
    /// How far back a state reads.
    pub span: usize,
    library: Vec<Range<usize>>,
    method: Method,
    predictor: Arc<dyn Predictor + Send>,
}

impl<'a> Setup<'a> {
    pub fn new(data: &Data<'a>, options: &'a ForecastOptions) -> Result<Self, Error> {
        Self::for_steps(data, options, 0)
    }

    /// A state that is left open is one that leaves a library for this many direct steps.
    pub fn for_steps(data: &Data<'a>, options: &'a ForecastOptions, steps: usize) -> Result<Self, Error> {
        let ForecastOptions { dim, lag, horizon, transform, theiler, ref progress, .. } = *options;
        let len = data.check(horizon)?.len();
        options.interval.map(check_level).transpose()?;
        let mask = options.mask.as_deref();
        check_mask(mask, len)?;
        let library = ranges_or_all("the library", options.library.as_deref(), len)?;
        let known = merged(library.iter().cloned());
        let problem = Problem::new(data, horizon, &transform, &known)?;
        let (terms, dim, lag) = match &options.terms {
            Some(_) if dim.or(lag).is_some() => {
                return Err(Error::Unsupported("give either terms, or dim and lag"));
            }
            Some(terms) => (terms.clone(), terms.len(), None),
            None => {
                let choice =
                    Choice { dim, lag, horizon, steps, transform, library: &known, mask, theiler, progress };
                let (dim, lag) = choice.best(data)?;
                (Term::delays(data.variables.len(), dim, lag)?, dim, Some(lag))
            }
        };
        let span = Term::span(&terms, &data.variables)? + usize::from(transform.difference);
        let (method, predictor) = (Method::Simplex, Arc::new(Simplex));
        Self { options, problem, terms, dim, lag, span, library, method, predictor }.with_chosen_method()
    }

    /// Comes last, since θ is chosen by forecasting with all the rest.
    fn with_chosen_method(self) -> Result<Self, Error> {
        let smap = self.options.smap;
        self.options.method.check_takes(smap)?;
        let method = match (self.options.method, &self.options.predictor) {
            (Method::Simplex | Method::Own, Some(own)) => {
                return Ok(Self { method: Method::Own, predictor: own.clone(), ..self });
            }
            (_, Some(_)) => return Err(Error::Unsupported("give either a method or a predictor")),
            (Method::Smap { theta: None }, None) => {
                let states = self.problem.states(&self.terms)?;
                let theta = best_theta(
                    self.library(&states)?,
                    &self.problem.goals,
                    &self.rules(),
                    self.reach(),
                    smap,
                )?;
                Method::Smap { theta: Some(theta) }
            }
            (given, None) => given,
        };
        Ok(Self { method, predictor: method.predictor_with(smap)?, ..self })
    }

    pub fn predictor(&self) -> Checked<'_> {
        Checked(&*self.predictor)
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.problem, self.options.mask.as_deref(), self.options.theiler, &self.options.progress)
    }

    pub fn reach(&self) -> Reach {
        Reach { span: self.span, horizon: self.problem.horizon }
    }

    /// The origins whose whole state and target lie in one library range and one group.
    fn library_origins(&self) -> Vec<usize> {
        let Problem { horizon, .. } = self.problem;
        // A change at or before the origin is measured from the sample before it.
        let span =
            self.span.max(horizon.min(0).unsigned_abs() + usize::from(self.options.transform.difference));
        let parts = self.library.iter().flat_map(|range| by_group(self.problem.series(), range.clone()));
        listed(&merged(parts.map(|part| origins_within(part.rows, span, horizon))))
    }

    /// The library rows that have all of `goals`, however few.
    pub fn library_for<'s>(&self, states: &'s Points<'s>, goals: &DMatrix<f64>) -> Library<'s> {
        self.rules().library(states, self.library_origins(), Some(goals))
    }

    /// The library for the problem's own goals. Too few rows for a forecast are an error.
    pub fn library<'s>(&self, states: &'s Points<'s>) -> Result<Library<'s>, Error> {
        let library = self.library_for(states, &self.problem.goals);
        library.check_size().map(|()| library)
    }

    /// The query origins whose state is complete and whose target row exists.
    pub fn origins(&self, states: &Points) -> Result<Vec<usize>, Error> {
        let series = self.problem.series();
        let wanted =
            merged(ranges_or_all("the range to predict", self.options.predict.as_deref(), series.len())?);
        let parts = wanted.into_iter().flat_map(|range| by_group(series, range)).map(|part| {
            intersection(&part.rows, &origins_within(part.group, self.span, self.problem.horizon))
        });
        let mut origins = listed(&merged(parts));
        origins.retain(|&origin| states.is_complete(origin));
        if origins.is_empty() { Err(Error::NoQueries { span: self.span + 1 }) } else { Ok(origins) }
    }

    /// The window for these queries.
    pub fn window(&self, library: &Library, origins: &[usize]) -> Option<usize> {
        let times = |rows| Times::of_rows(self.problem.series(), rows);
        self.rules().window(self.reach(), times(library.rows()).meets(&times(origins)))
    }

    pub fn settings(&self, library: &Library, theiler: usize) -> Settings {
        Settings {
            dim: self.dim,
            lag: self.lag,
            terms: self.terms.clone(),
            method: self.method,
            smap: self.options.smap,
            horizon: self.problem.horizon,
            theiler,
            library_rows: library.rows().len(),
        }
    }

    /// Sets forecasts, in the targets' own terms, beside what was observed.
    pub fn scored(
        &self,
        library: &Library,
        queries: &Queries,
        predicted: DMatrix<f64>,
    ) -> Result<Forecast, Error> {
        let origins = queries.rows;
        let left_out = predicted.column(0).iter().filter(|value| value.is_nan()).count();
        if left_out == origins.len() {
            return Err(library.starved(queries));
        }
        let observed = self.problem.observed(origins);
        let (skill, persistence) = self.problem.skills(origins, &predicted, &observed)?;
        Ok(Forecast {
            origins: origins.to_vec(),
            observed,
            predicted,
            variance: None,
            coefficients: None,
            margins: None,
            skill,
            persistence,
            settings: self.settings(library, queries.theiler.unwrap_or(0)),
            left_out,
        })
    }
}
