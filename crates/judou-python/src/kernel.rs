//! Two calls of Python's that PyO3 does not wrap. This is the crate's only module with `unsafe`.

#![allow(unsafe_code)]

use judou::internals::code_of;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

/// The string of some UTF-8. Python's decoder is slower over a Chinese word, which it
/// first takes for ASCII.
#[inline]
pub(crate) fn string<'py>(py: Python<'py>, word: &[u8]) -> Bound<'py, PyAny> {
    let (mut wide, (threes, rest)) = ([0; 8], word.as_chunks());
    let mut is_wide = rest.is_empty() && threes.len() <= wide.len();
    for (wide, &[first, second, third]) in wide.iter_mut().zip(threes) {
        is_wide &= first >> 4 == 0xE;
        *wide = code_of(first, second, third).into();
    }
    if !is_wide {
        return PyString::new(py, &String::from_utf8_lossy(word)).into_any();
    }
    // SAFETY: `wide` has that many characters, and the call returns a new reference.
    unsafe {
        Bound::from_owned_ptr(py, ffi::PyUnicode_FromWideChar(wide.as_ptr(), threes.len() as isize))
    }
}

/// Hides a tuple of strings and numbers from the garbage collector. Python does that by itself,
/// but not for a named one: it would go through all of a book's tokens again and again.
pub(crate) fn untrack(tuple: &Bound<'_, PyTuple>) {
    // SAFETY: a tuple takes part in garbage collection, and may be untracked at any time.
    unsafe { ffi::PyObject_GC_UnTrack(tuple.as_ptr().cast()) }
}
