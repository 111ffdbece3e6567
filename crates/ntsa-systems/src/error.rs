//! Errors, and the limits that they enforce.

/// The most values (samples × variables) that one call generates: 800 MB.
pub const MAX_VALUES: usize = 100_000_000;

/// The most map iterations or integration steps that one call takes, transient included.
pub const MAX_STEPS: u64 = 1_000_000_000;

/// An orbit has diverged once any variable exceeds this in magnitude.
pub const MAX_MAGNITUDE: f64 = 1e9;

/// Why a series could not be generated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller stopped the work.
    #[error("cancelled")]
    Cancelled,
    /// The text names no system or noise.
    #[error("unknown {kind} `{name}`; choose from: {}", known.join(", "))]
    UnknownName {
        /// `"system"` or `"noise"`.
        kind: &'static str,
        /// The name given.
        name: String,
        /// The names accepted.
        known: Vec<&'static str>,
    },
    /// The system has no parameter of this name.
    #[error("{system} has no parameter `{name}`; it has: {}", known.join(", "))]
    UnknownParameter {
        /// The system's name.
        system: &'static str,
        /// The name given.
        name: String,
        /// The system's parameters.
        known: Vec<&'static str>,
    },
    /// The settings after a noise's name could not be read.
    #[error("cannot read the settings in `{text}`; write them like `{example}`")]
    NoiseSettings {
        /// The text given.
        text: String,
        /// The same noise with its default settings.
        example: String,
    },
    /// A parameter, a noise setting or the noise level is out of range.
    #[error("`{name}` is {value:?}, but must be {expected}")]
    InvalidParameter {
        /// The setting's name.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The values accepted.
        expected: &'static str,
    },
    /// The sampling step does not suit the system.
    #[error("the sampling step of {system} is {step:?}, but must be {expected}")]
    InvalidStep {
        /// The system's name.
        system: &'static str,
        /// The step given.
        step: f64,
        /// The steps accepted.
        expected: &'static str,
    },
    /// The initial state does not have one value for each variable.
    #[error("the initial state of {system} has length {found}, but must have length {expected}")]
    StartLength {
        /// The system's name.
        system: &'static str,
        /// The number of variables.
        expected: usize,
        /// The number of values given.
        found: usize,
    },
    /// An initial state or a series holds NaN or an infinity.
    #[error("the {input} holds {value} at index {index}; every value must be finite")]
    NotFinite {
        /// `"initial state"` or `"series"`.
        input: &'static str,
        /// The first position at fault, from 0.
        index: usize,
        /// The value there.
        value: f64,
    },
    /// The output would exceed [`MAX_VALUES`].
    #[error("{samples} samples of width {variables} exceed the limit of {limit} values")]
    TooManyValues {
        /// The samples requested.
        samples: usize,
        /// The values in each sample.
        variables: usize,
        /// [`MAX_VALUES`].
        limit: usize,
    },
    /// The run would exceed [`MAX_STEPS`].
    #[error(
        "{system} would take {steps:.2e} internal steps, over the limit of {limit}; \
         reduce the samples, the sampling step or the transient"
    )]
    TooManySteps {
        /// The system's name.
        system: &'static str,
        /// The steps needed.
        steps: f64,
        /// [`MAX_STEPS`].
        limit: u64,
    },
    /// The orbit passed [`MAX_MAGNITUDE`] or stopped being a number.
    #[error(
        "{system} diverged: {variable} reached {value:.2e} by time {time:.6}; \
         check the parameters and the initial state"
    )]
    Diverged {
        /// The system's name.
        system: &'static str,
        /// The first variable out of bounds.
        variable: &'static str,
        /// Its value.
        value: f64,
        /// The time since the initial state, transient included.
        time: f64,
    },
    /// The flow changes too quickly for RK4 to follow at a reasonable cost.
    #[error(
        "{system} changes too fast to integrate by time {time:.6}, with steps down to {substep:.2e}; \
         check the parameters and the initial state"
    )]
    TooStiff {
        /// The system's name.
        system: &'static str,
        /// The integration step at which the attempt was abandoned.
        substep: f64,
        /// The time since the initial state, transient included.
        time: f64,
    },
    /// Adding the noise could overflow `f64`.
    #[error("noise of level {level:?} could overflow a series that reaches {largest:e}")]
    NoiseOverflow {
        /// The level given.
        level: f64,
        /// The largest magnitude in the series.
        largest: f64,
    },
}

pub(crate) fn check_size(samples: usize, variables: usize) -> Result<(), Error> {
    if samples.saturating_mul(variables) > MAX_VALUES {
        return Err(Error::TooManyValues { samples, variables, limit: MAX_VALUES });
    }
    Ok(())
}

pub(crate) fn check_finite(input: &'static str, values: &[f64]) -> Result<(), Error> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(Error::NotFinite { input, index, value: values[index] }),
        None => Ok(()),
    }
}

pub(crate) fn require(ok: bool, name: &'static str, value: f64, expected: &'static str) -> Result<(), Error> {
    if ok { Ok(()) } else { Err(Error::InvalidParameter { name, value, expected }) }
}
