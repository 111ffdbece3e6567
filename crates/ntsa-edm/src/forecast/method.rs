//! The choice between simplex and S-map.

use std::fmt;

use nalgebra::DMatrix;

use crate::{Error, Library, Predictor, Queries, Simplex, Smap};

/// The values of θ that are tried when none is given.
pub const THETAS: [f64; 12] = [0.0, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0];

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
        /// By default the one of [`THETAS`] with the lowest leave-one-out error within the library.
        theta: Option<f64>,
    },
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Simplex => f.write_str("simplex"),
            Self::Smap { theta: None } => f.write_str("S-map"),
            Self::Smap { theta: Some(theta) } => write!(f, "S-map, theta {theta}"),
        }
    }
}

impl Method {
    /// S-map's θ, once it is given or chosen.
    pub fn theta(self) -> Option<f64> {
        if let Self::Smap { theta } = self { theta } else { None }
    }

    pub(crate) fn smap(self) -> Option<Smap> {
        if let Self::Smap { theta } = self { Some(Smap { theta: theta.unwrap_or(0.0) }) } else { None }
    }

    pub(crate) fn predict(
        self,
        library: &Library,
        targets: &DMatrix<f64>,
        queries: &Queries,
    ) -> Result<DMatrix<f64>, Error> {
        match self.smap() {
            Some(smap) => smap.predict(library, targets, queries),
            None => Simplex.predict(library, targets, queries),
        }
    }
}
