//! The linear map from a window of samples to a state.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};

use super::member::Design;

/// A longer window is first averaged in this many bins, which bounds the cost of its principal components.
const MAX_BINS: usize = 48;
/// Components with less than this share of the first's variance are rounding error.
const NEGLIGIBLE: f64 = 1e-12;

/// The leading principal axes of the faded `windows`, in columns, scaled so that the kernel's length is one.
pub(super) fn principal_axes(design: Design, windows: &[&[f64]]) -> Option<Mat<f64>> {
    let bins = bins(design.span);
    let fade = |bin: &Range<usize>| {
        let age = 1.0 - (bin.start + bin.end) as f64 / (2 * design.span) as f64;
        (-design.fading * age).exp() / (bin.len() as f64).sqrt()
    };
    let fades: Vec<f64> = bins.iter().map(fade).collect();
    let binned = Mat::from_fn(bins.len(), windows.len(), |bin, row| {
        fades[bin] * windows[row][bins[bin].clone()].iter().sum::<f64>()
    });
    let mut moments = Mat::zeros(bins.len(), bins.len());
    matmul(&mut moments, Accum::Replace, &binned, binned.transpose(), 1.0 / windows.len() as f64, Par::Seq);
    let moments = nalgebra::DMatrix::from_fn(bins.len(), bins.len(), |i, j| moments[(i, j)]);
    let eigen = moments.try_symmetric_eigen(f64::EPSILON, 100 * bins.len())?;

    let variances = &eigen.eigenvalues;
    let floor = NEGLIGIBLE * variances.max();
    let mut kept: Vec<usize> = (0..bins.len()).filter(|&axis| variances[axis] > floor).collect();
    kept.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
    kept.truncate(design.dim);
    let size = kept.iter().map(|&axis| variances[axis].powf(1.0 - design.whitening)).sum::<f64>().sqrt();
    let mut axes = Mat::zeros(design.span, kept.len());
    for (column, &axis) in kept.iter().enumerate() {
        let gain = variances[axis].powf(-design.whitening / 2.0) / (size * design.length);
        for (bin, samples) in bins.iter().enumerate() {
            axes.col_as_slice_mut(column)[samples.clone()]
                .fill(gain * fades[bin] * eigen.eigenvectors[(bin, axis)]);
        }
    }
    (!kept.is_empty()).then_some(axes)
}

/// Ranges that cover a window. They widen with age, since the newest samples matter most.
fn bins(span: usize) -> Vec<Range<usize>> {
    let count = span.min(MAX_BINS);
    let age = |edge: usize| edge + (span - count) * edge * edge / (count * count);
    (0..count).map(|bin| span - age(bin + 1)..span - age(bin)).collect()
}
