use clap::Args;
use ntsa_analysis::{AnalysisOptions, analyze};

use super::Spacing;
use crate::{Result, input::Input, session::Session};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    spacing: Spacing,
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
        let analysis = analyze(data.series()?.series, &options)?;
        session.print(&analysis, || analysis.to_string())
    }
}
