//! Turns a forecast's options into its library, its queries and its window.

use std::{convert::Infallible, ops::Range, sync::OnceLock};

use nalgebra::DMatrix;
use ntsa_embedding::Term;
use ntsa_neighbors::Points;

use super::{Forecast, ForecastOptions, Method, Settings};
use crate::{
    Data, Error, Library, Queries,
    cache::cached,
    choose::Choice,
    data::{by_group, listed, merged, origins_within, ranges_or_all},
    error::check_mask,
    interval::check_level,
    problem::{Problem, overlap},
};

pub(crate) struct Setup<'a> {
    pub options: &'a ForecastOptions,
    pub problem: Problem<'a>,
    pub terms: Vec<Term>,
    pub dim: usize,
    pub lag: Option<usize>,
    /// How far back a state reads.
    pub span: usize,
    library: Vec<Range<usize>>,
    /// `library`, merged.
    pub known: Vec<Range<usize>>,
    automatic_theiler: OnceLock<usize>,
}

impl<'a> Setup<'a> {
    pub fn new(data: &Data<'a>, options: &'a ForecastOptions) -> Result<Self, Error> {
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
                    Choice { dim, lag, horizon, transform, library: &known, mask, theiler, progress };
                let (dim, lag) = choice.best(data)?;
                (Term::delays(data.variables.len(), dim, lag)?, dim, Some(lag))
            }
        };
        let span = Term::span(&terms, &data.variables)? + usize::from(transform.difference);
        Ok(Self {
            options,
            problem,
            terms,
            dim,
            lag,
            span,
            library,
            known,
            automatic_theiler: OnceLock::new(),
        })
    }

    /// The origins whose whole state and target lie in one library range and one group.
    pub fn library_origins(&self) -> Vec<usize> {
        let Problem { horizon, .. } = self.problem;
        // A change at or before the origin is measured from the sample before it.
        let span =
            self.span.max(horizon.min(0).unsigned_abs() + usize::from(self.options.transform.difference));
        let parts = self.library.iter().flat_map(|range| by_group(self.problem.series(), range.clone()));
        let mut rows = listed(&merged(parts.map(|(part, ..)| origins_within(part, span, horizon))));
        self.options.mask.as_ref().inspect(|mask| rows.retain(|&row| mask[row]));
        rows
    }

    pub fn library<'s>(&self, states: &'s Points<'s>) -> Result<Library<'s>, Error> {
        let library = Library::with_targets(states, self.library_origins(), &self.problem.goals);
        library.check_size().map(|()| library)
    }

    /// The query origins whose state is complete and whose target row exists.
    pub fn origins(&self, states: &Points) -> Result<Vec<usize>, Error> {
        let series = self.problem.series();
        let wanted =
            merged(ranges_or_all("the range to predict", self.options.predict.as_deref(), series.len())?);
        let parts = wanted.into_iter().flat_map(|range| by_group(series, range)).map(|(part, _, group)| {
            let possible = origins_within(group, self.span, self.problem.horizon);
            part.start.max(possible.start)..part.end.min(possible.end)
        });
        let mut origins = listed(&merged(parts));
        origins.retain(|&origin| states.is_complete(origin));
        if origins.is_empty() { Err(Error::NoQueries { span: self.span + 1 }) } else { Ok(origins) }
    }

    /// The window for these queries.
    pub fn theiler(&self, library: &Library, origins: &[usize]) -> usize {
        let is_in_library = |origin: &usize| library.rows().binary_search(origin).is_ok();
        match self.options.theiler {
            None if !origins.iter().any(is_in_library) => 0,
            _ => self.inner_theiler(),
        }
    }

    /// The window for queries that are library rows.
    pub fn inner_theiler(&self) -> usize {
        let least = overlap(self.span, self.problem.horizon);
        self.options.theiler.unwrap_or_else(|| self.automatic_theiler().max(least))
    }

    pub fn queries<'s>(&'s self, states: &'s Points<'s>, rows: &'s [usize], theiler: usize) -> Queries<'s> {
        let (groups, progress) = (self.problem.series().groups, self.options.progress.clone());
        Queries { states, rows, theiler: Some(theiler), groups, progress }
    }

    /// Queries that are a step of some larger work, and report no progress of their own.
    pub fn inner_queries<'s>(
        &'s self,
        states: &'s Points<'s>,
        rows: &'s [usize],
        theiler: usize,
    ) -> Queries<'s> {
        Queries { progress: self.options.progress.nested(), ..self.queries(states, rows, theiler) }
    }

    pub fn settings(&self, library: &Library, method: Method, theiler: usize) -> Settings {
        let (terms, horizon) = (self.terms.clone(), self.problem.horizon);
        Settings {
            dim: self.dim,
            lag: self.lag,
            terms,
            method,
            horizon,
            theiler,
            library_rows: library.rows().len(),
        }
    }

    /// The options, with nothing left to choose.
    pub fn settled(&self) -> Result<ForecastOptions, Error> {
        let (dim, lag) = self.lag.map(|lag| (self.dim, lag)).unzip();
        Ok(ForecastOptions { dim, lag, method: self.settled_method()?, ..self.options.clone() })
    }

    /// Sets forecasts, in the targets' own terms, beside what was observed.
    pub fn scored(
        &self,
        library: &Library,
        origins: Vec<usize>,
        predicted: DMatrix<f64>,
        method: Method,
        theiler: usize,
    ) -> Result<Forecast, Error> {
        let left_out = predicted.column(0).iter().filter(|value| value.is_nan()).count();
        if left_out == origins.len() {
            return Err(self.queries(library.states(), &origins, theiler).starved(library));
        }
        let observed = self.problem.observed(&origins);
        let (skill, persistence) = self.problem.skills(&origins, &predicted, &observed)?;
        let (settings, variance, coefficients, margins) =
            (self.settings(library, method, theiler), None, None, None);
        Ok(Forecast {
            origins,
            observed,
            predicted,
            variance,
            coefficients,
            margins,
            skill,
            persistence,
            settings,
            left_out,
        })
    }

    fn automatic_theiler(&self) -> usize {
        let Ok(window) =
            cached(&self.automatic_theiler, || Ok::<_, Infallible>(self.problem.theiler(&self.known)));
        *window
    }
}
