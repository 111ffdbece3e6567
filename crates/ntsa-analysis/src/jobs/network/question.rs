//! The options of a network, and its work: whole, or in shares for several machines.

use clap::Args;
use ntsa_edm::{self as edm, NetworkOptions, Series, find_period};
use ntsa_table::Table;
use serde::Deserialize;

use super::{found::Links, members::Members};
use crate::{
    job::{Answer, Common, Job, Result, Task, usage},
    options::{Filters, Names, Season, calendar_season},
};

/// Which of many series drive which? Direct links, with false ones under control
#[derive(Debug, Clone, Args, Deserialize)]
#[serde(default)]
pub struct Network {
    /// The series to use, besides any that are targets or exogenous [default: all]
    #[arg(long, short, value_name = "A,B")]
    pub column: Option<Names>,
    /// Look only for the drivers of these series [default: all]
    #[arg(long, value_name = "A,B")]
    pub target: Option<Names>,
    /// Series that none of the others can drive, such as the weather
    #[arg(long, value_name = "A,B")]
    pub exogenous: Option<Names>,
    /// The longest delay to look for, in samples [default: chosen from the data]
    #[arg(long, value_name = "SAMPLES")]
    pub max_delay: Option<usize>,
    /// The false discovery rate: the expected share of false links among those found
    #[arg(long, value_name = "RATE", default_value_t = Self::default().fdr)]
    pub fdr: f64,
    /// The length in samples of a season to allow for, besides any clear cycle [default: a year or a day]
    #[arg(long)]
    pub period: Option<f64>,
    /// What is taken out of the series first.
    #[command(flatten)]
    #[serde(flatten)]
    pub filters: Filters,
}

impl Default for Network {
    fn default() -> Self {
        let NetworkOptions { max_delay, fdr, .. } = NetworkOptions::default();
        let filters = Filters::default();
        Self { column: None, target: None, exogenous: None, max_delay, fdr, period: None, filters }
    }
}

impl Job for Network {
    const NAME: &'static str = "network";
    const EXAMPLES: &'static [&'static str] = &[
        "ntsa network fixtures/sites.csv --group site",
        "ntsa generate coupled-logistic -n 1000 | ntsa network - --exogenous x --max-delay 3",
    ];
    type Found = Links;

    fn find(&self, task: &mut Task) -> Result<Links> {
        let (members, options) = self.set_up(task)?;
        Ok(Links::new(&members, test_links(&members, &options, task)?))
    }
}

/// One of several equal parts of a network's targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    /// Which part, from 0.
    pub nth: usize,
    /// The number of parts.
    pub of: usize,
}

impl Network {
    /// Tests the links into one share of the targets, for [`merge`](Self::merge). None if there are too few
    /// targets to give it any.
    pub fn run_share(&self, table: &Table, common: &Common, share: Share) -> Result<Option<edm::Network>> {
        let Share { nth, of } = share;
        if nth >= of {
            return usage(format!("there is no share {nth} among {of}, which count from 0"));
        }
        let find = |task: &mut Task| {
            let (members, mut options) = self.set_up(task)?;
            let own = Vec::from_iter(members.all_targets().into_iter().skip(nth).step_by(of));
            if own.is_empty() {
                return Ok(None);
            }
            options.targets = Some(own);
            test_links(&members, &options, task).map(Some)
        };
        Ok(Task::answer(table, common, find)?.found)
    }

    /// The answer of one whole run, from every [share](Self::run_share) of it.
    pub fn merge(&self, table: &Table, common: &Common, shares: Vec<edm::Network>) -> Result<Answer<Links>> {
        Task::answer(table, common, |task| {
            let (members, _) = self.set_up(task)?;
            let whole = edm::Network::merged(shares)?;
            // With a share left out, the rate would be that of fewer tests than were asked for.
            if !whole.links.iter().map(|link| (link.source, link.target)).eq(members.pairs()) {
                let (given, needed) = (whole.links.len(), members.pairs().count());
                return usage(format!(
                    "the shares must hold each of the network's {needed} pairs once, but have {given} links"
                ));
            }
            Ok(Links::new(&members, whole))
        })
    }

    fn set_up<'a>(&self, task: &mut Task<'a>) -> Result<(Members<'a>, NetworkOptions)> {
        task.screen_columns(true);
        let members = Members::of(self, task)?;
        for (at, fault) in members.unreadable() {
            task.note(format!("column {}: {fault}", members.names[at]));
        }
        // A driver that is left out can make false links, so the user must hear of it.
        if let (None, [(name, fault), others @ ..]) = (&self.column, &task.table().unusable()[..]) {
            let more =
                if others.is_empty() { String::new() } else { format!(", with {} more", others.len()) };
            task.note(format!("column {name} was left out{more}: {fault}"));
        }
        // Only a series with a cycle is asked for its period, so that a flat one does not stop the rest.
        let needs_cycle = self.filters.deseason == Season::Found && calendar_season(task).is_none();
        let has_cycle = |&series: &Series| needs_cycle && matches!(find_period(series), Ok(Some(_)));
        let cyclic = members.series.iter().flatten().copied().find(has_cycle);
        let options = NetworkOptions {
            max_delay: self.max_delay,
            fdr: self.fdr,
            exogenous: members.exogenous.clone(),
            targets: members.targets.clone(),
            season: self.period.or_else(|| calendar_season(task)),
            transform: self.filters.transform(task, cyclic.as_slice(), None)?,
            progress: task.progress(),
        };
        Ok((members, options))
    }
}

/// A series that cannot be read keeps its place, as an empty one.
fn test_links(members: &Members, options: &NetworkOptions, task: &Task) -> Result<edm::Network> {
    let blank = vec![f64::NAN; task.table().len()];
    let blank = task.series_of(&blank);
    let series = Vec::from_iter(members.series.iter().map(|own| own.as_ref().map_or(blank, |&own| own)));
    Ok(edm::network(&series, options)?)
}
