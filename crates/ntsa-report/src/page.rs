use askama::Template;
use ntsa_analysis::{
    Analysis, Answer, Explain, Finding,
    show::{self, Subject, Summary},
};

use crate::figure::Figure;

/// A self-contained HTML page. Its `Display` is the HTML.
#[derive(Debug, Clone, Template)]
#[template(path = "page.html")]
pub struct Page {
    /// What it is about.
    pub title: String,
    /// The result in one sentence.
    pub headline: String,
    /// The answers, with their evidence.
    pub findings: Vec<Finding>,
    /// The plots.
    pub figures: Vec<Figure>,
    /// What it takes to reproduce the page, besides the version.
    pub settings: Vec<(&'static str, String)>,
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Page {
    /// The page of a summary and its figures, which were made with this seed.
    pub fn new(summary: Summary, figures: &[show::Figure], seed: u64) -> Self {
        let Summary { title, headline, findings, .. } = summary;
        let figures = figures.iter().map(Figure::draw).collect();
        Self { title, headline, findings, figures, settings: vec![("Seed", seed.to_string())] }
    }
}

/// The answer of any job, with its figures.
pub fn answer_page<T: Explain>(answer: &Answer<T>) -> Page {
    Page::new(answer.summary(), &answer.figures(), answer.about.seed)
}

/// The verdict on a series, and every curve behind it.
pub fn analysis_page(subject: &Subject, analysis: &Analysis) -> Page {
    let summary = Summary::new(subject.name, analysis.headline()).with_all(analysis.findings());
    Page::new(summary, &analysis.figures(subject), analysis.seed)
}
