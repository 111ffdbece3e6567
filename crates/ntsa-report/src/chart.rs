//! Lines, dots and marks on a pair of axes.

use ntsa_analysis::show::{Chart, Layer, Point, Shape, legible};
use plotters::prelude::*;

use crate::{
    axis::Scale,
    look::{Canvas, Drawn, FONT, GRID, INK, paint},
};

pub(crate) fn draw(described: &Chart, canvas: &Canvas) -> Drawn {
    let extents = || described.layers.iter().flat_map(|layer| extent(&layer.shape));
    let x = Scale::new(&described.x, extents().map(|point| point.0));
    let y = Scale::new(&described.y, extents().map(|point| point.1));
    let (legend, plot) = canvas.split_vertically(44);
    draw_legend(&described.layers, &legend)?;
    let mut builder = ChartBuilder::on(&plot);
    builder.margin_right(40).margin_left(8).x_label_area_size(96).y_label_area_size(140);
    let mut chart = builder.build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(2))
        .axis_style(INK.stroke_width(2))
        .label_style(FONT.into_font().color(&INK))
        .x_labels(10)
        .y_labels(7)
        .x_desc(x.label())
        .y_desc(y.label())
        .draw()?;
    described
        .layers
        .iter()
        .try_for_each(|layer| draw_shape(&layer.shape, chart.plotting_area(), [&x, &y], paint(layer.colour)))
}

/// In one row above the plot, where it covers nothing.
fn draw_legend(layers: &[Layer], canvas: &Canvas) -> Drawn {
    let mut left = 148;
    for Layer { shape, colour, name, .. } in layers.iter().filter(|layer| !layer.name.is_empty()) {
        let (height, opacity) =
            if matches!(shape, Shape::Bands(_) | Shape::Ribbon(_)) { (10, 0.25) } else { (3, 1.0) };
        let name = legible(name, 30);
        canvas.draw(&Rectangle::new(
            [(left, 18 - height), (left + 28, 18 + height)],
            paint(*colour).mix(opacity).filled(),
        ))?;
        canvas.draw_text(&name, &FONT.into_font().color(&INK), (left + 38, 8))?;
        left += 70 + 13 * name.chars().count() as i32;
    }
    Ok(())
}

type Plot<'a, 's> = DrawingArea<SVGBackend<'a>, Cartesian2d<Scale<'s>, Scale<'s>>>;

/// Points that the axes must reach; NaN where it asks nothing of one.
fn extent(shape: &Shape) -> Vec<Point> {
    match shape {
        Shape::Line(points)
        | Shape::Broad(points)
        | Shape::Curve(points)
        | Shape::Thread(points)
        | Shape::Dots(points) => {
            points.iter().copied().filter(|point| point.0.is_finite() && point.1.is_finite()).collect()
        }
        Shape::Ribbon(spans) => spans.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]).collect(),
        Shape::Vertical(x) => vec![(*x, f64::NAN)],
        Shape::Horizontal(y) => vec![(f64::NAN, *y)],
        Shape::Bands(bands) => bands.as_flattened().iter().map(|&x| (x, f64::NAN)).collect(),
    }
}

fn draw_shape(shape: &Shape, plot: &Plot, [x, y]: [&Scale; 2], colour: RGBColor) -> Drawn {
    let place = |&(a, b): &Point| (x.place(a), y.place(b));
    let is_missing = |point: &Point| point.0.is_nan() || point.1.is_nan();
    let dots = |points: &[Point], size: u32, opacity: f64| {
        let mut present = points.iter().filter(|point| !is_missing(point));
        present
            .try_for_each(|point| plot.draw(&Circle::new(place(point), size, colour.mix(opacity).filled())))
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
    match shape {
        Shape::Line(points) => line(points, if points.len() > 600 { 2 } else { 4 }, 1.0),
        Shape::Curve(points) => {
            line(points, 4, 1.0).and_then(|()| dots(points, if points.len() > 40 { 0 } else { 7 }, 1.0))
        }
        Shape::Broad(points) => line(points, 9, 0.6),
        Shape::Thread(points) => line(points, 1, 0.7),
        Shape::Dots(points) => dots(points, if points.len() > 600 { 3 } else { 5 }, 0.55),
        Shape::Ribbon(spans) => spans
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
        Shape::Vertical(at) => rule([(*at, least), (*at, most)]),
        Shape::Horizontal(at) => rule([(least, *at), (most, *at)]),
        Shape::Bands(bands) => bands.iter().try_for_each(|&[from, to]| {
            plot.draw(&Rectangle::new([place(&(from, most)), place(&(to, least))], colour.mix(0.18).filled()))
        }),
    }
}
