//! One query's fit: from its normal equations if they are well conditioned, and otherwise from its rows.

use nalgebra::{DMatrix, DVector};

use super::{
    TunedSmap,
    frame::{Frame, Query, RANK_TOLERANCE},
    moments::pairs,
};

/// The least share of a column's weight that the columns before it may leave unexplained. The normal
/// equations then lose about six digits at most.
const WELL_CONDITIONED: f64 = 1e-6;
/// With less weight than this in all, the weights that were rounded to zero would have mattered.
const LEAST_WEIGHT: f64 = 1e-150;

/// A plane through each target: its height at `anchor`, and its slopes in the states' own coordinates.
struct Planes {
    anchor: DVector<f64>,
    heights: DVector<f64>,
    slopes: DMatrix<f64>,
}

/// Writes, for each target, the forecast, the intercept and the slopes.
pub(super) fn fit(frame: &Frame, query: &Query, sums: &[f64], smap: TunedSmap, out: &mut [f64]) {
    if query.eligible == 0 {
        return;
    }
    match from_sums(frame, sums, smap.options.ridge) {
        Some(planes) => write(frame, query, &planes, out),
        None => fit_among(frame, query, eligible_rows(frame, query), smap, out),
    }
}

/// As [`fit`], from these positions in the frame alone, each with its distance.
pub(super) fn fit_among(
    frame: &Frame,
    query: &Query,
    rows: Vec<(usize, f64)>,
    smap: TunedSmap,
    out: &mut [f64],
) {
    if let Some(planes) = from_rows(frame, rows, smap) {
        write(frame, query, &planes, out);
    }
}

fn eligible_rows(frame: &Frame, query: &Query) -> Vec<(usize, f64)> {
    let (states, dim) = (&frame.states, frame.states.ncols());
    let distance =
        |row: usize| (0..dim).map(|c| (states[(row, c)] - query.state[c]).powi(2)).sum::<f64>().sqrt();
    (0..query.window.start).chain(query.window.end..states.nrows()).map(|row| (row, distance(row))).collect()
}

fn write(frame: &Frame, query: &Query, planes: &Planes, out: &mut [f64]) {
    let offset = &query.state - &planes.anchor;
    for (target, (out, &(level, unit))) in out.chunks_mut(offset.len() + 2).zip(&frame.targets).enumerate() {
        let (height, slopes) = (level + planes.heights[target], planes.slopes.column(target));
        out[0] = (height + slopes.dot(&offset)) * unit;
        out[1] = (height - slopes.dot(&planes.anchor)) * unit;
        out[2..].iter_mut().zip(slopes).for_each(|(out, slope)| *out = slope * unit);
    }
}

fn from_sums(frame: &Frame, sums: &[f64], ridge: f64) -> Option<Planes> {
    let unknowns = frame.unknowns();
    let (mut normal, mut sides) =
        (DMatrix::zeros(unknowns, unknowns), DMatrix::zeros(unknowns, frame.targets.len()));
    for ((row, column), &sum) in pairs(frame).zip(sums) {
        *if row < unknowns { &mut normal[(row, column)] } else { &mut sides[(column, row - unknowns)] } = sum;
    }
    for (at, penalty) in (1..).zip(&frame.penalties) {
        normal[(at, at)] += ridge * sums[0] * penalty;
    }
    let factor = normal.cholesky().filter(|_| sums[0] > LEAST_WEIGHT)?;
    let keeps_enough =
        |at: usize| factor.l_dirty()[(at, at)].powi(2) > WELL_CONDITIONED * sums[at * (at + 3) / 2];
    (0..unknowns).all(keeps_enough).then(|| {
        factor.solve_mut(&mut sides);
        let slopes = &frame.whitening * sides.rows(1, unknowns - 1);
        Planes { anchor: frame.centre.clone(), heights: sides.row(0).transpose(), slopes }
    })
}

/// By QR and a singular value decomposition, about the weighted mean.
fn from_rows(frame: &Frame, mut rows: Vec<(usize, f64)>, smap: TunedSmap) -> Option<Planes> {
    let (theta, ridge) = (smap.theta, smap.options.ridge);
    let (states, dim, count) = (&frame.states, frame.states.ncols(), frame.targets.len());
    let targets = frame.design.columns(frame.unknowns(), count);
    let mean = rows.iter().map(|row| row.1).sum::<f64>() / rows.len() as f64;
    let &(nearest, least) = rows.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    // A common factor changes nothing, and this one keeps the weights from underflowing.
    rows.iter_mut()
        .for_each(|row| row.1 = if mean > 0.0 { (theta * ((least - row.1) / mean)).exp() } else { 1.0 });
    rows.retain(|row| row.1 > f64::EPSILON * f64::EPSILON);

    let value = |row: usize, column: usize| {
        if column < dim { states[(row, column)] } else { targets[(row, column - dim)] }
    };
    let total: f64 = rows.iter().map(|row| row.1 * row.1).sum();
    let centre = DVector::from_fn(dim + count, |column, _| {
        let origin = value(nearest, column);
        origin
            + rows.iter().map(|&(row, weight)| weight * weight * (value(row, column) - origin)).sum::<f64>()
                / total
    });
    // Rows of zeros make sure that the factor is square.
    let penalised = if ridge > 0.0 { dim } else { 0 };
    let mut system =
        DMatrix::from_fn((rows.len() + penalised).max(dim + count), dim + count, |at, column| {
            let scale = frame.scale.get(column).unwrap_or(&1.0);
            rows.get(at).map_or(0.0, |&(row, weight)| weight * (value(row, column) - centre[column]) * scale)
        });
    for coordinate in 0..penalised {
        system[(rows.len() + coordinate, coordinate)] = (ridge * total).sqrt();
    }
    let factor = system.qr().unpack_r();
    let svd = factor.view((0, 0), (dim, dim)).try_svd(true, true, f64::EPSILON, 10_000)?;
    let floor = RANK_TOLERANCE * svd.singular_values.max();
    let slopes =
        DMatrix::from_diagonal(&frame.scale) * svd.solve(&factor.view((0, dim), (dim, count)), floor).ok()?;
    Some(Planes { anchor: centre.rows(0, dim).into(), heights: centre.rows(dim, count).into(), slopes })
}
