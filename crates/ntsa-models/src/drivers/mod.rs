//! Whether one series' past improves forecasts of another, given the rest: a nonlinear Granger test.
//!
//! For each target:
//!
//! 1. **Its own model.** A regression forecasts it from a trend, the seasons, and curves and products of its own
//!    latest samples. Terms enter one at a time, while they help.
//! 2. **Its parents.** The few sources that clearly improve that forecast enter too, as in PCMCI (Runge et al. 2019).
//! 3. **Weights.** Each forecast counts by the inverse of its expected error, and wild errors are drawn in.
//! 4. **A test of each source**, against the model chosen without it. Straight, curved and multiplying effects
//!    are tried at each delay, and the p-value allows for them all.
//!
//! A smooth series says little new from one sample to the next, so it is also tested over a longer step.
//!
//! ```
//! use ntsa_models::drivers::{Panel, PanelOptions};
//!
//! // The first drives the second.
//! let orbit = ntsa_systems::System::CoupledLogistic.simulate(300, &Default::default())?;
//! let series = [0, 1].map(|at| orbit.variable(at).unwrap().into());
//! let panel = Panel::new(&series, &PanelOptions::default())?;
//! assert!(panel.effects_on(1)?[0].as_ref().is_ok_and(|effect| effect.p_value < 1e-10));
//! assert!(panel.effects_on(0)?[1].as_ref().is_ok_and(|effect| effect.p_value > 0.05));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chance;
mod columns;
mod effect;
mod fit;
mod menu;
mod model;
mod own;
mod panel;
mod question;
mod rows;
mod search;
mod seasons;
mod signal;
mod sketch;
mod source;
mod spline;
mod weighting;

pub use effect::{Effect, Sign};
pub use panel::{Panel, PanelOptions};
pub use sketch::surprises;
