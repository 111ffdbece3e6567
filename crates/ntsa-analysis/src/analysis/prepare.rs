//! What is done to a series before it is analysed: its artefacts are set aside, and a slow drift is taken out.

use std::borrow::Cow;

use ntsa_edm::{Error, Series};
use ntsa_embedding::{Artefact, find_artefacts, remove_drift, without_artefacts};

pub(super) struct Prepared<'a> {
    given: Series<'a>,
    values: Cow<'a, [f64]>,
    pub artefacts: Vec<Artefact>,
    /// The share of the variance that a drift had.
    pub drift: Option<f64>,
}

impl<'a> Prepared<'a> {
    pub fn of(given: Series<'a>, keeps_artefacts: bool) -> Result<Self, Error> {
        let artefacts = if keeps_artefacts { Vec::new() } else { find_artefacts(given)? };
        let values = without_artefacts(given.values, &artefacts);
        Ok(match remove_drift(Series { values: &values, ..given }) {
            Some(drift) => Self { given, values: drift.values.into(), artefacts, drift: Some(drift.share) },
            None => Self { given, values, artefacts, drift: None },
        })
    }

    pub fn series(&self) -> Series<'_> {
        Series { values: &self.values, ..self.given }
    }

    /// The values to measure D2 on. The least remnant of a drift counts as one more dimension, so where there was
    /// one they are the changes over `lag` samples, which have the same attractor and no drift.
    pub fn values_for_d2(&self, lag: usize) -> Cow<'_, [f64]> {
        if self.drift.is_none() {
            return Cow::Borrowed(&self.values);
        }
        let mut changes = vec![f64::NAN; self.values.len()];
        for row in self.given.group_ranges().flat_map(|rows| rows.skip(lag)) {
            changes[row] = self.values[row] - self.values[row - lag];
        }
        changes.into()
    }
}
