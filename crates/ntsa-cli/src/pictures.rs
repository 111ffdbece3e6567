//! The options that write a plot or a report.

use std::path::PathBuf;

use clap::Args;
use ntsa_analysis::Finding;
use ntsa_report::{Figure, Page};

use crate::{Error, Result, destination::Destination, input::Input, session::Session, text::Fact};

#[derive(Args)]
pub struct Plot {
    /// Draw the curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

#[derive(Args)]
pub struct Report {
    /// Write the result and its plots as one HTML page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// A file that was asked for, and checked before any work was done.
pub struct Picture(Option<Destination>);

impl Plot {
    pub fn checked(&self, input: &Input, output: Option<&PathBuf>) -> Result<Picture> {
        Picture::new(self.plot.as_ref(), input, output)
    }
}

impl Report {
    pub fn checked(&self, input: &Input, output: Option<&PathBuf>) -> Result<Picture> {
        Picture::new(self.report.as_ref(), input, output)
    }
}

impl Picture {
    fn new(path: Option<&PathBuf>, input: &Input, output: Option<&PathBuf>) -> Result<Self> {
        match input.destination(path)? {
            Some(Destination::Stdout) => Err(Error::Usage("a plot or a report needs a file name".into())),
            own @ Some(_) if own == input.destination(output)? => {
                Err(Error::Usage("--output needs a file of its own".into()))
            }
            own => Ok(Self(own)),
        }
    }

    pub fn draw(&self, figure: impl FnOnce() -> Figure) -> Result<()> {
        self.0.as_ref().map_or(Ok(()), |file| file.write(|out| out.write_all(figure().svg().as_bytes())))
    }

    /// Adds the command and the seed to the page's settings.
    pub fn write(&self, session: &Session, page: impl FnOnce() -> Page) -> Result<()> {
        let Some(file) = &self.0 else { return Ok(()) };
        let arguments: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
        let command = shlex::try_join(["ntsa"].into_iter().chain(arguments.iter().map(String::as_str)))
            .unwrap_or_default();
        let mut page = page();
        page.settings.retain(|setting| setting.0 != "Seed");
        page.settings.extend([("Seed", session.seed.to_string()), ("Command", command)]);
        file.write(|out| write!(out, "{page}"))
    }
}

/// A page of the facts that the summary prints.
pub fn page(
    title: String,
    headline: String,
    facts: impl IntoIterator<Item = Fact>,
    figures: Vec<Figure>,
) -> Page {
    let findings =
        facts.into_iter().map(|(label, answer)| Finding { label, answer, evidence: String::new() }).collect();
    Page { title, headline, findings, figures, settings: Vec::new() }
}
