//! Which rows may serve which. Every method gets its library, its queries and its Theiler window here.

use nalgebra::DMatrix;
use ntsa_neighbors::{Groups, Points, Progress};

use crate::{Library, Queries, problem::Problem};

/// Where the width of the Theiler window comes from.
#[derive(Clone, Copy)]
pub(crate) enum Theiler<'a> {
    /// Exactly this, for every query.
    Given(usize),
    /// This, or the [`Reach`] if that is wider.
    AtLeast(usize),
    /// As `AtLeast` this problem's automatic window, which is worked out only if it is needed.
    Automatic(&'a Problem<'a>),
}

/// The samples that a row reads around its origin.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// How far back its state goes.
    pub span: usize,
    pub horizon: isize,
}

#[derive(Clone)]
pub(crate) struct Rules<'a> {
    pub groups: Groups<'a>,
    /// Which origins may be library rows.
    pub mask: Option<&'a [bool]>,
    pub theiler: Theiler<'a>,
    pub progress: Progress,
}

impl<'a> Rules<'a> {
    /// The rules for a problem, from a caller's options. Queries report no progress, but can be cancelled.
    pub fn new(
        problem: &'a Problem<'a>,
        mask: Option<&'a [bool]>,
        theiler: Option<usize>,
        progress: &Progress,
    ) -> Self {
        let theiler = theiler.map_or(Theiler::Automatic(problem), Theiler::Given);
        Self { groups: problem.series().groups, mask, theiler, progress: progress.nested() }
    }

    /// Those of `rows` that the mask allows, and that have their state and any `targets`.
    pub fn library<'s>(
        &self,
        states: &'s Points<'s>,
        mut rows: Vec<usize>,
        targets: Option<&DMatrix<f64>>,
    ) -> Library<'s> {
        if let Some(mask) = self.mask {
            rows.retain(|&row| mask[row]);
        }
        match targets {
            Some(targets) => Library::with_targets(states, rows, targets),
            None => Library::new(states, rows),
        }
    }

    /// The window for queries whose own times are in the library.
    pub fn inner_window(&self, reach: Reach) -> usize {
        // With this much, no library row shares a sample with the query's state or target.
        let least = reach.span + reach.horizon.unsigned_abs();
        match self.theiler {
            Theiler::Given(width) => width,
            Theiler::AtLeast(width) => width.max(least),
            Theiler::Automatic(problem) => problem.automatic_theiler().max(least),
        }
    }

    /// The window for any queries. Unless one was given, there is none if no query's time is in the library.
    pub fn window(&self, reach: Reach, shares_times: bool) -> Option<usize> {
        match self.theiler {
            _ if shares_times => Some(self.inner_window(reach)),
            Theiler::Given(width) if width > 0 => Some(width),
            _ => None,
        }
    }

    pub fn queries<'s>(&self, states: &'s Points<'s>, rows: &'s [usize], window: Option<usize>) -> Queries<'s>
    where
        'a: 's,
    {
        Queries { states, rows, theiler: window, groups: self.groups, progress: self.progress.clone() }
    }

    /// Queries whose own times are in the library, each of which is forecast from the rest.
    pub fn inner_queries<'s>(&self, states: &'s Points<'s>, rows: &'s [usize], reach: Reach) -> Queries<'s>
    where
        'a: 's,
    {
        self.queries(states, rows, Some(self.inner_window(reach)))
    }
}
