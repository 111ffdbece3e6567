//! The radial kernel, and sums of it over the centres.
//!
//! It is a Matérn kernel averaged over a gamma distribution of inverse lengths. The average stays positive
//! definite and as smooth as the Matérn, but needs only a root and a division, which vectorise.

use faer::Mat;
use fearless_simd::dispatch;
use ntsa_neighbors::internal::level;

/// Centres that are handled together.
const LANES: usize = 16;
type Lanes = [f64; LANES];

/// The kernel at the distance `r` is `u⁴ P(r u)`, with `u = 1 / (1 + r)`. These are the coefficients of `P`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Kernel([f64; 5]);

impl Kernel {
    /// From the Matérn kernel of order 5/2.
    pub const MEDIUM: Self = Self([1.0, 4.0, 20.0 / 3.0, 0.0, 0.0]);
    /// From that of order 9/2.
    pub const SMOOTH: Self = Self([1.0, 4.0, 60.0 / 7.0, 80.0 / 7.0, 8.0]);

    #[inline(always)]
    fn at(self, squared_distance: f64) -> f64 {
        let [a, b, c, d, e] = self.0;
        let r = squared_distance.sqrt();
        let u = 1.0 / (1.0 + r);
        let v = r * u;
        (u * u) * (u * u) * (a + v * (b + v * (c + v * (d + v * e))))
    }

    /// The derivative with respect to the distance.
    fn slope(self, r: f64) -> f64 {
        let [a, b, c, d, e] = self.0;
        let u = 1.0 / (1.0 + r);
        let v = r * u;
        let polynomial = a + v * (b + v * (c + v * (d + v * e)));
        let derivative = b + v * (2.0 * c + v * (3.0 * d + v * 4.0 * e));
        u.powi(5) * (u * derivative - 4.0 * polynomial)
    }
}

/// States that each carry a kernel.
#[derive(Debug, Clone)]
pub(super) struct Centres {
    kernel: Kernel,
    dim: usize,
    count: usize,
    /// For each group of centres, a vector for each coordinate.
    groups: Vec<Lanes>,
}

impl Centres {
    /// `states` has a column for each centre, and at least one row.
    pub fn new(kernel: Kernel, states: &Mat<f64>) -> Self {
        let (dim, count) = states.shape();
        let mut groups = vec![[0.0; LANES]; count.div_ceil(LANES) * dim];
        for centre in 0..count {
            for axis in 0..dim {
                groups[centre / LANES * dim + axis][centre % LANES] = states[(axis, centre)];
            }
        }
        Self { kernel, dim, count, groups }
    }

    /// The kernel between `state` and each centre from `first` on, in `values`.
    pub fn evaluate(&self, state: &[f64], first: usize, values: &mut Vec<f64>) {
        values.resize(self.count.next_multiple_of(LANES), 0.0);
        let skipped = first / LANES;
        let (groups, wanted) = (&self.groups[skipped * self.dim..], &mut values[skipped * LANES..]);
        let kernel = self.kernel;
        dispatch!(level(), _ => {
            for (group, values) in groups.chunks_exact(self.dim).zip(wanted.as_chunks_mut::<LANES>().0) {
                let mut squares = [0.0; LANES];
                for (coordinates, x) in group.iter().zip(state) {
                    for lane in 0..LANES {
                        let difference = coordinates[lane] - x;
                        squares[lane] += difference * difference;
                    }
                }
                *values = squares;
            }
            for value in wanted.iter_mut() {
                *value = kernel.at(*value);
            }
        });
        values.truncate(self.count);
    }

    /// The lower triangle of the kernel between all pairs of the `states` that the centres were made from.
    pub fn gram(&self, states: &Mat<f64>, ridge: f64) -> Mat<f64> {
        let mut gram = Mat::zeros(self.count, self.count);
        let mut values = Vec::new();
        for centre in 0..self.count {
            self.evaluate(states.col_as_slice(centre), centre, &mut values);
            values[centre] += ridge;
            gram.col_as_slice_mut(centre)[centre..].copy_from_slice(&values[centre..]);
        }
        gram
    }

    /// The gradient at `state` of the sum of the kernels with these `weights`.
    pub fn gradient(&self, state: &[f64], weights: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; self.dim];
        for (centre, weight) in weights.iter().enumerate() {
            let group = &self.groups[centre / LANES * self.dim..][..self.dim];
            let offsets = || state.iter().zip(group).map(|(x, lanes)| x - lanes[centre % LANES]);
            let r = offsets().map(|offset| offset * offset).sum::<f64>().sqrt();
            if r > 0.0 {
                let pull = weight * self.kernel.slope(r) / r;
                gradient.iter_mut().zip(offsets()).for_each(|(sum, offset)| *sum += pull * offset);
            }
        }
        gradient
    }
}

/// A dot product, summed in the same order on every CPU.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<LANES>(), b[..length].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    dispatch!(level(), _ => {
        for (a, b) in a.iter().zip(b) {
            for lane in 0..LANES {
                sums[lane] += a[lane] * b[lane];
            }
        }
    });
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
