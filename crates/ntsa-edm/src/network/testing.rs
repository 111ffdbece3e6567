//! Tests the sources of some targets, and looks into the gains that may be echoes.

use ntsa_embedding::{Progress, Series};
use ntsa_models::drivers::{Effect, Panel};
use rayon::prelude::*;

use super::{
    Link,
    echo::{Doubt, is_in_doubt},
};
use crate::Error;

/// For each series, its effect on one target, or why that was not tested.
type Effects = Vec<Result<Effect, String>>;

pub(super) struct Testing<'a> {
    pub series: &'a [Series<'a>],
    pub panel: Panel<'a>,
    pub exogenous: &'a [usize],
    pub progress: &'a Progress,
}

impl Testing<'_> {
    /// The links into each of `targets`, which do not depend on what other targets there are.
    pub fn links_into(&self, targets: &[usize]) -> Result<Vec<Link>, Error> {
        let mut known: Vec<Option<Effects>> = vec![None; self.series.len()];
        self.learn(&mut known, targets, "drivers of each series")?;
        let pairs = targets.iter().flat_map(|&target| {
            (0..self.series.len()).filter(move |&source| source != target).map(move |source| (source, target))
        });
        let pairs: Vec<(usize, usize)> = pairs.collect();
        let is_doubted =
            |&&(source, target): &&(usize, usize)| effect(&known, source, target).is_some_and(is_in_doubt);
        let mut opposites: Vec<usize> = pairs.iter().filter(is_doubted).map(|&(source, _)| source).collect();
        opposites.retain(|&source| known[source].is_none());
        opposites.sort_unstable();
        opposites.dedup();
        self.learn(&mut known, &opposites, "opposite links")?;
        pairs.par_iter().with_max_len(1).map(|&(source, target)| self.link(&known, source, target)).collect()
    }

    fn learn(&self, known: &mut [Option<Effects>], targets: &[usize], stage: &str) -> Result<(), Error> {
        if !targets.is_empty() {
            self.progress.begin(stage, targets.len());
        }
        let found = targets.par_iter().with_max_len(1).map(|&target| self.effects_on(target));
        for (&target, effects) in targets.iter().zip(found.collect::<Result<Vec<_>, _>>()?) {
            known[target] = Some(effects);
        }
        Ok(())
    }

    fn effects_on(&self, target: usize) -> Result<Effects, Error> {
        let none_tested = |reason: String| vec![Err(reason); self.series.len()];
        let effects = if self.exogenous.contains(&target) {
            none_tested("the target is exogenous".into())
        } else {
            match self.panel.effects_on(target) {
                Ok(effects) => effects
                    .into_iter()
                    .map(|effect| effect.map_err(|error| format!("the source cannot be used: {error}")))
                    .collect(),
                Err(ntsa_models::Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => none_tested(format!("the target cannot be forecast: {error}")),
            }
        };
        self.progress.advance(1)?;
        Ok(effects)
    }

    fn link(&self, known: &[Option<Effects>], source: usize, target: usize) -> Result<Link, Error> {
        let mut found = effect(known, source, target).cloned();
        if let Some(own) = found.as_mut().filter(|own| is_in_doubt(own)) {
            let with_effect = |other: usize| Some((self.series[other], effect(known, other, target)?));
            let doubt = Doubt {
                source: self.series[source],
                target: self.series[target],
                effect: own,
                opposite: effect(known, target, source),
                others: (0..self.series.len()).filter_map(with_effect).collect(),
            };
            own.is_echo = doubt.is_echo(self.progress)?;
        }
        let not_run = known[target].as_ref().and_then(|effects| effects[source].as_ref().err().cloned());
        Ok(Link { source, target, found: false, q_value: None, effect: found, not_run })
    }
}

fn effect(known: &[Option<Effects>], source: usize, target: usize) -> Option<&Effect> {
    known[target].as_ref()?[source].as_ref().ok()
}
