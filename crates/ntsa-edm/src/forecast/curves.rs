//! Skill against θ, and against the horizon.

use super::{method::Method, options::ForecastOptions, result::Settings, setup::Setup};
use crate::{Data, Error, Predictor, Queries, Skill, SmapOptions, error::check_size};

/// The most points on a curve of skill.
pub const MAX_CURVE: usize = 10_000;

/// The skill of a forecast with one setting changed.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SkillAt {
    /// The settings, among them θ and the horizon.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub settings: Settings,
    /// The scores.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub skill: Skill,
    /// Those of the forecast that nothing changes.
    pub persistence: Option<Skill>,
}

/// S-map's skill at each θ, with one dimension and lag. Skill that rises from θ = 0 is evidence that the
/// dynamics depend on the state.
///
/// ```
/// let henon = ntsa_systems::System::Henon.series(500)?;
/// let curve = ntsa_edm::skill_by_theta(&henon, &[0.0, 8.0], &Default::default())?;
/// assert!(curve[0].skill.rho < 0.6 && curve[1].skill.rho > 0.99);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn skill_by_theta<'a>(
    data: impl Into<Data<'a>>,
    thetas: &[f64],
    options: &ForecastOptions,
) -> Result<Vec<SkillAt>, Error> {
    let simplex = ForecastOptions {
        method: Method::Simplex,
        smap: SmapOptions::default(),
        predictor: None,
        ..options.clone()
    };
    curve(&data.into(), &simplex, thetas, |settled, theta| {
        (settled.method, settled.smap) = (Method::Smap { theta: Some(theta) }, options.smap);
    })
}

/// The skill at each horizon. What is left out of `options` is chosen once, at its own horizon. Skill that
/// fades is a mark of chaos; that of a noisy cycle stays level.
pub fn skill_by_horizon<'a>(
    data: impl Into<Data<'a>>,
    horizons: &[isize],
    options: &ForecastOptions,
) -> Result<Vec<SkillAt>, Error> {
    curve(&data.into(), options, horizons, |options, horizon| options.horizon = horizon)
}

fn curve<T: Copy>(
    data: &Data,
    options: &ForecastOptions,
    values: &[T],
    set: impl Fn(&mut ForecastOptions, T),
) -> Result<Vec<SkillAt>, Error> {
    if check_size("the number of points", &[values.len()], MAX_CURVE)? == 0 {
        return Err(Error::Empty { what: "the list of values to try" });
    }
    let progress = &options.progress;
    let mut settled =
        ForecastOptions { progress: progress.nested(), interval: None, ..options.settled(data.clone())? };
    progress.begin("forecasts", values.len());
    let at_value = |&value: &T| {
        set(&mut settled, value);
        let point = point(data, &settled)?;
        progress.advance(1)?;
        Ok(point)
    };
    values.iter().map(at_value).collect()
}

/// The scores of [`forecast`], without the ranks, variances and coefficients that a curve does not show.
fn point(data: &Data, options: &ForecastOptions) -> Result<SkillAt, Error> {
    let setup = Setup::new(data, options)?;
    let problem = &setup.problem;
    let states = problem.states(&setup.terms)?;
    let (library, origins) = (setup.library(&states)?, setup.origins(&states)?);
    let queries = setup.rules().queries(&states, &origins, setup.window(&library, &origins));
    let queries = Queries { progress: options.progress.clone(), ..queries };
    let predicted = problem.restore(&origins, setup.predictor().predict(&library, &problem.goals, &queries)?);
    if predicted.column(0).iter().all(|value| value.is_nan()) {
        return Err(library.starved(&queries));
    }
    let (skill, persistence) =
        problem.skills_by(Skill::unranked, &origins, &predicted, &problem.observed(&origins))?;
    Ok(SkillAt { settings: setup.settings(&library, queries.theiler.unwrap_or(0)), skill, persistence })
}
