//! Lines, dots and marks on a pair of axes.

use plotters::prelude::*;

use crate::{
    Figure,
    axis::{Axis, Scale},
    figure::{Canvas, Drawn, FONT, GRID, INK, WIDTH, legible},
};

pub(crate) type Point = (f64, f64);

/// A point with a NaN breaks a line.
pub(crate) enum Shape {
    Line(Vec<Point>),
    /// A line with a dot at each point.
    Curve(Vec<Point>),
    /// Broad, to lie beneath another line.
    Broad(Vec<Point>),
    /// Faint, for thousands of points.
    Thread(Vec<Point>),
    Dots(Vec<Point>),
    /// Between a low and a high value at each x.
    Ribbon(Vec<(f64, f64, f64)>),
    Vertical(f64),
    Horizontal(f64),
    /// Ranges of x, shaded from top to bottom.
    Bands(Vec<[f64; 2]>),
}

pub(crate) struct Chart<'a> {
    axes: [Axis<'a>; 2],
    layers: Vec<(Shape, RGBColor, String)>,
}

impl<'a> Chart<'a> {
    pub fn new(x: impl Into<Axis<'a>>, y: impl Into<Axis<'a>>) -> Self {
        Self { axes: [x.into(), y.into()], layers: Vec::new() }
    }

    /// A layer with a name is in the legend.
    pub fn with(
        mut self,
        shape: impl Into<Option<Shape>>,
        colour: RGBColor,
        name: impl Into<String>,
    ) -> Self {
        self.layers.extend(shape.into().map(|shape| (shape, colour, name.into())));
        self
    }

    pub fn figure(&self, title: &str, reading: &str) -> Figure {
        Figure::new(title, reading, (WIDTH, 720), |canvas| self.draw(canvas))
    }

    pub fn wide_figure(&self, title: &str, reading: &str) -> Figure {
        Figure::new(title, reading, (2 * WIDTH + 48, 560), |canvas| self.draw(canvas))
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let extents = || self.layers.iter().flat_map(|layer| layer.0.extent());
        let (x, y) = (
            self.axes[0].fitted(extents().map(|point| point.0)),
            self.axes[1].fitted(extents().map(|point| point.1)),
        );
        let (legend, plot) = canvas.split_vertically(44);
        self.draw_legend(&legend)?;
        let mut builder = ChartBuilder::on(&plot);
        builder.margin_right(40).margin_left(8).x_label_area_size(96).y_label_area_size(140);
        let mut chart = builder.build_cartesian_2d(x.range.clone(), y.range.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(2))
            .axis_style(INK.stroke_width(2))
            .label_style(FONT.into_font().color(&INK))
            .x_labels(x.tick_count())
            .y_labels(7)
            .x_label_formatter(&|&value| x.tick(value))
            .y_label_formatter(&|&value| y.tick(value))
            .x_desc(x.label())
            .y_desc(y.label())
            .draw()?;
        self.layers
            .iter()
            .try_for_each(|(shape, colour, _)| shape.draw(chart.plotting_area(), [&x, &y], *colour))
    }

    /// In one row above the plot, where it covers nothing.
    fn draw_legend(&self, canvas: &Canvas) -> Drawn {
        let mut left = 148;
        for (shape, colour, name) in self.layers.iter().filter(|layer| !layer.2.is_empty()) {
            let (height, opacity) =
                if matches!(shape, Shape::Bands(_) | Shape::Ribbon(_)) { (10, 0.25) } else { (3, 1.0) };
            let name = legible(name, 30);
            canvas.draw(&Rectangle::new(
                [(left, 18 - height), (left + 28, 18 + height)],
                colour.mix(opacity).filled(),
            ))?;
            canvas.draw_text(&name, &FONT.into_font().color(&INK), (left + 38, 8))?;
            left += 70 + 13 * name.chars().count() as i32;
        }
        Ok(())
    }
}

type Plot<'a> = DrawingArea<
    SVGBackend<'a>,
    Cartesian2d<plotters::coord::types::RangedCoordf64, plotters::coord::types::RangedCoordf64>,
>;

impl Shape {
    /// Points that the axes must reach; NaN where it asks nothing of one.
    fn extent(&self) -> Vec<Point> {
        match self {
            Self::Line(points)
            | Self::Broad(points)
            | Self::Curve(points)
            | Self::Thread(points)
            | Self::Dots(points) => {
                points.iter().copied().filter(|point| point.0.is_finite() && point.1.is_finite()).collect()
            }
            Self::Ribbon(spans) => spans.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]).collect(),
            Self::Vertical(x) => vec![(*x, f64::NAN)],
            Self::Horizontal(y) => vec![(f64::NAN, *y)],
            Self::Bands(bands) => bands.as_flattened().iter().map(|&x| (x, f64::NAN)).collect(),
        }
    }

    fn draw(&self, plot: &Plot, [x, y]: [&Scale; 2], colour: RGBColor) -> Drawn {
        let place = |&(a, b): &Point| (x.place(a), y.place(b));
        let is_missing = |point: &Point| point.0.is_nan() || point.1.is_nan();
        let dots = |points: &[Point], size: u32, opacity: f64| {
            let mut present = points.iter().filter(|point| !is_missing(point));
            present.try_for_each(|point| {
                plot.draw(&Circle::new(place(point), size, colour.mix(opacity).filled()))
            })
        };
        let line = |points: &[Point], width: u32, opacity: f64| {
            points.split(is_missing).try_for_each(|run| match run {
                [] | [_] => dots(run, width, opacity),
                _ => plot.draw(&PathElement::new(
                    run.iter().map(place).collect::<Vec<_>>(),
                    colour.mix(opacity).stroke_width(width),
                )),
            })
        };
        let rule = |ends: [Point; 2]| {
            plot.draw(&plotters::element::DashedPathElement::new(
                ends.iter().map(place),
                12,
                9,
                colour.stroke_width(3),
            ))
        };
        let (least, most) = (f64::NEG_INFINITY, f64::INFINITY);
        match self {
            Self::Line(points) => line(points, if points.len() > 600 { 2 } else { 4 }, 1.0),
            Self::Curve(points) => {
                line(points, 4, 1.0).and_then(|()| dots(points, if points.len() > 40 { 0 } else { 7 }, 1.0))
            }
            Self::Broad(points) => line(points, 9, 0.6),
            Self::Thread(points) => line(points, 1, 0.7),
            Self::Dots(points) => dots(points, if points.len() > 600 { 3 } else { 5 }, 0.55),
            Self::Ribbon(spans) => spans
                .split(|span| span.1.is_nan() || span.2.is_nan())
                .filter(|run| run.len() > 1)
                .try_for_each(|run| {
                    let outline = run
                        .iter()
                        .map(|span| (span.0, span.1))
                        .chain(run.iter().rev().map(|span| (span.0, span.2)));
                    plot.draw(&Polygon::new(
                        outline.map(|point| place(&point)).collect::<Vec<_>>(),
                        colour.mix(0.2).filled(),
                    ))
                }),
            Self::Vertical(at) => rule([(*at, least), (*at, most)]),
            Self::Horizontal(at) => rule([(least, *at), (most, *at)]),
            Self::Bands(bands) => bands.iter().try_for_each(|&[from, to]| {
                plot.draw(&Rectangle::new(
                    [place(&(from, most)), place(&(to, least))],
                    colour.mix(0.18).filled(),
                ))
            }),
        }
    }
}
