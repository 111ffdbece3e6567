//! Cross maps.

use ntsa_edm::{CrossMap, DMatrix};

use crate::show::{Axis, Chart, Colour, Figure, Heatmap, Shape, Subject, Ticks, legible};

/// The names in the legend of the two maps that `ccm` gives for these series.
fn questions([first, second]: [&str; 2]) -> [String; 2] {
    let (first, second) = (legible(first, 10), legible(second, 10));
    [format!("{second} drives {first}?"), format!("{first} drives {second}?")]
}

/// Skill against library size in both directions. `names` are those of the first map's embedded and
/// estimated series.
pub fn convergence<'a>(maps: impl IntoIterator<Item = &'a CrossMap>, names: [&str; 2]) -> Figure {
    let mut chart = Chart::new(
        Axis::new("library size", Ticks::Whole).including(&[0.0]),
        Axis::from("cross-map skill ρ").including(&[0.0, 1.0]),
    );
    for ((map, name), colour) in maps.into_iter().zip(questions(names)).zip([Colour::Opposite, Colour::Main])
    {
        let points = map.sizes.iter().map(|&size| size as f64).zip(map.rho.iter().copied());
        let spans =
            points.clone().zip(&map.spread).map(|((size, rho), spread)| (size, rho - spread, rho + spread));
        chart = chart.with(Shape::Ribbon(spans.collect()), colour, "").with(
            Shape::Curve(points.collect()),
            colour,
            name,
        );
    }
    chart.figure("Convergence", "Skill that grows with the library suggests a cause. The shading is the spread over random libraries.")
}

/// Skill against the horizon in both directions, with names as for [`convergence`].
pub fn delay_scan<'a>(
    subject: &Subject,
    maps: impl IntoIterator<Item = &'a CrossMap>,
    names: [&str; 2],
) -> Figure {
    let mut chart =
        Chart::new(subject.samples_axis("horizon"), Axis::from("cross-map skill ρ").including(&[0.0, 1.0]));
    for ((map, name), colour) in maps.into_iter().zip(questions(names)).zip([Colour::Opposite, Colour::Main])
    {
        let points = map.scan.as_ref().map(|scan| {
            scan.horizons.iter().map(|&horizon| horizon as f64).zip(scan.rho.iter().copied()).collect()
        });
        chart = chart.with(points.map(Shape::Curve), colour, name);
    }
    chart
        .with(Shape::Vertical(0.0), Colour::Muted, "")
        .figure("Timing", "A cause comes first, so its skill peaks left of zero. A peak on the right is the echo of the other direction.")
}

/// The all-pairs matrix, with a name for each row and column.
pub fn cross_map_matrix(rho: &DMatrix<f64>, embedded: &[&str], estimated: &[&str]) -> Figure {
    let names = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    let value = |column: usize, row: usize| {
        rho.get((row, column)).copied().filter(|_| embedded[row] != estimated[column]).unwrap_or(f64::NAN)
    };
    let columns = ("estimated series", names(estimated));
    let rows = ("embedded series", names(embedded));
    Heatmap::new(columns, rows, "ρ", true, None, value).figure(
        "Cross-map skill",
        "In a dark cell, the states of the row's series estimate the column's well. That shows no cause; `network` tests the links. Grey is a series with itself, or one that could not be used.",
    )
}
