//! The Lyapunov exponents, from fitted models and the divergence curves together.

use ntsa_edm::{Error, Series};
use ntsa_embedding::{Lyapunov, LyapunovOptions, joint_lyapunov_exponent};

/// The exponents of the state that `columns` make up. `options.dim` counts the delays of each column.
pub(crate) fn measure(columns: &[Series], options: &LyapunovOptions) -> Result<Lyapunov, Error> {
    Ok(joint_lyapunov_exponent(columns, options)?)
}
