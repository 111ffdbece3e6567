//! How much each forecast counts.
//!
//! Errors grow with a population's size, with the slope of its map and in stormy spells. Weighting by their
//! expected size finds weak links that the large errors would drown, and keeps shared storms from making one.

use super::{
    fit::Fit,
    menu::Menu,
    model::Model,
    question::Question,
    spline::{FEW_BENDS, ONE_BEND, Quantiles, Spline},
};

/// The p-value at which a term enters the model of the errors' size.
const ENTERING: f64 = 0.002;
/// No error is expected to be under this share of their mean size.
const SMALLEST: f64 = 0.3;
/// Errors are cut to this many times their expected size, which is 3.2 standard deviations of normal ones.
const LARGEST: f64 = 4.0;
/// The share of the errors that is cut before their size is modelled.
const WILD: f64 = 0.02;
/// The weight of the latest error in the running size of the recent ones.
const FORGETTING: f64 = 0.15;

pub(super) struct Weighting {
    /// With a root mean square of 1 over the rows that count.
    pub weights: Vec<f64>,
    /// The response, drawn in where its error was wild.
    pub response: Vec<f64>,
}

impl Weighting {
    pub fn equal(question: &Question) -> Self {
        Self { weights: vec![1.0; question.rows.len()], response: question.response.clone() }
    }

    /// The weighting that suits a model with equal weights.
    pub fn after(question: &Question, model: &Model) -> Self {
        let (errors, levels) = (model.fit.plain_errors(), model.fit.levels());
        let sizes = expected_sizes(question, &errors, &levels);
        let drawn_in =
            |row: usize| levels[row] + errors[row].clamp(-LARGEST * sizes[row], LARGEST * sizes[row]);
        let is_complete = complete_rows(question, model);
        let weight = |row: usize| if is_complete[row] { sizes[row].recip() } else { 0.0 };
        let weights: Vec<f64> = (0..errors.len()).map(weight).collect();
        let counted = is_complete.iter().filter(|&&is_complete| is_complete).count() as f64;
        let scale = (weights.iter().map(|weight| weight * weight).sum::<f64>() / counted).sqrt();
        Self {
            weights: weights.into_iter().map(|weight| weight / scale).collect(),
            response: (0..errors.len()).map(drawn_in).collect(),
        }
    }
}

/// The rows at which the parents were measured, since a filled gap cannot stand in for a common cause. A parent
/// that would leave under half of the rows is not waited for.
fn complete_rows(question: &Question, model: &Model) -> Vec<bool> {
    let mut is_complete = vec![true; question.rows.len()];
    for input in &model.inputs {
        let is_present =
            question.rows.positions(input.delay).map(|at| question.signals[input.series].is_present[at]);
        let both: Vec<bool> =
            is_present.zip(&is_complete).map(|(is_present, &so_far)| is_present && so_far).collect();
        if 2 * both.iter().filter(|&&is_complete| is_complete).count() >= both.len() {
            is_complete = both;
        }
    }
    is_complete
}

/// The mean absolute error that each row can expect, from the state, the season and the errors around it.
fn expected_sizes(question: &Question, errors: &[f64], levels: &[f64]) -> Vec<f64> {
    let sizes: Vec<f64> = errors.iter().map(|error| error.abs()).collect();
    let wild = Quantiles::of(&sizes).at(1.0 - WILD).max(1e-9);
    // The rarest errors are all that a series of rare events has, and then none is wild.
    let mean_of = |sizes: &[f64]| (sizes.iter().sum::<f64>() / sizes.len() as f64).max(1e-9);
    let cut = wild.max(mean_of(&sizes));
    let mean = mean_of(&Vec::from_iter(sizes.iter().map(|size| size.min(cut))));
    let relative: Vec<f64> = sizes.iter().map(|size| size.min(cut) / mean).collect();

    let equal = vec![1.0; sizes.len()];
    let mut menu = Menu::new(&equal);
    let latest = question.past(question.target, 1);
    for (values, spline) in
        [(&latest[..], &question.signals[question.target].spline), (levels, &Spline::of(levels))]
    {
        let curve = menu.curve(values, spline, FEW_BENDS);
        for bends in [0, ONE_BEND, FEW_BENDS] {
            menu.offer_plain(&curve[..=bends]);
        }
    }
    for wave in &question.seasons.waves {
        let seasonal = wave.each_ref().map(|wave| menu.plain(wave));
        menu.offer_plain(&seasonal);
    }
    let [before, mut after] = [running_size(relative.iter()), running_size(relative.iter().rev())];
    after.reverse();
    let nearby = menu.column(before.iter().zip(&after).map(|(before, after)| before + after));
    menu.offer_plain(&[nearby]);

    let mut fit = Fit::new(&question.rows, &relative, &equal);
    menu.feed(&mut fit, ENTERING);
    fit.levels().into_iter().map(|expected| mean * expected.max(SMALLEST)).collect()
}

/// For each error, a mean of the sizes before it that forgets the older ones.
fn running_size<'a>(relative_sizes: impl Iterator<Item = &'a f64>) -> Vec<f64> {
    let follow = |recent: &mut f64, size: &f64| {
        let before = *recent;
        *recent += FORGETTING * (size - before);
        Some(before)
    };
    relative_sizes.scan(1.0, follow).collect()
}
