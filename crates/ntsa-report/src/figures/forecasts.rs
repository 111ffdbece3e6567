//! Forecasts and their skill.

use ntsa_edm::{Method, Scores, SkillAt, select};

use crate::{
    Figure, Subject,
    axis::Axis,
    chart::{Chart, Point, Shape},
    figure::{BLUE, GREY, ORANGE, legible},
    heatmap::Heatmap,
    thin::spaced,
};

/// The forecasts in a trace: this many horizons, within these bounds.
const HORIZONS_SHOWN: usize = 60;
const SHOWN: [usize; 2] = [120, 1500];
const MOST_DOTS: usize = 2000;

/// Forecasts of one series, in the order of their rows.
#[derive(Debug, Clone, Copy)]
pub struct Forecasts<'a> {
    /// The row that each is about, which may lie past the end.
    pub targets: &'a [usize],
    /// The values there; NaN where unknown.
    pub observed: &'a [f64],
    /// The forecasts.
    pub predicted: &'a [f64],
    /// Half the width of each one's interval; it may be empty.
    pub margins: &'a [f64],
    /// How far ahead they were made.
    pub horizon: usize,
}

/// The latest forecasts and observations against time.
pub fn forecast_trace(subject: &Subject, made: &Forecasts) -> Figure {
    let shown = HORIZONS_SHOWN.saturating_mul(made.horizon).clamp(SHOWN[0], SHOWN[1]);
    let past_end = made.targets.iter().rev().take_while(|&&row| row >= subject.series.len()).count();
    let earliest = made.targets.last().map_or(0, |last| last.saturating_sub(shown + past_end));
    let first = made.targets.iter().rposition(|&row| row < earliest).map_or(0, |at| at + 1);
    // A row that has no forecast breaks the lines.
    let mut rows: Vec<Option<usize>> = Vec::new();
    for at in first..made.targets.len().min(first + 2 * SHOWN[1]) {
        rows.extend(
            (at > first && made.targets[at].abs_diff(made.targets[at - 1]) > 1)
                .then_some(None)
                .into_iter()
                .chain([Some(at)]),
        );
    }
    let line = |values: &[f64]| -> Vec<Point> {
        let point = |at: &Option<usize>| Some((made.targets[(*at)?] as f64 + 1.0, *values.get((*at)?)?));
        rows.iter().map(|at| point(at).unwrap_or((f64::NAN, f64::NAN))).collect()
    };
    let spans = line(made.predicted)
        .into_iter()
        .zip(line(made.margins))
        .map(|((row, value), (_, margin))| (row, value - margin, value + margin));
    subject.with_time_axis(|time| {
        Chart::new(time, subject.name)
            .with((!made.margins.is_empty()).then(|| Shape::Ribbon(spans.collect())), ORANGE, "interval")
            .with(Shape::Broad(line(made.observed)), GREY, "observed")
            .with(Shape::Line(line(made.predicted)), ORANGE, "forecast")
            .wide_figure("Forecast and observation", "The latest forecasts. One that merely trails the observations is no better than persistence.")
    })
}

/// Each forecast against its observation.
pub fn forecast_scatter(subject: &Subject, made: &Forecasts) -> Figure {
    let points: Vec<Point> =
        spaced(made.observed.iter().copied().zip(made.predicted.iter().copied()), MOST_DOTS).collect();
    let ends = [f64::min, f64::max]
        .map(|end| points.iter().map(|point| point.0).fold(f64::NAN, end))
        .map(|end| (end, end));
    let name = legible(subject.name, 24);
    Chart::new(format!("observed {name}").as_str(), format!("forecast {name}").as_str())
        .with(Shape::Line(ends.into()), GREY, "perfect")
        .with(Shape::Dots(points), BLUE, "")
        .figure(
            "Forecast against observation",
            "Good forecasts hug the diagonal. A flat cloud means that only the mean is known.",
        )
}

/// The mean score of each dimension and lag, with the best marked.
pub fn skill_map(scores: &Scores, metric: &str) -> Figure {
    let cells: std::collections::BTreeMap<_, _> =
        scores.cells().map(|cell| ((cell.lag, cell.dim), cell.score)).collect();
    let names = |values: &[usize]| values.iter().map(usize::to_string).collect();
    let position = |values: &[usize], value| values.iter().position(|&other| other == value);
    let map = Heatmap {
        axes: [("lag, in samples", names(&scores.lags)), ("embedding dimension", names(&scores.dims))],
        value: &|lag, dim| cells.get(&(scores.lags[lag], scores.dims[dim])).copied().unwrap_or(f64::NAN),
        key: metric,
        higher_is_better: scores.higher_is_better,
        marked: select(scores)
            .ok()
            .and_then(|best| Some([position(&scores.lags, best.lag)?, position(&scores.dims, best.dim)?])),
    };
    map.figure("Skill by dimension and lag", "Darker is better, and the outlined cell was chosen. A broad dark area means that the choice matters little.")
}

/// S-map's skill against θ.
pub fn skill_by_theta(points: &[SkillAt]) -> Figure {
    let point = |point: &SkillAt| match point.settings.method {
        Method::Smap { theta: Some(theta) } => Some((theta, point.skill.rho)),
        _ => None,
    };
    Chart::new("θ", "ρ").with(Shape::Curve(ascending(points.iter().filter_map(point))), BLUE, "").figure(
        "Skill against θ",
        "θ = 0 is one linear model. Skill that rises from there means that the dynamics depend on the state.",
    )
}

/// Skill against the horizon, beside persistence.
pub fn skill_by_horizon(subject: &Subject, points: &[SkillAt]) -> Figure {
    let curve = |rho: fn(&SkillAt) -> f64| {
        Shape::Curve(ascending(points.iter().map(|point| (point.settings.horizon as f64, rho(point)))))
    };
    Chart::new(subject.samples_axis("horizon"), Axis::from("ρ").including(&[0.0, 1.0]))
        .with(curve(|point| point.persistence.map_or(f64::NAN, |skill| skill.rho)), GREY, "persistence")
        .with(curve(|point| point.skill.rho), BLUE, "forecast")
        .figure(
            "Skill against the horizon",
            "Skill that fades is a mark of chaos; that of a noisy cycle stays level.",
        )
}

fn ascending(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut points: Vec<Point> = points.collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}
