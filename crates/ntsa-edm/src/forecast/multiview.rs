//! Forecasts averaged over many embeddings of several variables.

use std::collections::BTreeSet;

use ntsa_embedding::{
    MAX_DIM, Term,
    internal::{check_count, stream},
};
use rayon::prelude::*;

use super::{backtest::Backtest, method::Method, options::ForecastOptions, result::Forecast, setup::Setup};
use crate::{Data, Error, Metric, Predictor, Score, data::thinned, interval::REMEMBERED, last_quarter_apart};

/// The most views that can be tried.
pub const MAX_VIEWS: usize = 100_000;

/// Settings of [`multiview`].
#[derive(Debug, Clone)]
pub struct MultiviewOptions {
    /// The forecast. Its `dim` is the coordinates in a view, and its `lag` their spacing. If it gives neither
    /// `library` nor `predict`, the first three quarters of each group forecast the rest.
    pub forecast: ForecastOptions,
    /// Lags of each variable to choose coordinates from; by default as many as a view has coordinates.
    pub lags: Option<usize>,
    /// The views to average; by default the square root of the number tried.
    pub best: Option<usize>,
    /// With more possible views than this, a random choice of them is tried; 1,000 by default.
    pub tried: usize,
    /// Seeds that choice.
    pub seed: u64,
}

impl Default for MultiviewOptions {
    fn default() -> Self {
        Self { forecast: ForecastOptions::default(), lags: None, best: None, tried: 1000, seed: 0 }
    }
}

/// One embedding, and how it ranked.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct View {
    /// Its coordinates.
    pub terms: Vec<Term>,
    /// Its leave-one-out ρ within the library.
    pub rho: f64,
}

/// The result of [`multiview`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Multiview {
    /// The mean of the best views' forecasts. Its settings list every term that a view could have.
    pub forecast: Forecast,
    /// Those views, best first.
    pub views: Vec<View>,
    /// The number of views that were ranked.
    pub tried: usize,
}

/// Ranks embeddings made of lags of all the variables, and averages the forecasts of the best (Ye and
/// Sugihara 2016). On short, noisy series that beats any one of them.
///
/// Views are ranked on library rows only. Each has at least one coordinate without a lag.
///
/// ```
/// use ntsa_edm::{Data, multiview};
///
/// let orbit = ntsa_systems::System::Ikeda.simulate(400, &Default::default())?;
/// let result = multiview(Data::new([0, 1].map(|at| orbit.variable(at).unwrap())), &Default::default())?;
/// assert!(result.forecast.origins[0] == 300 && result.forecast.skill.rho > 0.95);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn multiview<'a>(data: impl Into<Data<'a>>, options: &MultiviewOptions) -> Result<Multiview, Error> {
    run(&data.into(), options)
}

fn run(data: &Data, options: &MultiviewOptions) -> Result<Multiview, Error> {
    let most = check_count("the number of views", options.tried, 1..=MAX_VIEWS)?;
    let mut base = options.forecast.clone();
    if base.terms.is_some() || base.method != Method::Simplex || base.predictor.is_some() {
        return Err(Error::Unsupported("multiview chooses its own terms, and forecasts by simplex"));
    }
    if base.library.is_none() && base.predict.is_none() {
        let (early, late) = last_quarter_apart(data.check(base.horizon)?);
        (base.library, base.predict) = (Some(early), Some(late));
    }
    let alone = Setup::new(
        &Data { variables: data.variables.iter().take(1).copied().collect(), ..data.clone() },
        &base,
    )?;
    let (dim, lag) = (base.dim.unwrap_or(alone.dim.max(2)), alone.lag.unwrap_or(1));
    let lags =
        check_count("lags", options.lags.unwrap_or(dim), dim.div_ceil(data.variables.len())..=MAX_DIM)?;
    let all = ForecastOptions { dim: Some(lags), lag: Some(lag), ..base.clone() };
    let setup = Setup::new(data, &all)?;
    let (problem, states) = (&setup.problem, setup.problem.states(&setup.terms)?);
    // Every view has the same rows, so that their skills compare.
    let library = setup.library_for(&states, &problem.goals);
    let (origins, inner) = (setup.origins(&states)?, thinned(library.rows().to_vec(), REMEMBERED));
    let rules = setup.rules();
    let (window, inner_window) = (setup.window(&library, &origins), Some(rules.inner_window(setup.reach())));
    let predict = |terms: &[Term], rows: &[usize], window: Option<usize>| {
        let states = problem.states(terms)?;
        let library = rules.library(&states, library.rows().to_vec(), None);
        library.check_size()?;
        setup.predictor().predict(&library, &problem.goals, &rules.queries(&states, rows, window))
    };

    let candidates = candidates(&setup.terms, dim, most, options.seed);
    let (tried, goals) = (candidates.len(), problem.goals.select_rows(&inner));
    all.progress.begin("views", tried);
    let rank = |terms: Vec<Term>| {
        let rho = Score::Rho.score(&predict(&terms, &inner, inner_window)?, &goals)?;
        all.progress.advance(1)?;
        Ok(View { terms, rho })
    };
    let mut views: Vec<View> = candidates.into_par_iter().map(rank).collect::<Result<_, Error>>()?;
    views.retain(|view| !view.rho.is_nan());
    views.sort_by(|a, b| b.rho.total_cmp(&a.rho));
    views.truncate(check_count(
        "the views to average",
        options.best.unwrap_or(tried.isqrt()),
        1..=MAX_VIEWS,
    )?);

    let average = |rows: &[usize], window: Option<usize>| {
        let mut each = views.iter().map(|view| predict(&view.terms, rows, window));
        let first = each.next().ok_or(Error::NothingScored { cells: tried })??;
        let sum = each.try_fold(first, |sum, next| next.map(|next| sum + next))?;
        Ok::<_, Error>(problem.restore(rows, sum / views.len() as f64))
    };
    let predicted = average(&origins, window)?;
    let mut forecast = setup.scored(&library, &rules.queries(&states, &origins, window), predicted)?;
    forecast.settings.dim = dim;
    if let Some(level) = all.interval {
        let errors = average(&inner, inner_window)? - problem.observed(&inner);
        forecast.margins = Some(Backtest { origins: inner, errors }.margins_along(&setup, &forecast, level));
    }
    Ok(Multiview { forecast, views, tried })
}

/// Every choice of `dim` terms with one that has no lag, or `most` random ones.
fn candidates(terms: &[Term], dim: usize, most: usize, seed: u64) -> Vec<Vec<Term>> {
    // With the unlagged terms first, the choices that have one come first too.
    let mut terms = terms.to_vec();
    terms.sort_by_key(|term| term.lag);
    let unlagged = terms.partition_point(|term| term.lag == 0);
    let next = |chosen: &Vec<usize>| {
        let at = (0..dim).rfind(|&at| chosen[at] < terms.len() - dim + at)?;
        Some(chosen[..at].iter().copied().chain(chosen[at] + 1..).take(dim).collect())
    };
    let every =
        std::iter::successors(Some(Vec::from_iter(0..dim)), next).take_while(|chosen| chosen[0] < unlagged);
    let mut choices: BTreeSet<Vec<usize>> = every.take(most + 1).collect();
    if choices.len() > most {
        choices.clear();
        let mut random = stream(seed, 0);
        while choices.len() < most {
            let mut chosen = rand::seq::index::sample(&mut random, terms.len(), dim).into_vec();
            chosen.sort_unstable();
            choices.extend((chosen[0] < unlagged).then_some(chosen));
        }
    }
    choices.into_iter().map(|chosen| chosen.into_iter().map(|at| terms[at]).collect()).collect()
}
