//! One kernel regression from a window of samples to the samples that follow it.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::{Mat, MatRef, Par};

use super::axes::principal_axes;
use super::kernel::{Centres, Kernel, dot};

/// The choices that make a member.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Design {
    /// The samples in the window.
    pub span: usize,
    /// The oldest sample of the window counts `exp(-fading)` times as much as the newest.
    pub fading: f64,
    /// The most principal components of the window that the state keeps.
    pub dim: usize,
    /// Each component is divided by this power of its standard deviation.
    pub whitening: f64,
    /// The kernel's length, in root mean square sizes of the state.
    pub length: f64,
    pub kernel: Kernel,
    pub ridge: f64,
    /// The samples that are predicted at once.
    pub block: usize,
}

/// A fitted [`Design`].
#[derive(Debug, Clone)]
pub(super) struct Member {
    pub design: Design,
    /// A column for each coordinate of the state, with its weights on the window, oldest first.
    axes: Mat<f64>,
    centres: Centres,
    /// A column for each sample of the block, with a weight for each centre.
    weights: Mat<f64>,
}

impl Member {
    /// Fits the windows of `series` that end at `rows`, and also the first `trial_rows` of them alone.
    ///
    /// The leading block of a Cholesky factor is the factor of the leading block, so the second fit is free.
    pub fn fit(design: Design, series: &[f64], rows: &[usize], trial_rows: usize) -> Option<(Self, Self)> {
        let windows: Vec<&[f64]> = rows.iter().map(|&row| &series[row + 1 - design.span..=row]).collect();
        let axes = principal_axes(design, 1, &windows)?;
        let states =
            Mat::from_fn(axes.ncols(), rows.len(), |axis, row| dot(axes.col_as_slice(axis), windows[row]));
        let centres = Centres::new(design.kernel, &states);
        let mut factor = centres.gram(&states, design.ridge);
        let mut memory =
            MemBuffer::new(cholesky_in_place_scratch::<f64>(rows.len(), Par::Seq, Default::default()));
        let (lower, stack) = (factor.as_mut(), MemStack::new(&mut memory));
        cholesky_in_place(lower, Default::default(), Par::Seq, stack, Default::default()).ok()?;

        let solve = |count: usize| {
            let lower: MatRef<f64> = factor.as_ref().submatrix(0, 0, count, count);
            let mut weights = Mat::from_fn(count, design.block, |row, step| series[rows[row] + 1 + step]);
            solve_lower_triangular_in_place(lower, weights.as_mut(), Par::Seq);
            solve_upper_triangular_in_place(lower.transpose(), weights.as_mut(), Par::Seq);
            Self { design, axes: axes.clone(), centres: centres.clone(), weights }
        };
        Some((solve(rows.len()), solve(trial_rows)))
    }

    /// The state at the end of `past`, which holds at least a window.
    pub fn state(&self, past: &[f64]) -> Vec<f64> {
        let window = &past[past.len() - self.design.span..];
        (0..self.axes.ncols()).map(|axis| dot(self.axes.col_as_slice(axis), window)).collect()
    }

    /// The block that follows `past`, which holds at least a window. `scratch` saves allocating.
    pub fn predict<'a>(&'a self, past: &[f64], scratch: &'a mut Vec<f64>) -> impl Iterator<Item = f64> + 'a {
        self.centres.evaluate(&self.state(past), 0, scratch);
        (0..self.design.block).map(|step| dot(self.weights.col_as_slice(step), scratch))
    }

    /// The slope of the next sample along each sample of the window, newest first.
    pub fn slopes(&self, past: &[f64]) -> Vec<f64> {
        let gradient = self.centres.gradient(&self.state(past), self.weights.col_as_slice(0));
        let slope = |i: usize| gradient.iter().enumerate().map(|(axis, g)| g * self.axes[(i, axis)]).sum();
        (0..self.design.span).rev().map(slope).collect()
    }
}
