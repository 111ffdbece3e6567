//! A finished plot, and the look that all share.

use plotters::{coord::Shift, prelude::*};

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x29, 0x33);
pub(crate) const GRID: RGBColor = RGBColor(0xe8, 0xeb, 0xef);
/// Okabe and Ito's colours, which stay apart for most kinds of colour blindness.
pub(crate) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(crate) const ORANGE: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(crate) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(crate) const PINK: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub(crate) const GREY: RGBColor = RGBColor(0x8a, 0x93, 0x9e);

/// Coordinates are whole numbers, so plots are drawn at twice the size at which they are shown.
pub(crate) const WIDTH: u32 = 1080;
pub(crate) const FONT: (&str, u32) = ("sans-serif", 30);

pub(crate) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A plot with labelled axes, and a line on how to read it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Figure {
    svg: String,
    reading: String,
    is_wide: bool,
}

impl Figure {
    /// `draw` gets the area beneath the title.
    pub(crate) fn new(
        title: &str,
        reading: &str,
        size: (u32, u32),
        draw: impl FnOnce(&Canvas) -> Drawn,
    ) -> Self {
        let mut svg = String::new();
        {
            let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            let heading = (FONT.0, 36, FontStyle::Bold).into_font().color(&INK);
            // Drawing into a string has nothing to fail on.
            _ = root.fill(&WHITE).and_then(|()| root.draw_text(&legible(title, 60), &heading, (16, 14)));
            _ = draw(&root.margin(56, 0, 0, 0)).and_then(|()| root.present());
        }
        let shown = |(width, height): (u32, u32)| format!("<svg width=\"{width}\" height=\"{height}\"");
        let svg = svg.replacen(&shown(size), &shown((size.0 / 2, size.1 / 2)), 1);
        Self { svg, reading: reading.into(), is_wide: size.0 > WIDTH }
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

/// At most `most` characters, and none that XML forbids.
pub(crate) fn legible(text: &str, most: usize) -> String {
    let is_allowed = |c: char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let kept = if text.chars().count() > most { most - 1 } else { most };
    text.chars()
        .take(kept)
        .map(|c| if is_allowed(c) { c } else { ' ' })
        .chain((kept < most).then_some('…'))
        .collect()
}
