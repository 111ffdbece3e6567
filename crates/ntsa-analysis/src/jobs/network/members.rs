//! Which series are in a network, and the part that each plays.

use std::collections::{HashMap, HashSet};

use ntsa_edm::Series;

use super::question::Network;
use crate::{
    job::{JobError, Named, Result, Task, usage},
    options::Names,
};

/// The series of a network, in order.
pub(super) struct Members<'a> {
    pub names: Vec<&'a str>,
    /// Each one's samples, or why they cannot be read.
    pub series: Vec<Result<Series<'a>>>,
    /// Positions, ascending. None stands for all.
    pub targets: Option<Vec<usize>>,
    pub exogenous: Vec<usize>,
}

impl<'a> Members<'a> {
    /// The listed columns or else all, and then any other that is named as a target or as exogenous. Among
    /// all, one that cannot be read is no error.
    pub fn of(job: &Network, task: &Task<'a>) -> Result<Self> {
        let listed = |names: &Option<Names>| names.as_ref().map(|names| names.columns(task)).transpose();
        let (columns, targets) = (listed(&job.column)?, listed(&job.target)?);
        let exogenous = listed(&job.exogenous)?.unwrap_or_default();
        if targets.as_ref().is_some_and(Vec::is_empty) {
            return usage("--target needs at least one series");
        }

        let readable = |&column: &Named<'a>| (column.name, Ok(column));
        let mut all = match &columns {
            Some(columns) => columns.iter().map(readable).collect(),
            None => task.all_series()?,
        };
        all.extend(targets.iter().flatten().chain(&exogenous).map(readable));
        let mut seen = HashSet::new();
        all.retain(|(name, _)| seen.insert(*name));
        if all.len() < 2 {
            let only = all.first().map_or_else(|| "none".into(), |(name, _)| format!("only `{name}`"));
            return Err(match columns {
                Some(_) => {
                    JobError::Usage(format!("a network needs two series or more; --column has {only}"))
                }
                None => JobError::Data(format!("a network needs two series or more; the table has {only}")),
            });
        }

        let position_of: HashMap<&str, usize> = all.iter().map(|(name, _)| *name).zip(0..).collect();
        let positions = |columns: &[Named]| {
            let mut positions = Vec::from_iter(columns.iter().map(|column| position_of[column.name]));
            positions.sort_unstable();
            positions.dedup();
            positions
        };
        let (targets, exogenous) = (targets.as_deref().map(positions), positions(&exogenous));
        let (names, series) =
            all.into_iter().map(|(name, column)| (name, column.map(|column| column.series))).unzip();
        Ok(Self { names, series, targets, exogenous })
    }

    /// The positions of the series whose drivers are wanted.
    pub fn all_targets(&self) -> Vec<usize> {
        self.targets.clone().unwrap_or_else(|| (0..self.names.len()).collect())
    }

    /// The source and the target of each link, in the order of the answer.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let into = |target| (0..self.names.len()).map(move |source| (source, target));
        self.all_targets().into_iter().flat_map(into).filter(|(source, target)| source != target)
    }

    /// The position and the fault of each series that cannot be read.
    pub fn unreadable(&self) -> impl Iterator<Item = (usize, &JobError)> {
        self.series.iter().enumerate().filter_map(|(at, series)| Some((at, series.as_ref().err()?)))
    }
}
