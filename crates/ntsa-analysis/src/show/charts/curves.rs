//! The curves behind the lag, the dimension, D2 and the Lyapunov exponent.

use ntsa_embedding::{
    Ami, Cao, CorrelationDimension, CorrelationSums, ExponentBasis, FalseNeighbours, Lag, LocalStability,
    Lyapunov,
};

use crate::show::{Axis, Chart, Colour, Figure, Point, Shape, Subject, Ticks, thin::spaced};

/// Slopes on fewer pairs are too ragged to show.
const FEWEST_PAIRS: f64 = 100.0;
const MOST_POINTS: usize = 3000;
/// A divergence curve is smooth, and needs fewer.
const MOST_STEPS: usize = 300;

fn dimensions() -> Axis {
    Axis::new("embedding dimension", Ticks::Whole)
}

fn mark(value: Option<usize>) -> Option<Shape> {
    value.map(|value| Shape::Vertical(value as f64))
}

/// Average mutual information against the lag.
pub fn ami(subject: &Subject, curve: &Ami) -> Figure {
    Chart::new(subject.samples_axis("lag"), Axis::from("AMI, in nats").including(&[0.0]))
        .with(Shape::Curve(spaced(from_one(&curve.ami).into_iter(), MOST_POINTS).collect()), Colour::Main, "")
        .figure(
            "Average mutual information",
            "How much a sample says about a later one. The first minimum is a good lag.",
        )
}

/// AMI and the autocorrelation, with the lag that is used.
pub fn lag(subject: &Subject, search: &Lag, used: Option<usize>) -> Figure {
    let curve = |values: &[f64]| {
        Shape::Curve(spaced(against(&search.lags, values).into_iter(), MOST_POINTS).collect())
    };
    Chart::new(subject.samples_axis("lag"), Axis::from("AMI in nats; autocorrelation").including(&[0.0]))
        .with(curve(&search.ami), Colour::Main, "AMI")
        .with(curve(&search.autocorrelation), Colour::Second, "autocorrelation")
        .with(mark(used), Colour::Accent, format!("lag {}", used.unwrap_or(0)))
        .figure(
            "Choosing the lag",
            "A good lag is where the mutual information (AMI) first stops falling; for a map it is 1.",
        )
}

/// The share of false neighbours at each dimension.
pub fn false_neighbours(found: &FalseNeighbours) -> Figure {
    let percent: Vec<f64> = found.fractions.iter().map(|share| 100.0 * share).collect();
    Chart::new(
        dimensions().including(&[1.0, 3.0]),
        Axis::from("false neighbours, in %").including(&[0.0, 100.0]),
    )
    .with(Shape::Curve(from_one(&percent)), Colour::Main, "")
    .with(mark(found.dimension), Colour::Accent, "first below the threshold")
    .figure(
        "False nearest neighbours",
        "They vanish once the attractor has unfolded. Noise delays that, or keeps them up.",
    )
}

/// Cao's E1 and E2 at each dimension.
pub fn cao(found: &Cao) -> Figure {
    Chart::new(dimensions(), Axis::from("ratio").including(&[0.0]))
        .with(Shape::Horizontal(1.0), Colour::Muted, "")
        .with(Shape::Curve(from_one(&found.e1)), Colour::Main, "E1")
        .with(Shape::Curve(from_one(&found.e2)), Colour::Second, "E2")
        .with(mark(found.dimension), Colour::Accent, "E1 levels off")
        .figure(
            "Cao's method",
            "E1 levels off at the embedding dimension. E2 stays near 1 throughout only for noise.",
        )
}

/// The local slopes of the correlation sums, with the scaling region.
pub fn correlation_slopes(sums: &CorrelationSums, d2: Option<&CorrelationDimension>) -> Figure {
    let ceiling = d2.map_or(f64::INFINITY, |d2| 2.0 * d2.value + 1.0);
    let mut chart = Chart::new(
        Axis::new("radius", Ticks::Powers),
        Axis::from("slope of ln C against ln r").including(&[0.0]),
    )
    .with(
        d2.map(|d2| Shape::Bands(vec![d2.radius_range.map(f64::log10)])),
        Colour::Accent,
        "scaling region",
    );
    for (nth, (((slopes, shares), &pairs), dim)) in
        sums.slopes.iter().zip(&sums.sums).zip(&sums.pairs).zip(&sums.dims).enumerate()
    {
        // A slope spans an octave, and is drawn at its middle.
        let point = |((radius, &slope), share): ((&f64, &f64), &f64)| {
            let is_shown = share * pairs as f64 >= FEWEST_PAIRS && slope <= ceiling;
            ((radius * std::f64::consts::SQRT_2).log10(), if is_shown { slope } else { f64::NAN })
        };
        let name = if nth == 0 || nth + 1 == sums.dims.len() { format!("dim {dim}") } else { String::new() };
        let shade = Colour::Shade(0.25 + 0.75 * nth as f64 / sums.dims.len() as f64);
        chart = chart.with(
            Shape::Line(sums.radii.iter().zip(slopes).zip(shares).map(point).collect()),
            shade,
            name,
        );
    }
    chart
        .with(d2.map(|d2| Shape::Horizontal(d2.value)), Colour::Accent, format!("D2 {:.2}", d2.map_or(0.0, |d2| d2.value)))
        .figure("Correlation dimension", "D2 is the height of a plateau on which successive dimensions agree. For noise each lies higher than the last.")
}

/// How neighbours part, with the fitted stretch.
pub fn lyapunov(subject: &Subject, found: &Lyapunov) -> Figure {
    let fitted = found.exponent.filter(|exponent| exponent.basis != ExponentBasis::Model);
    let fitted = fitted.map(|exponent| Shape::Bands(vec![exponent.step_range.map(|step| step as f64)]));
    let curve = |levels: &[f64]| {
        Shape::Curve(spaced(against(&found.steps, levels).into_iter(), MOST_STEPS).collect())
    };
    Chart::new(subject.samples_axis("time"), "mean ln distance")
        .with(fitted, Colour::Accent, "fitted")
        .with(curve(&found.rosenstein), Colour::Main, "Rosenstein")
        .with(curve(&found.kantz), Colour::Second, "Kantz")
        .figure("How neighbours part", "A straight rise is chaos, and its slope is the Lyapunov exponent. Noise jumps up at once; a cycle stays flat.")
}

/// The rate of parting through time.
pub fn local_stability(subject: &Subject, local: &LocalStability) -> Figure {
    /// No line is drawn across this many windows without a rate.
    const BREAK: usize = 4;
    let spacings = local.offsets.array_windows().map(|[earlier, later]| later - earlier);
    let longest = BREAK * local.window.max(spacings.min().unwrap_or(0));
    let mut points = Vec::new();
    for (at, (&offset, &rate)) in local.offsets.iter().zip(&local.rates).enumerate() {
        if at > 0 && offset - local.offsets[at - 1] > longest {
            points.push((f64::NAN, f64::NAN));
        }
        points.push((subject.place(offset), rate));
    }
    Chart::new(subject.time_axis(0..subject.series.len()), "growth, in nats per sample")
        .with(Shape::Horizontal(0.0), Colour::Muted, "")
        .with(Shape::Line(points), Colour::Main, "")
        .wide_figure(
            "Local stability",
            "Above zero a small disturbance grows, and forecasts fail soonest. Below zero it fades.",
        )
}

/// `values` against 1, 2, …
fn from_one(values: &[f64]) -> Vec<Point> {
    values.iter().zip(1_u32..).map(|(&value, at)| (f64::from(at), value)).collect()
}

fn against(counts: &[usize], values: &[f64]) -> Vec<Point> {
    counts.iter().zip(values).map(|(&count, &value)| (count as f64, value)).collect()
}
