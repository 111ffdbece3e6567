use nalgebra::DMatrix;
use ntsa_embedding::Term;

use super::method::Method;
use crate::{Skill, SmapOptions};

/// The result of [`forecast`](crate::forecast). Matrices have a row for each origin and a column for each target.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Forecast {
    /// The origins whose state is complete and whose target row, `horizon` later, exists.
    pub origins: Vec<usize>,
    /// The targets' values; NaN where missing.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub observed: DMatrix<f64>,
    /// The forecasts; NaN where a query had too few eligible rows.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub predicted: DMatrix<f64>,
    /// Their variance, if the predictor gives one. For simplex, it is that of the neighbours' targets.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub variance: Option<DMatrix<f64>>,
    /// If the predictor gives them, as S-map does, one matrix for each target: the intercept, then the slope
    /// along each term. They relate the transformed series, in the series' own units.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub coefficients: Option<Vec<DMatrix<f64>>>,
    /// Half the width of each prediction interval, if one was asked for. It rests on the latest 1,000 errors
    /// known at the origin, beginning with leave-one-out errors of the library; NaN with too few.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::by_row"))]
    pub margins: Option<DMatrix<f64>>,
    /// The scores. Centred groups are scored without their means.
    pub skill: Skill,
    /// The scores, on the same rows, of the forecast that nothing changes. It needs a positive horizon.
    pub persistence: Option<Skill>,
    /// What was given or chosen.
    pub settings: Settings,
    /// The queries that had too few eligible rows.
    pub left_out: usize,
}

/// The settings that a forecast was made with.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Settings {
    /// Coordinates of each variable, or in all if terms were given.
    pub dim: usize,
    /// The lag; none if terms were given.
    pub lag: Option<usize>,
    /// The coordinates of a state.
    pub terms: Vec<Term>,
    /// The method, with its θ.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub method: Method,
    /// S-map's ridge and neighbours.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub smap: SmapOptions,
    /// The horizon.
    pub horizon: isize,
    /// The Theiler window.
    pub theiler: usize,
    /// The complete states with a target in the library.
    pub library_rows: usize,
}
