//! The catalogue of deterministic systems.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::model::Model;
use crate::{coupled, delay, flows, maps};

/// Lists each system once, so that the enum, `ALL` and the look-ups cannot drift apart.
macro_rules! catalogue {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $model:path;)*) => {
        /// A deterministic system with a bounded attractor at its default parameters.
        ///
        /// In the equations, a prime marks the time derivative of a flow and `→` one iteration of a
        /// map. Systems print and parse as their [`name`](Self::name).
        ///
        /// ```
        /// use ntsa_systems::System;
        ///
        /// let system: System = "mackey-glass".parse()?;
        /// assert!(system.is_chaotic() && !system.is_map());
        /// assert!(system.parameters().contains(&("tau", 17.0)));
        /// # Ok::<(), ntsa_systems::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum System {
            $($(#[$doc])* $variant,)*
        }

        impl System {
            /// Every system.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The kebab-case name, such as `"mackey-glass"`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn model(self) -> &'static dyn Model {
                match self {
                    $(Self::$variant => &$model,)*
                }
            }
        }
    };
}

catalogue! {
    /// `x' = sigma (y − x)`, `y' = x (rho − z) − y`, `z' = xy − beta z`.
    Lorenz = "lorenz", flows::LORENZ;
    /// `(x, y) → (1 − a x² + y, b x)`.
    Henon = "henon", maps::HENON;
    /// `x' = −y − z`, `y' = x + a y`, `z' = b + z (x − c)`.
    Rossler = "rossler", flows::ROSSLER;
    /// `x' = beta u / (1 + |u|ⁿ) − gamma x`, where `u = x(t − tau)`.
    ///
    /// The variables are `x` now and a quarter, a half, three quarters and all of the delay ago,
    /// which together embed the default attractor. An initial state gives the same five values, and
    /// the history runs in straight lines between them. `beta` and `gamma` may be from 0 to 10, `n`
    /// from 0 to 100, and `tau` from 0.01 to 1000.
    MackeyGlass = "mackey-glass", delay::MACKEY_GLASS;
    /// `x → r x (1 − x)`.
    ///
    /// The default is `r = 3.9`, because at `r = 4` rounding can put a long orbit on 1 and then on 0
    /// for good.
    Logistic = "logistic", maps::LOGISTIC;
    /// `z → 1 + u z exp(i (phase − kerr / (1 + |z|²)))`, where `z = x + iy`.
    Ikeda = "ikeda", maps::IKEDA;
    /// `x → x (rx − rx x − y_to_x Y)`, `y → y (ry − ry y − x_to_y X)`: the form of Sugihara et al. (2012).
    ///
    /// `X` and `Y` are the values `delay` iterations ago, so a cause at time `t` first shows at
    /// `t + delay + 1`. The delay is a whole number up to 1000, and the history before the start is
    /// constant. By default `x` drives `y`, and `y` has no effect on `x`.
    CoupledLogistic = "coupled-logistic", coupled::COUPLED_LOGISTIC;
    /// `(sin ωt, cos ωt)`, with `ω = omega`. The default period is 10π samples, so no sample repeats.
    Sine = "sine", flows::SINE;
    /// Quasi-periodic: `x = sin ω₁t + sin ω₂t`, `y = cos ω₁t + cos ω₂t`, then `sin ω₂t` and `cos ω₂t`.
    /// The default frequencies are in the golden ratio.
    TwoTorus = "two-torus", flows::TWO_TORUS;
    /// A limit cycle: `x' = v`, `v' = mu (1 − x²) v − x`.
    VanDerPol = "van-der-pol", flows::VAN_DER_POL;
    /// `x' = a (y − x)`, `y' = (c − a − z) x + c y`, `z' = xy − b z`.
    Chen = "chen", flows::CHEN;
    /// The double scroll: `x' = alpha (y − x − f(x))`, `y' = x − y + z`, `z' = −beta y`, where `f` has
    /// slope `m0` for `|x| < 1` and `m1` outside.
    Chua = "chua", flows::CHUA;
    /// `x' = −a x − 4y − 4z − y²`, and cyclically for `y` and `z`.
    Halvorsen = "halvorsen", flows::HALVORSEN;
    /// `x' = sin y − b x`, and cyclically for `y` and `z`.
    Thomas = "thomas", flows::THOMAS;
    /// `x' = −kappa x + (lambda − z) y`, `y' = x`, `z' = y² − z`.
    Rucklidge = "rucklidge", flows::RUCKLIDGE;
    /// `x' = y`, `y' = x (1 − z) − a y`, `z' = x² − b z`.
    ShimizuMorioka = "shimizu-morioka", flows::SHIMIZU_MORIOKA;
    /// `x' = a (f − x) − y² − z²`, `y' = xy − b xz − y + g`, `z' = b xy + xz − z`.
    Lorenz84 = "lorenz84", flows::LORENZ84;
    /// `x' = yz`, `y' = x − y`, `z' = a − xy`.
    SprottB = "sprott-b", flows::SPROTT_B;
    /// `x' = y + z`, `y' = a y − x`, `z' = x² − z`.
    SprottF = "sprott-f", flows::SPROTT_F;
    /// The forced double well: `x' = v`, `v' = x − x³ − damping v + force cos ωt`, with `ω = omega`.
    /// The phase is held as `cos ωt` and `sin ωt`, so that the state is bounded.
    Duffing = "duffing", flows::DUFFING;
    /// A food chain of three species: `x' = x (1 − x) − g`, `y' = g − p − d1 y`, `z' = p − d2 z`, where
    /// `g = a1 xy / (1 + b1 x)` and `p = a2 yz / (1 + b2 y)`.
    HastingsPowell = "hastings-powell", flows::HASTINGS_POWELL;
    /// `(x, y) → (1 − a |x| + y, b x)`.
    Lozi = "lozi", maps::LOZI;
    /// `(x, y) → (x² − y² + a x + b y, 2xy + c x + d y)`.
    Tinkerbell = "tinkerbell", maps::TINKERBELL;
    /// `x → a x exp(−x)`.
    Ricker = "ricker", maps::RICKER;
    /// `x → a x (1 − x²)`.
    Cubic = "cubic", maps::CUBIC;
    /// `(x, y) → (a x − y², (b + x) y)`.
    Burgers = "burgers", maps::BURGERS;
    /// `p → b p + k sin(angle)`, then `angle → angle + p` modulo 2π, using the new `p`.
    DissipativeStandard = "dissipative-standard", maps::DISSIPATIVE_STANDARD;
    /// `(x, y, z) → (a − y² − b z, x, y)`, which stretches in two directions.
    GeneralizedHenon = "generalized-henon", maps::GENERALIZED_HENON;
    /// `(x, y) → (r x (1 − y), x)`.
    DelayedLogistic = "delayed-logistic", maps::DELAYED_LOGISTIC;
}

impl System {
    /// Whether time is discrete.
    pub fn is_map(self) -> bool {
        self.model().step().is_none()
    }

    /// Whether the largest Lyapunov exponent is positive at the default parameters.
    pub fn is_chaotic(self) -> bool {
        !matches!(self, Self::Sine | Self::TwoTorus | Self::VanDerPol)
    }

    /// The names of the variables, in the order of a trajectory's columns.
    pub fn variables(self) -> &'static [&'static str] {
        self.model().variables()
    }

    /// The names of the parameters, with their defaults.
    pub fn parameters(self) -> &'static [(&'static str, f64)] {
        self.model().parameters()
    }

    /// The default time between samples: 1 for a map. Otherwise the first variable peaks every 15 to 55
    /// samples on average.
    pub fn default_step(self) -> f64 {
        self.model().step().unwrap_or(1.0)
    }

    /// The default initial state, which lies in the attractor's basin.
    pub fn default_start(self) -> &'static [f64] {
        self.model().start()
    }
}

impl fmt::Display for System {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for System {
    type Err = Error;

    /// Reads a [`name`](Self::name), in either case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|system| system.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::UnknownName { kind: "system", name: name.into(), known: Self::ALL.map(Self::name).into() }
        })
    }
}
