//! judou's errors as Python's own exceptions.

use std::io;

use judou::Error;
use pyo3::PyErr;
use pyo3::exceptions::{PyFileNotFoundError, PyValueError};

pub(crate) fn raise(error: impl Into<judou_train::Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        judou_train::Error::Judou(Error::Io { cause, .. }) => {
            io::Error::new(cause.kind(), message).into()
        }
        judou_train::Error::Judou(Error::UnknownModel { .. }) => {
            PyFileNotFoundError::new_err(message)
        }
        _ => PyValueError::new_err(message),
    }
}
