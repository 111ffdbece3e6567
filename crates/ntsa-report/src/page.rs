use askama::Template;
use ntsa_analysis::{Analysis, Finding};

use crate::{Figure, Subject, figures};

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

/// The verdict on a series, and every curve behind it.
pub fn analysis_page(subject: &Subject, analysis: &Analysis) -> Page {
    let mut plots =
        vec![figures::series(subject), figures::lag(subject, &analysis.lag_search, Some(analysis.lag))];
    plots.push(figures::attractor(subject, analysis.lag));
    plots.extend(analysis.fnn.as_ref().map(figures::false_neighbours));
    plots.extend(analysis.cao.as_ref().map(figures::cao));
    plots.extend(
        analysis
            .correlation
            .as_ref()
            .map(|sums| figures::correlation_slopes(sums, analysis.correlation_dimension.as_ref())),
    );
    plots.extend(analysis.lyapunov.as_ref().map(|found| figures::lyapunov(subject, found)));
    if let Some(forecast) = &analysis.forecast {
        let ntsa_analysis::Trace { targets, observed, predicted } = &forecast.trace;
        let made =
            figures::Forecasts { targets, observed, predicted, margins: &[], horizon: forecast.horizon };
        plots.extend([
            figures::skill_map(&forecast.scan, "ρ"),
            figures::forecast_scatter(subject, &made),
            figures::forecast_trace(subject, &made),
        ]);
    }
    let settings =
        [("Samples", analysis.samples), ("Lag", analysis.lag), ("Theiler window", analysis.theiler)];
    Page {
        title: subject.name.into(),
        headline: analysis.headline(),
        findings: analysis.findings(),
        figures: plots,
        settings: settings
            .map(|(name, value)| (name, value.to_string()))
            .into_iter()
            .chain([("Seed", analysis.seed.to_string())])
            .collect(),
    }
}
