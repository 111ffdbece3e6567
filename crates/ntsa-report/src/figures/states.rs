//! The series itself, in time and in its state space.

use crate::{
    Figure, Subject,
    chart::{Chart, Point, Shape},
    figure::{BLUE, GREY, ORANGE},
    thin::{envelope, gaps, spaced},
};

const GAP: Point = (f64::NAN, f64::NAN);
const MOST_BOUNDARIES: usize = 40;
const MOST_DOTS: usize = 3000;
const MOST_THREADED: usize = 10_000;
/// Points to a lag with which an orbit looks smooth, and below which it is drawn as dots.
const PER_LAG: [usize; 2] = [8, 4];

/// The series against time, with its gaps and its groups.
pub fn series(subject: &Subject) -> Figure {
    let series = subject.series;
    let boundaries = Some(series.groups.boundaries()).filter(|all| all.len() <= MOST_BOUNDARIES);
    let mut points = Vec::new();
    match boundaries {
        Some(_) => series.group_ranges().for_each(|rows| {
            points.extend(envelope(series.values, rows, series.len()).into_iter().chain([GAP]))
        }),
        None => points = envelope(series.values, 0..series.len(), series.len()),
    }
    let missing = Some(gaps(series.values)).filter(|bands| !bands.is_empty());
    subject.with_time_axis(|time| {
        let mut chart =
            Chart::new(time, subject.name).with(missing.map(Shape::Bands), ORANGE, "missing samples");
        for (nth, &start) in boundaries.unwrap_or_default().iter().enumerate() {
            chart = chart.with(
                Shape::Vertical(start as f64 + 0.5),
                GREY,
                if nth == 0 { "next group" } else { "" },
            );
        }
        let reading =
            "Look for trends, jumps and outliers first: every method assumes that the rules stay the same.";
        chart.with(Shape::Line(points), BLUE, "").wide_figure("The series", reading)
    })
}

/// Each sample against the one `lag` before it.
pub fn attractor(subject: &Subject, lag: usize) -> Figure {
    let series = subject.series;
    let point = |row: usize| {
        let later = row.checked_add(lag).filter(|later| series.groups.around(row).contains(later));
        later.and_then(|later| series.values.get(later)).map_or(GAP, |&later| (series.values[row], later))
    };
    let shape = match lag < PER_LAG[1] {
        true => Shape::Dots(spaced(0..series.len(), MOST_DOTS).map(point).collect()),
        false => Shape::Thread(
            (0..series.len()).step_by((lag / PER_LAG[0]).max(1)).take(MOST_THREADED).map(point).collect(),
        ),
    };
    let name = crate::figure::legible(subject.name, 20);
    Chart::new(format!("{name} at t − {lag}").as_str(), format!("{name} at t").as_str())
        .with(shape, BLUE, "")
        .figure(
            "The reconstructed attractor",
            "Two coordinates of each state. A system draws a thin, folded shape; noise fills a cloud.",
        )
}
