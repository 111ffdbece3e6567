//! The built-in predictors, by name.

use std::{fmt, sync::Arc};

use crate::{Error, Kernel, Linear, Predictor, Simplex, Smap, SmapOptions};

/// How a forecast is made from the library.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "method", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Method {
    /// The weighted mean of the nearest states' targets. See [`Simplex`].
    #[default]
    Simplex,
    /// A locally weighted linear fit. See [`Smap`].
    Smap {
        /// By default the one of [`THETAS`](crate::THETAS) with the lowest leave-one-out error in the library.
        theta: Option<f64>,
    },
    /// One linear model of the state. See [`Linear`].
    Linear,
    /// A smooth map of the state. See [`Kernel`].
    Kernel,
    /// A blend of fitted models, which choose their own state. It names the results of
    /// [`auto_forecast`](crate::auto_forecast).
    Auto,
    /// The caller's own [`predictor`](crate::ForecastOptions::predictor).
    Own,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Simplex => f.write_str("simplex"),
            Self::Smap { theta: None } => f.write_str("S-map"),
            Self::Smap { theta: Some(theta) } => write!(f, "S-map, theta {theta}"),
            Self::Linear => f.write_str("linear"),
            Self::Kernel => f.write_str("kernel"),
            Self::Auto => f.write_str("auto"),
            Self::Own => f.write_str("your own predictor"),
        }
    }
}

impl Method {
    /// S-map's θ, once it is given or chosen.
    pub fn theta(self) -> Option<f64> {
        if let Self::Smap { theta } = self { theta } else { None }
    }

    pub(crate) fn check_takes(self, smap: SmapOptions) -> Result<(), Error> {
        if matches!(self, Self::Smap { .. }) || smap == SmapOptions::default() {
            return Ok(());
        }
        Err(Error::Unsupported("only S-map takes a ridge or a number of neighbours"))
    }

    /// The predictor that it names, for instance for a [`scan`](crate::scan). S-map must have its θ.
    pub fn predictor(self) -> Result<Arc<dyn Predictor + Send>, Error> {
        self.predictor_with(SmapOptions::default())
    }

    /// As [`predictor`](Self::predictor), with options that only S-map may have.
    pub fn predictor_with(self, smap: SmapOptions) -> Result<Arc<dyn Predictor + Send>, Error> {
        self.check_takes(smap)?;
        match self {
            Self::Simplex => Ok(Arc::new(Simplex)),
            Self::Smap { theta: Some(theta) } => Ok(Arc::new(Smap { theta }.with(smap))),
            Self::Smap { theta: None } => Err(Error::Unsupported("S-map needs a theta to be a predictor")),
            Self::Linear => Ok(Arc::new(Linear)),
            Self::Kernel => Ok(Arc::new(Kernel)),
            Self::Auto => Err(Error::Unsupported("the method auto is no predictor; call auto_forecast")),
            Self::Own => Err(Error::Unsupported("the method is your own predictor, but none was given")),
        }
    }
}
