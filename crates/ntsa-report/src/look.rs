//! The look that all plots share.

use ntsa_analysis::show::{Colour, legible};
use plotters::{coord::Shift, prelude::*};

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x29, 0x33);
pub(crate) const GRID: RGBColor = RGBColor(0xe8, 0xeb, 0xef);

/// Coordinates are whole numbers, so plots are drawn at twice the size at which they are shown.
pub(crate) const WIDTH: u32 = 1080;
/// Two plots side by side, and the gap between them.
pub(crate) const WIDE_WIDTH: u32 = 2 * WIDTH + 48;
pub(crate) const FONT: (&str, u32) = ("sans-serif", 30);

/// From worst to best.
const SHADES: [[f64; 3]; 3] = [[247.0, 251.0, 232.0], [65.0, 182.0, 196.0], [12.0, 44.0, 132.0]];

pub(crate) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The red, green and blue of a colour. They are Okabe and Ito's, which stay apart for most colour blindness.
pub fn rgb(colour: Colour) -> [u8; 3] {
    match colour {
        Colour::Main => [0x00, 0x72, 0xb2],
        Colour::Second => [0x00, 0x9e, 0x73],
        Colour::Opposite => [0xcc, 0x79, 0xa7],
        Colour::Accent => [0xd5, 0x5e, 0x00],
        Colour::Muted => [0x8a, 0x93, 0x9e],
        Colour::Shade(share) => {
            let place = 2.0 * share.clamp(0.0, 1.0);
            let (from, along) = if place < 1.0 { (0, place) } else { (1, place - 1.0) };
            [0, 1, 2].map(|part| {
                (SHADES[from][part] + along * (SHADES[from + 1][part] - SHADES[from][part])) as u8
            })
        }
    }
}

pub(crate) fn paint(colour: Colour) -> RGBColor {
    let [red, green, blue] = rgb(colour);
    RGBColor(red, green, blue)
}

/// At most `most` letters of a name. It loses its middle, since names of channels often differ only at the end.
pub(crate) fn abridged(name: &str, most: usize) -> String {
    let letters = Vec::from_iter(name.chars());
    if letters.len() <= most {
        return legible(name, most);
    }
    let (start, end) = (&letters[..most / 2], &letters[letters.len() - (most - 1) / 2..]);
    legible(&String::from_iter(start.iter().chain(&['…']).chain(end)), most)
}
