//! The series itself, in time and in its state space.

use crate::show::{
    Chart, Colour, Figure, Point, Shape, Subject, legible,
    thin::{envelope, gaps, spaced},
};

const GAP: Point = (f64::NAN, f64::NAN);
const MOST_BOUNDARIES: usize = 40;
const MOST_DOTS: usize = 3000;
const MOST_THREADED: usize = 10_000;
/// Points to a lag with which an orbit looks smooth.
const SMOOTH_PER_LAG: usize = 8;
/// With fewer points to a lag, an orbit is drawn as dots.
const JOINED_PER_LAG: usize = 4;

/// The series against time, with its gaps and its groups.
pub fn series(subject: &Subject) -> Figure {
    let series = subject.series;
    let boundaries = Some(series.groups.boundaries()).filter(|all| all.len() <= MOST_BOUNDARIES);
    let outline = |rows| {
        let extremes = envelope(series.values, rows, series.len());
        extremes.into_iter().map(|row| (subject.place(row), series.values[row])).chain([GAP])
    };
    let points = match boundaries {
        Some(_) => series.group_ranges().flat_map(outline).collect(),
        None => outline(0..series.len()).collect(),
    };
    let edge_before = |row: usize| 1.5 * subject.place(row) - 0.5 * subject.place(row + 1);
    let bands: Vec<_> =
        gaps(series.values).into_iter().map(|rows| [rows.start, rows.end].map(edge_before)).collect();
    let mut chart = Chart::new(subject.time_axis(0..series.len()), subject.name).with(
        (!bands.is_empty()).then_some(Shape::Bands(bands)),
        Colour::Accent,
        "missing samples",
    );
    for (nth, &start) in boundaries.unwrap_or_default().iter().enumerate() {
        let name = if nth == 0 { "next group" } else { "" };
        chart = chart.with(Shape::Vertical(edge_before(start)), Colour::Muted, name);
    }
    let reading =
        "Look for trends, jumps and outliers first: every method assumes that the rules stay the same.";
    chart.with(Shape::Line(points), Colour::Main, "").wide_figure("The series", reading)
}

/// Each sample against the one `lag` before it.
pub fn attractor(subject: &Subject, lag: usize) -> Figure {
    let series = subject.series;
    let point = |row: usize| {
        let later = row.checked_add(lag).filter(|later| series.groups.around(row).contains(later));
        later.and_then(|later| series.values.get(later)).map_or(GAP, |&later| (series.values[row], later))
    };
    let shape = match lag < JOINED_PER_LAG {
        true => Shape::Dots(spaced(0..series.len(), MOST_DOTS).map(point).collect()),
        false => Shape::Thread(
            (0..series.len()).step_by((lag / SMOOTH_PER_LAG).max(1)).take(MOST_THREADED).map(point).collect(),
        ),
    };
    let name = legible(subject.name, 20);
    Chart::new(format!("{name} at t − {lag}").as_str(), format!("{name} at t").as_str())
        .with(shape, Colour::Main, "")
        .figure(
            "The reconstructed attractor",
            "Two coordinates of each state. A system draws a thin, folded shape; noise fills a cloud.",
        )
}
