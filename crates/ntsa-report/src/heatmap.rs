//! A grid of coloured cells, with a key.

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use ntsa_analysis::show::{Axis, Colour, Heatmap};

use crate::{
    axis::Scale,
    look::{Canvas, Drawn, FONT, GRID, INK, abridged, paint},
    raster,
};

pub(crate) const MOST_LABELS: usize = 14;
/// A map with more cells than this is drawn as a raster.
const MOST_RECTANGLES: usize = 100 * 100;

/// What the canvas cannot draw is written to `markup`, as SVG.
pub(crate) fn draw(map: &Heatmap, canvas: &Canvas, markup: &mut String) -> Drawn {
    let sides = [&map.columns, &map.rows];
    let [columns, rows] = sides.map(|side| side.1.len());
    let key = Axis::from(map.key.as_str());
    let scale = Scale::new(&key, map.values.iter().copied());
    let share_of = |value: f64| (value - scale.range.start) / (scale.range.end - scale.range.start);
    let paint_share =
        |share: f64| paint(Colour::Shade(if map.higher_is_better { share } else { 1.0 - share }));
    let shade = |value: f64| paint_share(share_of(value));

    let longest =
        |axis: usize| sides[axis].1.iter().map(|name| name.chars().count().min(12) as i32).max().unwrap_or(0);
    let is_upright = longest(0) * 15 * columns.min(MOST_LABELS) as i32 > 600;
    let (width, height) = canvas.dim_in_pixel();
    let (left, right, top) = (80 + 14 * longest(1), width as i32 - 200, 16);
    let bottom = height as i32 - if is_upright { 70 + 14 * longest(0) } else { 96 };
    let x = |column: f64| left + (column / columns as f64 * f64::from(right - left)) as i32;
    let y = |row: f64| top + (row / rows as f64 * f64::from(bottom - top)) as i32;
    let corners =
        |column: usize, row: usize| [0.0, 1.0].map(|side| (x(column as f64 + side), y(row as f64 + side)));
    let mut cells = &map.values[..map.values.len().min(columns * rows)];
    if cells.len() > MOST_RECTANGLES {
        let shares = Vec::from_iter(cells.iter().map(|&value| share_of(scale.place(value))));
        let (across, down) = canvas.get_base_pixel();
        let corners = [(across + left, down + top), (across + right, down + bottom)];
        *markup = raster::draw(&shares, columns, corners, paint_share);
        cells = &[];
    }
    for (at, &value) in cells.iter().enumerate() {
        let fill = if value.is_nan() { GRID } else { shade(scale.place(value)) };
        let [(x0, y0), (x1, y1)] = corners(at % columns, at / columns);
        // A little too large, so that no seam shows between cells.
        canvas.draw(&Rectangle::new([(x0, y0), (x1 + 2, y1 + 2)], fill.filled()))?;
        if x1 - x0 >= 70 && y1 - y0 >= 36 && value.abs() < 1000.0 {
            let ink = if fill.1 < 150 { WHITE } else { INK };
            let text = format!("{value:.*}", 4 - (value.abs().log10() as usize + 1).min(4));
            let style = (FONT.0, 25).into_font().color(&ink).pos(Pos::new(HPos::Center, VPos::Center));
            canvas.draw_text(&text, &style, ((x0 + x1) / 2, (y0 + y1) / 2))?;
        }
    }
    if let Some([column, row]) = map.marked {
        let [(x0, y0), (x1, y1)] = corners(column, row);
        canvas.draw(&PathElement::new(
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0), (x1, y0)],
            paint(Colour::Accent).stroke_width(7),
        ))?;
    }

    let write = |text: &str, at: (i32, i32), side: HPos, is_turned: bool| {
        let font = FONT.into_font().transform(if is_turned {
            FontTransform::Rotate270
        } else {
            FontTransform::None
        });
        canvas.draw_text(text, &font.color(&INK).pos(Pos::new(side, VPos::Center)), at)
    };
    let name = |axis: usize, at: usize| abridged(&sides[axis].1[at], 12);
    for column in (0..columns).step_by(columns.div_ceil(MOST_LABELS).max(1)) {
        let (below, side) = if is_upright { (10, HPos::Right) } else { (24, HPos::Center) };
        write(&name(0, column), (x(column as f64 + 0.5), bottom + below), side, is_upright)?;
    }
    for row in (0..rows).step_by(rows.div_ceil(MOST_LABELS).max(1)) {
        write(&name(1, row), (left - 12, y(row as f64 + 0.5)), HPos::Right, false)?;
    }
    write(&sides[0].0, ((left + right) / 2, height as i32 - 24), HPos::Center, false)?;
    write(&sides[1].0, (24, (top + bottom) / 2), HPos::Center, true)?;

    let mut builder = ChartBuilder::on(canvas);
    builder
        .margin_left(right + 24)
        .margin_top(top)
        .margin_bottom(height as i32 - bottom)
        .right_y_label_area_size(146);
    let mut bar = builder.build_cartesian_2d(0.0..1.0, scale.range.clone())?;
    let level =
        |step: i32| scale.range.start + (scale.range.end - scale.range.start) * f64::from(step) / 40.0;
    bar.draw_series((0..40).map(|step| {
        Rectangle::new([(0.0, level(step)), (1.0, level(step + 2))], shade(level(step)).filled())
    }))?;
    let mut ticks = bar.configure_mesh();
    ticks.disable_mesh().y_labels(6).label_style(FONT.into_font().color(&INK)).y_desc(scale.label());
    ticks.y_label_formatter(&|&value| scale.tick(value)).draw()
}
