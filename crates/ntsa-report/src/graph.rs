//! Named nodes on a circle, with curved arrows between them.

use ntsa_analysis::show::{Arrow, Colour, Graph, Node, Point, legible};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use crate::look::{Canvas, Drawn, FONT, INK, WIDE_WIDTH, WIDTH, abridged, paint};

const KEY_HEIGHT: f64 = 44.0;
/// A generous width of a letter, since the fonts are the reader's.
const LETTER: f64 = 17.0;
const LINE_HEIGHT: f64 = 32.0;
/// Odd, to keep the sign, and high, so that the lift fades within a node or two.
const LIFT_POWER: i32 = 25;
/// The straight pieces of an arrow, and the steps in which the place of its head is sought.
const PIECES: u32 = 24;
const FINE_STEPS: u32 = 400;
/// How far along an arrow its label may lie, the best place first.
const LABEL_PLACES: [f64; 5] = [0.5, 0.38, 0.62, 0.27, 0.72];
const LABEL_RADIUS: f64 = 21.0;

/// With more nodes, lying names would run into each other at the top and bottom of the circle.
const MOST_LYING_NAMES: usize = 20;

/// How a graph is drawn, which depends on the number of its nodes.
struct Style {
    size: (u32, u32),
    node_radius: f64,
    widest_arrow: f64,
    opacity: f64,
    /// The most letters in a line of a name.
    longest_line: usize,
    breaks_names: bool,
    has_upright_names: bool,
}

const SMALL: Style = Style {
    size: (WIDTH, 880),
    node_radius: 14.0,
    widest_arrow: 14.0,
    opacity: 1.0,
    longest_line: 14,
    breaks_names: true,
    has_upright_names: false,
};
const MEDIUM: Style = Style { size: (WIDE_WIDTH, 1300), longest_line: 26, breaks_names: false, ..SMALL };
const LARGE: Style = Style {
    size: (WIDE_WIDTH, 1900),
    node_radius: 10.0,
    widest_arrow: 9.0,
    opacity: 0.75,
    longest_line: 18,
    breaks_names: false,
    has_upright_names: true,
};

fn style(graph: &Graph) -> &'static Style {
    match graph.nodes.len() {
        _ if !graph.is_crowded() => &SMALL,
        ..=MOST_LYING_NAMES => &MEDIUM,
        _ => &LARGE,
    }
}

pub(crate) fn size(graph: &Graph) -> (u32, u32) {
    style(graph).size
}

pub(crate) fn draw(graph: &Graph, canvas: &Canvas) -> Drawn {
    draw_key(&graph.key, canvas)?;
    let ring = Ring::fitting(graph, canvas.dim_in_pixel());
    let curves = Vec::from_iter(graph.arrows.iter().filter_map(|own| Some((own, ring.curve(graph, own)?))));
    curves.iter().try_for_each(|(arrow, curve)| draw_arrow(arrow, curve, &ring, canvas))?;
    draw_labels(&curves, canvas)?;
    graph.nodes.iter().try_for_each(|node| draw_node(node, &ring, canvas))
}

/// The circle of the nodes, in pixels.
struct Ring {
    centre: Point,
    radius: f64,
    style: &'static Style,
}

impl Ring {
    /// The largest that leaves room for the names around it.
    fn fitting(graph: &Graph, (width, height): (u32, u32)) -> Self {
        let style = style(graph);
        let lines = graph.nodes.iter().flat_map(|node| lines_of(&node.name, style));
        let beside = 44.0 + LETTER * lines.map(|line| line.chars().count()).max().unwrap_or(0) as f64;
        let above = if style.has_upright_names { beside } else { 36.0 + 2.0 * LINE_HEIGHT };
        let half = (f64::from(width) / 2.0, (f64::from(height) - KEY_HEIGHT) / 2.0);
        let radius = (half.0 - beside).min(half.1 - above);
        Self { centre: (half.0, KEY_HEIGHT + half.1), radius, style }
    }

    /// The pixel that lies `beyond` pixels outside a place on the unit circle.
    fn at(&self, (x, y): Point, beyond: f64) -> Point {
        let (radius, [x, y]) = (self.radius + beyond, [x, y].map(|part| part.clamp(-1.0, 1.0)));
        (self.centre.0 + radius * x, self.centre.1 - radius * y)
    }

    fn curve(&self, graph: &Graph, arrow: &Arrow) -> Option<Curve> {
        let [from, to] = arrow.ends.map(|end| Some(self.at(graph.nodes.get(end)?.place, 0.0)));
        let (from, to) = (from?, to?);
        Some(Curve { from, control: beside(between(from, to, 0.5), from, to, arrow.bend), to })
    }
}

/// A quadratic Bézier curve.
struct Curve {
    from: Point,
    control: Point,
    to: Point,
}

impl Curve {
    fn at(&self, along: f64) -> Point {
        between(between(self.from, self.control, along), between(self.control, self.to, along), along)
    }

    /// How far along it is for the last time `gap` pixels from its end.
    fn short_of_end(&self, gap: f64) -> f64 {
        let mut backwards = (0..FINE_STEPS).rev().map(|step| f64::from(step) / f64::from(FINE_STEPS));
        backwards.find(|&along| distance(self.at(along), self.to) >= gap).unwrap_or(0.0)
    }
}

fn draw_arrow(arrow: &Arrow, curve: &Curve, ring: &Ring, canvas: &Canvas) -> Drawn {
    let width = 2.0 + (ring.style.widest_arrow - 2.0) * arrow.weight.clamp(0.0, 1.0);
    let (gap, head_length) = (ring.style.node_radius + 6.0, 18.0 + 1.6 * width);
    let (neck, tip) = (curve.short_of_end(gap + head_length), curve.at(curve.short_of_end(gap)));
    let colour = paint(arrow.colour).mix(ring.style.opacity);
    let shaft = (0..=PIECES).map(|piece| pixel(curve.at(neck * f64::from(piece) / f64::from(PIECES))));
    canvas.draw(&PathElement::new(Vec::from_iter(shaft), colour.stroke_width(width.round() as u32)))?;
    // The head starts a little early, so that no seam shows.
    let base = between(curve.at(neck), tip, -0.05);
    let head = [tip, beside(base, base, tip, 0.4), beside(base, base, tip, -0.4)];
    canvas.draw(&Polygon::new(head.map(pixel), paint(arrow.colour).filled()))
}

/// Each label takes the first of its places that is clear of the earlier ones, or else the clearest.
fn draw_labels(curves: &[(&Arrow, Curve)], canvas: &Canvas) -> Drawn {
    let mut taken: Vec<Point> = Vec::new();
    for (arrow, curve) in curves.iter().filter(|(arrow, _)| !arrow.label.is_empty()) {
        let room = |&place: &Point| {
            taken.iter().map(|&other| distance(place, other)).fold(2.2 * LABEL_RADIUS, f64::min)
        };
        let places = LABEL_PLACES.map(|along| curve.at(along));
        let place =
            places.into_iter().fold(places[0], |best, own| if room(&own) > room(&best) { own } else { best });
        taken.push(place);
        let label = legible(&arrow.label, 6);
        let radius = LABEL_RADIUS.max(8.0 * label.chars().count() as f64) as i32;
        canvas.draw(&Circle::new(pixel(place), radius, WHITE.filled()))?;
        canvas.draw(&Circle::new(pixel(place), radius, paint(arrow.colour).stroke_width(2)))?;
        let style = (FONT.0, 28).into_font().color(&INK).pos(Pos::new(HPos::Center, VPos::Center));
        canvas.draw_text(&label, &style, pixel(place))?;
    }
    Ok(())
}

/// Names run away from the circle. At the top and bottom of a large one they stand upright.
fn draw_node(node: &Node, ring: &Ring, canvas: &Canvas) -> Drawn {
    canvas.draw(&Circle::new(
        pixel(ring.at(node.place, 0.0)),
        ring.style.node_radius as i32,
        INK.filled(),
    ))?;
    let ((x, y), lines) = (node.place, lines_of(&node.name, ring.style));
    let is_upright = ring.style.has_upright_names && y.abs() > x.abs();
    let outwards = if is_upright { y } else { x };
    let side = match outwards {
        ..-0.01 => HPos::Right,
        0.01.. => HPos::Left,
        _ => HPos::Center,
    };
    let turn = if is_upright { FontTransform::Rotate270 } else { FontTransform::None };
    let style = FONT.into_font().transform(turn).color(&INK).pos(Pos::new(side, VPos::Center));
    let (left, middle) = ring.at(node.place, ring.style.node_radius + 12.0);
    let half_height = LINE_HEIGHT * lines.len() as f64 / 2.0;
    // A lying name is moved clear of the circle, the more the nearer it is to the top or bottom.
    let lift = if ring.style.has_upright_names { 0.0 } else { half_height * y.powi(LIFT_POWER) };
    let top = middle - lift - half_height + LINE_HEIGHT / 2.0;
    let mut rows = lines.iter().zip(0..);
    rows.try_for_each(|(line, row)| {
        canvas.draw_text(line, &style, pixel((left, top + LINE_HEIGHT * f64::from(row))))
    })
}

/// A long name is broken once, after a space or a mark if it has one in the right place, and then cut.
fn lines_of(name: &str, style: &Style) -> Vec<String> {
    let (letters, longest) = (Vec::from_iter(name.chars()), style.longest_line);
    if letters.len() <= longest || !style.breaks_names {
        return vec![abridged(name, longest)];
    }
    let mark = letters[..longest].iter().rposition(|letter| !letter.is_alphanumeric());
    let (first, second) = letters.split_at(mark.filter(|&at| at > 2).map_or(longest, |at| at + 1));
    [first, second].map(|line| abridged(String::from_iter(line).trim(), longest)).into()
}

fn draw_key(key: &[(Colour, String)], canvas: &Canvas) -> Drawn {
    let mut left = 16;
    for (colour, meaning) in key {
        let meaning = legible(meaning, 30);
        canvas.draw(&Rectangle::new([(left, 15), (left + 28, 21)], paint(*colour).filled()))?;
        canvas.draw_text(&meaning, &FONT.into_font().color(&INK), (left + 38, 8))?;
        left += 70 + 13 * meaning.chars().count() as i32;
    }
    Ok(())
}

fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}

/// `point`, moved to the right of the way from `from` to `to`, by a share of that way's length.
fn beside(point: Point, from: Point, to: Point, share: f64) -> Point {
    (point.0 - share * (to.1 - from.1), point.1 + share * (to.0 - from.0))
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// Bounded, so that the sums of the drawing library cannot overflow.
fn pixel((x, y): Point) -> (i32, i32) {
    [x, y].map(|part| i32::from(part.round() as i16)).into()
}
