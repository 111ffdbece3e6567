//! A grid with about a cell to a pixel, as SVG.
//!
//! A rectangle for each cell would take megabytes. So cells take one of a few shades, and each shade is one path
//! with a short stroke for every run of cells along a row.

use std::fmt::Write;

use plotters::style::RGBColor;

use crate::look::GRID;

const SHADES: usize = 9;

/// `shares` holds the cells row by row, from 0 to 1, or NaN. They fill the box between two `corners`.
pub(crate) fn draw(
    shares: &[f64],
    columns: usize,
    corners: [(i32, i32); 2],
    paint: impl Fn(f64) -> RGBColor,
) -> String {
    let highest = (SHADES - 1) as f64;
    // The path after the last shade's is for missing cells.
    let path_of =
        |share: f64| if share.is_nan() { SHADES } else { (share.clamp(0.0, 1.0) * highest).round() as usize };
    let mut paths = vec![String::new(); SHADES + 1];
    for (row, cells) in shares.chunks(columns).enumerate() {
        // Where each path's pen is, once it has drawn in this row.
        let mut pens = [None; SHADES + 1];
        let mut column = 0;
        for run in cells.chunk_by(|&a, &b| path_of(a) == path_of(b)) {
            let at = path_of(run[0]);
            _ = match pens[at] {
                Some(pen) => write!(paths[at], "m{} 0h{}", column - pen, run.len()),
                None => write!(paths[at], "M{column} {row}.5h{}", run.len()),
            };
            column += run.len();
            pens[at] = Some(column);
        }
    }

    let [(left, top), (right, bottom)] = corners;
    let width = f64::from(right - left) / columns as f64;
    let height = f64::from(bottom - top) / shares.len().div_ceil(columns) as f64;
    let mut svg = format!(
        "<g transform=\"translate({left} {top}) scale({width:.4} {height:.4})\" shape-rendering=\"crispEdges\">\n"
    );
    for (at, path) in paths.iter().enumerate().filter(|(_, path)| !path.is_empty()) {
        let RGBColor(red, green, blue) = if at == SHADES { GRID } else { paint(at as f64 / highest) };
        _ = writeln!(svg, "<path stroke=\"#{red:02X}{green:02X}{blue:02X}\" d=\"{path}\"/>");
    }
    svg + "</g>\n"
}

#[test]
fn each_shade_is_one_path_of_runs() {
    let shares = [0.0, 0.01, 1.0, 0.0, f64::NAN, 1.0, 1.0, 1.0];
    let svg = draw(&shares, 4, [(10, 20), (18, 26)], |share| RGBColor((share * 255.0) as u8, 0, 0));
    assert!(svg.contains("translate(10 20) scale(2.0000 3.0000)"));
    for path in
        ["#000000\" d=\"M0 0.5h2m1 0h1\"", "#FF0000\" d=\"M2 0.5h1M1 1.5h3\"", "#E8EBEF\" d=\"M0 1.5h1\""]
    {
        assert!(svg.contains(path), "{svg}");
    }
}
