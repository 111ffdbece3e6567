//! Each measure through time, and side by side for the files, groups and columns.

use super::found::{FeatureTable, Track, median};
use crate::show::{
    Axis, Chart, Colour, Column, Figure, Kind, Point, Shape, Ticks,
    thin::{envelope, spaced},
};

/// The most series that a figure names, and so the most that are drawn through time.
const MOST_NAMED: usize = 12;
/// The most labels that fit beneath a wide chart.
const MOST_LABELS: usize = 6;
/// A line of at most this many windows has a dot at each.
const MOST_DOTTED: usize = 60;
/// The most windows that are drawn side by side, over all series.
const MOST_DOTS: usize = 3000;

/// None if no series has two windows, or no window has the measure.
pub(super) fn through_time(found: &FeatureTable, measure: &str) -> Option<Figure> {
    let values = found.values(measure)?;
    let has_line =
        |track: &&Track| track.rows.len() > 1 && values[track.rows.clone()].iter().any(|own| !own.is_nan());
    let drawn = Vec::from_iter(found.tracks.iter().filter(has_line).take(MOST_NAMED));
    let longest = drawn.iter().max_by_key(|track| track.rows.len())?;

    let starts = found.table.column("start")?;
    let covers = |times: &&Column| drawn.iter().all(|track| !times.values[track.rows.start].is_nan());
    let times =
        found.table.column("start_time").filter(|times| matches!(times.kind, Kind::Time(_))).filter(covers);
    let axis = match times {
        Some(times) => Axis::new("start of the window", time_ticks(times, longest)),
        None => Axis::new("samples since the first window", Ticks::Whole),
    };
    let mut chart = Chart::new(axis, measure);
    for (nth, track) in drawn.iter().enumerate() {
        let place = |row: usize| match times {
            Some(times) => times.values[row],
            None => starts.values[row] - starts.values[track.rows.start],
        };
        let rows = envelope(values, track.rows.clone(), track.rows.len());
        let points = rows.into_iter().map(|row| (place(row), values[row])).collect();
        let shape = if track.rows.len() <= MOST_DOTTED { Shape::Curve(points) } else { Shape::Line(points) };
        chart = match drawn.len() {
            1 => chart.with(shape, Colour::Main, track.name.as_str()),
            lines => chart.with(shape, Colour::Shade(nth as f64 / (lines - 1) as f64), track.name.as_str()),
        };
    }
    let mut reading = String::from("One value for each window. A break is a window that has none.");
    if drawn.len() < found.tracks.len() {
        reading += &format!(" {} of {} series are drawn.", drawn.len(), found.tracks.len());
    }
    Some(chart.wide_figure(&format!("{measure} through time"), &reading))
}

fn time_ticks(times: &Column, track: &Track) -> Ticks {
    if times.kind == Kind::Time(ntsa_table::Spelling::Number) {
        return Ticks::Plain;
    }
    let label = |row: usize| (times.values[row], times.cell(row).to_string());
    Ticks::Dates(spaced(track.rows.clone(), MOST_LABELS).map(label).collect())
}

/// None if the only series is already drawn through time, or no window has the measure.
pub(super) fn by_series(found: &FeatureTable, measure: &str) -> Option<Figure> {
    let count = found.tracks.len();
    if count == 1 && found.table.len() > 1 {
        return None;
    }
    let (mut windows, mut medians) = (Vec::<Point>::new(), Vec::<Point>::new());
    for (track, place) in found.tracks.iter().zip((1..).map(f64::from)) {
        let sorted = found.sorted(measure, track.rows.clone());
        medians.extend(median(&sorted).map(|median| (place, median)));
        if sorted.len() > 1 {
            windows.extend(spaced(sorted.iter(), MOST_DOTS.div_ceil(count)).map(|&value| (place, value)));
        }
    }
    if medians.is_empty() {
        return None;
    }
    let axis = Axis::new("series, in the order of the table", Ticks::Whole);
    let median_name = if windows.is_empty() { "" } else { "median" };
    let chart = Chart::new(axis.including(&[0.5, count as f64 + 0.5]), measure)
        .with((!windows.is_empty()).then_some(Shape::Dots(windows)), Colour::Muted, "windows")
        .with(Shape::Dots(medians), Colour::Accent, median_name);
    let mut reading = String::from("Files, groups and columns side by side.");
    if count <= MOST_NAMED {
        reading
            .extend(found.tracks.iter().zip(1..).map(|(track, place)| format!(" {place}: {}.", track.name)));
    }
    Some(chart.figure(&format!("{measure} by series"), &reading))
}
