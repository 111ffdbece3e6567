//! A finished plot.

use ntsa_analysis::show::{self, Content, legible};
use plotters::prelude::*;

use crate::{
    chart, graph, heatmap,
    look::{FONT, INK, WIDE_WIDTH, WIDTH},
};

/// A plot with labelled axes, and a line on how to read it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Figure {
    svg: String,
    reading: String,
    is_wide: bool,
}

impl Figure {
    /// Draws a figure that is described as data.
    pub fn draw(figure: &show::Figure) -> Self {
        let size = match &figure.content {
            Content::Graph(graph) => graph::size(graph),
            _ if figure.is_wide => (WIDE_WIDTH, 560),
            Content::Heatmap(map) if map.rows.1.len() > heatmap::MOST_LABELS => (WIDTH, 960),
            _ => (WIDTH, 720),
        };
        let (mut svg, mut markup) = (String::new(), String::new());
        {
            let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            let heading = (FONT.0, 36, FontStyle::Bold).into_font().color(&INK);
            // Drawing into a string has nothing to fail on.
            _ = root
                .fill(&WHITE)
                .and_then(|()| root.draw_text(&legible(&figure.title, 60), &heading, (16, 14)));
            let beneath = root.margin(56, 0, 0, 0);
            let drawn = match &figure.content {
                Content::Chart(chart) => chart::draw(chart, &beneath),
                Content::Heatmap(map) => heatmap::draw(map, &beneath, &mut markup),
                Content::Graph(graph) => graph::draw(graph, &beneath),
            };
            _ = drawn.and_then(|()| root.present());
        }
        svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &markup);
        let shown = |(width, height): (u32, u32)| format!("<svg width=\"{width}\" height=\"{height}\"");
        let svg = svg.replacen(&shown(size), &shown((size.0 / 2, size.1 / 2)), 1);
        Self { svg, reading: figure.reading.clone(), is_wide: figure.is_wide }
    }

    /// The plot, as an SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// How to read it.
    pub fn reading(&self) -> &str {
        &self.reading
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.is_wide
    }
}
