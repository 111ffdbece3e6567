//! A forecast of the target from its own past and its *parents*: the few sources that clearly improve it.

use super::{
    fit::Fit,
    menu::{Choice, Menu, has_room},
    own,
    question::Question,
    source::{Audition, Input, Shape},
    spline::{FEW_BENDS, MANY_BENDS, ONE_BEND, Spline},
    weighting::Weighting,
};

/// The p-value at which a term of the target's own, or one that refines a parent's, enters.
const REFINING: f64 = 0.002;
/// The p-value at which a term of its own enters before any source, and the highest at which a source does.
const CLEAR: f64 = 1e-4;
const ENTERING: f64 = 0.05;
/// Rounds in which sources may enter.
const MOST_PASSES: usize = 3;

/// What all models of a target under one weighting start from.
pub(super) struct Start<'a> {
    question: &'a Question<'a>,
    base: Fit<'a>,
    own: Menu<'a, ()>,
}

pub(super) struct Model<'a> {
    pub fit: Fit<'a>,
    /// Where the parents' terms take their values from.
    pub inputs: Vec<Input>,
}

impl Model<'_> {
    pub fn has_parent(&self, series: usize) -> bool {
        self.inputs.iter().any(|input| input.series == series)
    }
}

/// The p-value at which a source becomes a parent. Among many sources it is lower, to keep the parents few.
pub(super) fn entry_level(question: &Question) -> f64 {
    ENTERING.min(0.5 / question.sources.len() as f64)
}

impl<'a> Start<'a> {
    pub fn new(question: &'a Question, weighting: &'a Weighting) -> Self {
        let own = own::menu(question, &weighting.weights);
        let mut base = own::base(question, &weighting.response, &weighting.weights);
        // The clearest own terms enter before any source, which could otherwise stand in for them.
        own.feed(&mut base, CLEAR);
        Self { question, base, own }
    }

    /// The model whose parents are chosen from `candidates`, at a p-value of `level`.
    pub fn grow(&self, candidates: &[usize], level: f64) -> Model<'a> {
        let mut model = Model { fit: self.base.clone(), inputs: Vec::new() };
        for pass in 0..MOST_PASSES {
            let has_grown = self.admit(&mut model, candidates, level);
            if !has_grown && pass > 0 {
                break;
            }
            self.own.feed(&mut model.fit, REFINING);
            self.refinements(&model).feed(&mut model.fit, REFINING);
        }
        model
    }

    /// Lets each candidate's best term in, the clearest first, if it is still needed by then.
    fn admit(&self, model: &mut Model<'a>, candidates: &[usize], level: f64) -> bool {
        let question = self.question;
        let audition = Audition::new(question, &model.fit, candidates, candidates);
        let mut choices: Vec<Choice<Shape>> =
            candidates.iter().filter_map(|&source| audition.best_within(source, level)).collect();
        choices
            .sort_by(|a, b| a.chance.total_cmp(&b.chance).then(b.test.strength.total_cmp(&a.test.strength)));
        let known = model.fit.basis.count();
        for choice in choices {
            if has_room(&model.fit) && choice.chance_in(&model.fit) <= level {
                model.fit.add(&choice.columns);
                for input in [choice.tag.input].into_iter().chain(choice.tag.partner) {
                    if !model.inputs.contains(&input) {
                        model.inputs.push(input);
                    }
                }
            }
        }
        model.fit.basis.count() > known
    }

    /// Finer terms in the parents, and a curve of the forecast itself, which turns sums into products.
    /// A flaw in a parent's terms would look like a link from whatever resembles that parent.
    fn refinements(&self, model: &Model<'a>) -> Menu<'a, ()> {
        let question = self.question;
        let mut menu = Menu::new(model.fit.weights);
        let (levels, latest) = (model.fit.levels(), question.past(question.target, 1));
        let curve = menu.curve(&levels, &Spline::of(&levels), FEW_BENDS);
        menu.offer_plain(&curve[1..=ONE_BEND]);
        menu.offer_plain(&curve[1..]);
        for wave in &question.seasons.waves {
            let seasonal = wave.each_ref().map(|wave| menu.product(wave, &levels));
            menu.offer_plain(&seasonal);
        }
        let mut singles = vec![menu.product(&levels, &latest)];
        singles.push(menu.product(&levels, &question.past(question.target, question.delay(1))));
        for &Input { series, delay } in &model.inputs {
            let values = question.past(series, delay);
            let curve = menu.curve(&values, &question.signals[series].spline, MANY_BENDS);
            for bends in [0, ONE_BEND, FEW_BENDS, MANY_BENDS] {
                menu.offer_plain(&curve[..=bends]);
            }
            singles.extend([&levels, &latest].map(|factor| menu.product(&values, factor)));
            if question.step > 1 {
                // Within a long step, a more distant cause has time to act through this parent.
                singles.push(
                    menu.column(question.rows.coming(&question.signals[series].values, question.step - 1)),
                );
            }
            let beside = [delay.saturating_sub(question.step), delay + question.step];
            let beside = beside.into_iter().filter(|&delay| delay > 0);
            singles.extend(beside.map(|delay| menu.column(question.past(series, delay))));
        }
        singles.into_iter().for_each(|column| menu.offer_plain(&[column]));
        menu
    }
}
