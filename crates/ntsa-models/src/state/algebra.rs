//! The few dense operations that the maps need, on one thread so that results do not depend on the pool.

use faer::{
    Accum, Mat, MatMut, MatRef, Par,
    dyn_stack::{MemBuffer, MemStack},
    linalg::{
        cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch},
        matmul::{
            matmul,
            triangular::{self, BlockStructure},
        },
        triangular_inverse::invert_lower_triangular,
    },
};

use crate::Error;

/// `L⁻¹`, where `L Lᵀ` is the symmetric matrix with this lower triangle.
pub(crate) fn inverse_root(mut lower: Mat<f64>) -> Result<Mat<f64>, Error> {
    let size = lower.nrows();
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut scratch);
    cholesky_in_place(lower.as_mut(), Default::default(), Par::Seq, stack, Default::default())
        .map_err(|_| Error::Unsuited("the states are too alike to fit a map to".into()))?;
    let mut inverse = Mat::zeros(size, size);
    invert_lower_triangular(inverse.as_mut(), lower.as_ref(), Par::Seq);
    Ok(inverse)
}

/// The matrix product.
pub(crate) fn product(left: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(left.nrows(), right.ncols());
    matmul(&mut product, Accum::Replace, left, right, 1.0, Par::Seq);
    product
}

/// Adds `Aᵀ A` to the lower triangle of `sum`, where `A` is `rows` and has the given shape.
pub(crate) fn add_gram(sum: MatMut<f64>, rows: MatRef<f64>, shape: BlockStructure) {
    let (lower, left) = (BlockStructure::TriangularLower, rows.transpose());
    triangular::matmul(sum, lower, Accum::Add, left, shape.transpose(), rows, shape, 1.0, Par::Seq);
}

/// `(L Lᵀ)⁻¹ right`, given `L⁻¹`.
pub(super) fn solve(inverse_root: &Mat<f64>, right: &[f64]) -> Vec<f64> {
    let half = product(inverse_root.as_ref(), column(right));
    product(inverse_root.transpose(), half.as_ref()).col_as_slice(0).to_vec()
}

/// A slice seen as a matrix of one column.
pub(crate) fn column(values: &[f64]) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(values, values.len(), 1)
}

/// The dot product, in several running sums so that it vectorises.
#[inline(always)]
pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    const LANES: usize = 8;
    let len = left.len().min(right.len());
    let ((left, left_rest), (right, right_rest)) =
        (left[..len].as_chunks::<LANES>(), right[..len].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in left.iter().zip(right) {
        for ((sum, a), b) in sums.iter_mut().zip(a).zip(b) {
            *sum += a * b;
        }
    }
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The squared length of each row.
pub(super) fn row_squares(matrix: &Mat<f64>) -> Vec<f64> {
    let mut squares = vec![0.0; matrix.nrows()];
    for at in 0..matrix.ncols() {
        squares.iter_mut().zip(matrix.col_as_slice(at)).for_each(|(sum, x)| *sum += x * x);
    }
    squares
}

/// At most `most` ascending positions below `len`: one from each of as many equal stretches, at a place that
/// follows the golden ratio so as not to lock onto a cycle in the data.
pub(crate) fn spread(len: usize, most: usize) -> Vec<usize> {
    let count = len.min(most);
    let pick = |at: usize| {
        let (from, to) = (at * len / count, (at + 1) * len / count);
        from + ((at as f64 * 0.618_033_988_749_895).fract() * (to - from) as f64) as usize
    };
    (0..count).map(pick).collect()
}

/// The listed rows of a matrix.
pub(super) fn select_rows(matrix: MatRef<f64>, rows: &[usize]) -> Mat<f64> {
    Mat::from_fn(rows.len(), matrix.ncols(), |row, at| matrix[(rows[row], at)])
}
