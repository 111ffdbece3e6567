//! The prediction test for a pair: a [network](crate::network) of the series involved, read both ways.

use ntsa_embedding::Series;
use ntsa_models::drivers::Effect;

use super::options::CcmOptions;
use crate::{
    Data, Error, Link, NetworkOptions,
    network::{MAX_DELAY, masked_network},
};

/// A list of horizons that reaches further back than the usual delays widens those too.
const USUAL_DELAY: usize = 8;

/// One direction's effect, or why it was not tested.
pub(super) type Gain = Result<Effect, String>;

pub(super) struct Prediction {
    /// Of the estimated series on the embedded ones, and of the first of those on it.
    pub gains: [Gain; 2],
    /// The periods of the seasons that any of the series has.
    pub periods: Vec<f64>,
    /// Whether other series were allowed for.
    pub is_conditional: bool,
}

impl Prediction {
    pub fn new(data: &Data, given: &[Series], options: &CcmOptions) -> Result<Self, Error> {
        let is_conditional = !given.is_empty();
        if options.surrogates == 0 {
            let gains = [(); 2].map(|()| Err("no tests were asked for".into()));
            return Ok(Self { gains, periods: Vec::new(), is_conditional });
        }
        let series = [&data.variables[..], &data.targets, given].concat();
        let estimated = data.variables.len();
        let network_options = NetworkOptions {
            max_delay: options.max_delay.or_else(|| delay_of_horizons(data, options)),
            targets: Some((0..=estimated).collect()),
            season: options.known_season(),
            transform: options.transform,
            progress: options.progress.clone(),
            ..NetworkOptions::default()
        };
        let network = masked_network(&series, options.mask.as_deref(), &network_options)?;
        let links = || network.links.iter();
        let forward = clearest(links().filter(|link| link.source == estimated).collect());
        let back = clearest(links().filter(|link| (link.source, link.target) == (0, estimated)).collect());
        Ok(Self { gains: [forward, back], periods: network.periods, is_conditional })
    }

    pub fn reversed(self) -> Self {
        let [forward, back] = self.gains;
        Self { gains: [back, forward], ..self }
    }
}

fn delay_of_horizons(data: &Data, options: &CcmOptions) -> Option<usize> {
    let horizons = options.horizons.iter().flatten().chain([&options.horizon]);
    let back = horizons.map(|&horizon| horizon.min(0).unsigned_abs()).max()?;
    (back > USUAL_DELAY).then(|| back.min(MAX_DELAY).min(data.variables[0].longest_group() / 2).max(1))
}

/// The clearest of a source's effects on several targets, with a p-value that allows for their number.
fn clearest(links: Vec<&Link>) -> Gain {
    let effects = links.iter().filter_map(|link| link.effect.as_ref());
    let Some(best) = effects.min_by(|a, b| a.p_value.total_cmp(&b.p_value)) else {
        return Err(links.iter().find_map(|link| link.not_run.clone()).unwrap_or_default());
    };
    let mut best = best.clone();
    best.p_value = (best.p_value * links.len() as f64).min(1.0);
    Ok(best)
}
