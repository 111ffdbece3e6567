use std::{cell::RefCell, sync::Arc};

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

/// Plans up to this length are kept, if it is a power of two. Keeping every length would grow without end.
const KEPT: usize = 1 << 16;

/// The forward and the inverse transform of `len` real values.
pub fn fourier_plans(len: usize) -> (Arc<dyn RealToComplex<f64>>, Arc<dyn ComplexToReal<f64>>) {
    thread_local!(static PLANNER: RefCell<RealFftPlanner<f64>> = RefCell::default());
    let plan = |plans: &mut RealFftPlanner<f64>| (plans.plan_fft_forward(len), plans.plan_fft_inverse(len));
    if len.is_power_of_two() && len <= KEPT {
        PLANNER.with_borrow_mut(plan)
    } else {
        plan(&mut RealFftPlanner::new())
    }
}
