//! Gains that are no sign of a cause.
//!
//! No model of a target is perfect: its samples are noisy, and its curves only approximate. A series that the
//! target drives holds a second record of its past, and so can mend those flaws a little. So can a series that
//! drives one of its parents. With enough data such an *echo* is significant, but it stays weak.

use ntsa_embedding::{Progress, Series};
use ntsa_models::drivers::Effect;

use crate::{
    Error,
    cross::{Mark, Tracer},
};

/// Only a gain with this p-value could be taken for a link.
const NOTICED: f64 = 0.05;
/// A gain of over this share of the squared error is too strong to doubt.
const WEAK: f64 = 0.05;
/// A rival explanation is this many times as strong as the gain, and at least this significant.
const STRONGER: f64 = 4.0;
const ESTABLISHED: f64 = 1e-3;
/// With no mark to judge by, a gain is an echo if it has under this share of the strength of the opposite link.
const FAINT: f64 = 0.05;

/// Whether an effect is significant and weak, so that the others around it have to be looked at.
pub(super) fn is_in_doubt(effect: &Effect) -> bool {
    effect.p_value <= NOTICED && effect.strength < WEAK
}

/// An effect [in doubt](is_in_doubt), with what could explain it.
pub(super) struct Doubt<'a> {
    pub source: Series<'a>,
    pub target: Series<'a>,
    pub effect: &'a Effect,
    /// The target's effect on the source.
    pub opposite: Option<&'a Effect>,
    /// The other sources, with their effects on the target.
    pub others: Vec<(Series<'a>, &'a Effect)>,
}

impl Doubt<'_> {
    /// Between deterministic series, the mark that the source leaves in the target's states decides.
    pub fn is_echo(&self, progress: &Progress) -> Result<bool, Error> {
        let strength = self.effect.strength;
        let is_rival = |other: &Effect| other.p_value <= ESTABLISHED && other.strength > STRONGER * strength;
        let opposite = self.opposite.filter(|opposite| is_rival(opposite));
        let rivals = self.others.iter().filter(|(_, effect)| is_rival(effect));
        let go_betweens: Vec<Series> = rivals.map(|&(series, _)| series).collect();
        if opposite.is_none() && go_betweens.is_empty() {
            return Ok(false);
        }
        let tracer = Tracer::new(progress);
        let is_traceable = tracer.is_deterministic(self.target)? && tracer.is_deterministic(self.source)?;
        let mark = is_traceable.then(|| tracer.mark(self.source, self.target, &go_betweens)).transpose()?;
        Ok(match mark {
            Some(Mark::Own) => false,
            Some(Mark::Borrowed) => true,
            Some(Mark::Invisible) | None => {
                opposite.is_some_and(|opposite| strength < FAINT * opposite.strength)
            }
        })
    }
}
