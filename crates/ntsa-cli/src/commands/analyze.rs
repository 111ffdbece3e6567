use clap::Args;
use ntsa_analysis::{AnalysisOptions, analyze};

use super::{Spacing, adjust::Filters};
use crate::{Result, input::Input, session::Session};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    spacing: Spacing,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    input: Input,
}

impl Analyze {
    pub fn run(&self, session: &Session) -> Result<()> {
        let (data, Spacing { lag, theiler }) = (self.input.load()?, &self.spacing);
        let options = AnalysisOptions {
            lag: *lag,
            theiler: *theiler,
            time_step: data.time_step(),
            seed: session.seed,
            progress: session.progress(),
        };
        let series = data.series()?.series;
        let values = self.filters.transform(&data, series, None)?.apply(series)?;
        let analysis = analyze(ntsa_edm::Series { values: &values, ..series }, &options)?;
        session.print(&analysis, || analysis.to_string())
    }
}
