//! A matrix's columns as plain slices.

use nalgebra::DMatrix;

pub(crate) fn columns(matrix: &DMatrix<f64>) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
    (0..matrix.ncols()).map(|column| &matrix.as_slice()[column * matrix.nrows()..][..matrix.nrows()])
}

pub(crate) fn columns_mut(matrix: &mut DMatrix<f64>) -> impl Iterator<Item = &mut [f64]> {
    let rows = matrix.nrows().max(1);
    matrix.as_mut_slice().chunks_mut(rows)
}
