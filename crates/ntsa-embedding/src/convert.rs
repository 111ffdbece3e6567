//! The containers that a [`Series`] can borrow its samples from.

use nalgebra::{DVector, DVectorView};

use crate::Series;

impl<'a> From<&'a [f64]> for Series<'a> {
    fn from(values: &'a [f64]) -> Self {
        Self::new(values)
    }
}

impl<'a> From<&'a Vec<f64>> for Series<'a> {
    fn from(values: &'a Vec<f64>) -> Self {
        Self::new(values)
    }
}

impl<'a, const LEN: usize> From<&'a [f64; LEN]> for Series<'a> {
    fn from(values: &'a [f64; LEN]) -> Self {
        Self::new(values)
    }
}

impl<'a> From<&'a DVector<f64>> for Series<'a> {
    fn from(values: &'a DVector<f64>) -> Self {
        Self::new(values.as_slice())
    }
}

/// A column of a matrix, or a stretch of a vector.
impl<'a> From<DVectorView<'a, f64>> for Series<'a> {
    fn from(values: DVectorView<'a, f64>) -> Self {
        Self::new(values.data.into_slice())
    }
}

impl<'a> From<&DVectorView<'a, f64>> for Series<'a> {
    fn from(values: &DVectorView<'a, f64>) -> Self {
        Self::from(*values)
    }
}

#[cfg(feature = "ndarray")]
mod from_ndarray {
    use ndarray::{ArrayBase, ArrayRef1, ArrayView1, Data, Ix1};

    use crate::{Error, Series};

    /// Fails unless the samples lie side by side in memory, oldest first.
    impl<'a> TryFrom<ArrayView1<'a, f64>> for Series<'a> {
        type Error = Error;

        fn try_from(values: ArrayView1<'a, f64>) -> Result<Self, Error> {
            values.to_slice().map(Self::new).ok_or(Error::NotContiguous { stride: values.strides()[0] })
        }
    }

    impl<'a> TryFrom<&'a ArrayRef1<f64>> for Series<'a> {
        type Error = Error;

        fn try_from(values: &'a ArrayRef1<f64>) -> Result<Self, Error> {
            Self::try_from(values.view())
        }
    }

    impl<'a, S: Data<Elem = f64>> TryFrom<&'a ArrayBase<S, Ix1>> for Series<'a> {
        type Error = Error;

        fn try_from(values: &'a ArrayBase<S, Ix1>) -> Result<Self, Error> {
            Self::try_from(values.view())
        }
    }
}
