//! A column of labels.

use std::collections::{HashMap, HashSet};

use crate::error::Error;
use crate::limits::MAX_GROUPS;
use crate::text::{excerpt, printable};

/// The code of a row without a label.
pub(crate) const NO_LABEL: u32 = u32::MAX;

/// A column of text that can split the rows into groups.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// In order of first appearance. Each is used by some row.
    pub(crate) names: Vec<String>,
    /// For each row an index into `names`, or [`NO_LABEL`].
    pub(crate) codes: Vec<u32>,
    /// Why codes that were handed over make no sense.
    pub(crate) flaw: Option<String>,
    code_of: HashMap<Vec<u8>, u32>,
}

impl Labels {
    /// Adds a row's label. An empty one is missing.
    ///
    /// # Errors
    ///
    /// If there would be more than [`MAX_GROUPS`] different labels.
    pub fn push(&mut self, label: &[u8]) -> Result<(), Error> {
        let code = match self.code_of.get(label) {
            Some(&code) => code,
            None if label.is_empty() => NO_LABEL,
            None if self.names.len() >= MAX_GROUPS => return Err(Error::TooManyGroups { limit: MAX_GROUPS }),
            None => {
                let code = self.names.len() as u32;
                self.code_of.insert(label.into(), code);
                self.names.push(printable(label));
                code
            }
        };
        self.codes.push(code);
        Ok(())
    }

    /// Renumbers the names in order of first appearance, and drops those that no row has.
    pub(crate) fn from_codes(names: Vec<String>, codes: &[Option<u32>]) -> Self {
        let mut labels = Self::default();
        let mut renumbered = vec![NO_LABEL; names.len()];
        let mut seen = HashSet::new();
        for code in codes {
            let Some(given) = code.map(|code| code as usize) else {
                labels.codes.push(NO_LABEL);
                continue;
            };
            let Some(name) = names.get(given) else {
                labels
                    .flaw
                    .get_or_insert_with(|| format!("it has the code {given} but {} labels", names.len()));
                labels.codes.push(NO_LABEL);
                continue;
            };
            if renumbered[given] == NO_LABEL && !name.is_empty() {
                if !seen.insert(name) {
                    labels
                        .flaw
                        .get_or_insert_with(|| format!("two labels are both `{}`", excerpt(name.as_bytes())));
                }
                renumbered[given] = labels.names.len() as u32;
                labels.names.push(printable(name.as_bytes()));
            }
            labels.codes.push(renumbered[given]);
        }
        labels
    }

    /// Labels that spell out numbers or dates. NaN is missing.
    pub(crate) fn from_values(values: &[f64], write: impl Fn(f64) -> Option<String>) -> Result<Self, Error> {
        let mut labels = Self::default();
        for &value in values {
            // Adding zero turns -0 into 0.
            let label = if value.is_nan() { None } else { write(value + 0.0) };
            labels.push(label.unwrap_or_default().as_bytes())?;
        }
        Ok(labels)
    }

    /// Each row's label, empty where it is missing.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.codes.iter().map(|&code| self.names.get(code as usize).map_or("", String::as_str))
    }
}
