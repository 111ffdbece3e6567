//! Python's arguments as the libraries' types.

use ntsa_edm::{Groups, Pooling, Sampling, Series, SurrogateKind, Term, Transform};
use numpy::PyReadonlyArray1;
use pyo3::{exceptions::PyOverflowError, prelude::*, types::PyDict};

use crate::run::invalid;

/// Contiguous series of one length, where their groups start, and whether those are centred.
#[derive(FromPyObject)]
pub struct Columns<'py>(Vec<PyReadonlyArray1<'py, f64>>, Vec<usize>, bool);

impl Columns<'_> {
    pub fn all(&self) -> PyResult<Vec<Series<'_>>> {
        let groups = Groups::starting_at(&self.1).map_err(invalid)?;
        let pooling = if self.2 { Pooling::Centred } else { Pooling::Raw };
        self.0.iter().map(|values| Ok(Series { values: values.as_slice()?, groups, pooling })).collect()
    }

    pub fn one(&self) -> PyResult<Series<'_>> {
        match self.all()?[..] {
            [only] => Ok(only),
            ref all => Err(invalid(format!("one series is needed, not {}", all.len()))),
        }
    }
}

/// The arguments of a Python function, by name. One that is absent or `None` is left out.
#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)?.filter(|value| !value.is_none()) else { return Ok(None) };
        value.extract().map(Some).map_err(Into::into).map_err(|error: PyErr| {
            let message = format!("{name} cannot be {value}: {}", error.value(self.py()));
            if error.is_instance_of::<PyOverflowError>(self.py()) {
                invalid(message)
            } else {
                PyErr::from_type(error.get_type(self.py()), message)
            }
        })
    }

    pub fn or<T: FromPyObjectOwned<'py>>(&self, name: &str, default: T) -> PyResult<T> {
        Ok(self.get(name)?.unwrap_or(default))
    }

    pub fn need<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.get(name)?.ok_or_else(|| invalid(format!("{name} must be given")))
    }

    /// One of several names, of which the first is the default.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
        let Some(given) = self.get::<String>(name)? else { return Ok(choices[0].1) };
        let names = || choices.iter().map(|choice| format!("'{}'", choice.0)).collect::<Vec<_>>().join(", ");
        let found = choices.iter().find(|choice| choice.0 == given);
        found
            .map(|choice| choice.1)
            .ok_or_else(|| invalid(format!("{name} must be one of {}, not '{given}'", names())))
    }

    /// `None` is everything.
    pub fn sampling(&self, name: &str) -> PyResult<Sampling> {
        Ok(self.get(name)?.map_or(Sampling::All, Sampling::AtMost))
    }

    pub fn transform(&self) -> PyResult<Transform> {
        let [difference, detrend, standardise] =
            ["difference", "detrend", "standardise"].map(|name| self.or(name, false));
        Ok(Transform {
            difference: difference?,
            detrend: detrend?,
            deseason: self.get("deseason")?,
            standardise: standardise?,
        })
    }

    pub fn terms(&self) -> PyResult<Option<Vec<Term>>> {
        let pairs: Option<Vec<[usize; 2]>> = self.get("terms")?;
        Ok(pairs.map(|pairs| pairs.into_iter().map(|[variable, lag]| Term { variable, lag }).collect()))
    }

    pub fn kind(&self) -> PyResult<Option<SurrogateKind>> {
        use SurrogateKind::{Iaaft, Phase, Seasonal, Shuffle};
        let kinds = [
            ("auto", None),
            ("shuffle", Some(Shuffle)),
            ("phase", Some(Phase)),
            ("iaaft", Some(Iaaft)),
            ("seasonal", Some(Seasonal(0.0))),
        ];
        match (self.choice("kind", &kinds)?, self.get("period")?) {
            (None | Some(Seasonal(_)), Some(period)) => Ok(Some(Seasonal(period))),
            (Some(Seasonal(_)), None) | (_, Some(_)) => {
                Err(invalid("kind='seasonal' and a period go together"))
            }
            (kind, None) => Ok(kind),
        }
    }
}
