//! The surrogate test: whether stand-ins for the estimated series reach its skill.

use crate::Outcome;

const SIGNIFICANT: f64 = 0.05;
/// With fewer stand-ins than this, even the lowest p-value is not significant.
const FEWEST: usize = 19;

/// Where the data's skill stands among that of one kind of stand-in.
pub(super) struct Rank {
    /// What the stand-ins are, in the plural.
    name: &'static str,
    made: usize,
    /// Those that have a skill. The others say nothing either way.
    scored: usize,
    /// None if the data have no skill themselves.
    p_value: Option<f64>,
}

impl Rank {
    /// A skill that is not finite is one that could not be measured.
    pub fn new(name: &'static str, own: f64, stand_ins: &[f64]) -> Self {
        let scored = stand_ins.iter().filter(|skill| skill.is_finite()).count();
        let as_high = stand_ins.iter().filter(|&&skill| skill >= own).count();
        let p_value = own.is_finite().then(|| (as_high + 1) as f64 / (scored + 1) as f64);
        Self { name, made: stand_ins.len(), scored, p_value }
    }

    fn outcome(&self) -> Outcome {
        let Self { name, made, scored, p_value } = *self;
        let needed = format!("it takes {FEWEST} to reach p = {SIGNIFICANT}");
        match p_value {
            None => Outcome::not_run(format!("the data have no skill to compare with the {made} {name}")),
            Some(_) if made < FEWEST => Outcome::not_run(format!("too few {name}: {made}, and {needed}")),
            Some(_) if scored < FEWEST => {
                Outcome::not_run(format!("only {scored} of {made} {name} could be scored, and {needed}"))
            }
            Some(p_value) => Outcome::passed_if(p_value <= SIGNIFICANT),
        }
    }
}

/// The largest p-value of any kind of stand-in.
pub(super) fn p_value(ranks: &[Rank]) -> Option<f64> {
    ranks.iter().filter_map(|rank| rank.p_value).reduce(f64::max)
}

/// Whether the data beat every stand-in of every kind.
pub(super) fn is_at_floor(ranks: &[Rank]) -> bool {
    !ranks.is_empty() && ranks.iter().all(|rank| rank.p_value == Some(1.0 / (rank.scored + 1) as f64))
}

/// The data must stand out from every kind.
pub(super) fn test(ranks: &[Rank]) -> Outcome {
    let outcomes: Vec<Outcome> = ranks.iter().map(Rank::outcome).collect();
    if outcomes.is_empty() {
        Outcome::not_run("no surrogates were asked for")
    } else if outcomes.contains(&Outcome::Failed) {
        Outcome::Failed
    } else {
        outcomes.into_iter().find(|outcome| *outcome != Outcome::Passed).unwrap_or(Outcome::Passed)
    }
}
