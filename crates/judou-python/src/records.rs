//! Tokens, changes and marks as named tuples.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple, PyType};

use crate::kernel;

/// A named tuple of this `kind` for each of `rows`, which hold only strings and numbers.
pub(crate) fn list<'py>(
    kind: &Bound<'py, PyType>,
    rows: impl Iterator<Item = impl IntoPyObject<'py>>,
) -> PyResult<Bound<'py, PyList>> {
    // Calling `kind` would cost a Python frame for each.
    let py = kind.py();
    let (new, records) =
        (py.get_type::<PyTuple>().getattr(intern!(py, "__new__"))?, PyList::empty(py));
    for row in rows {
        let record = new.call1((kind, row))?.cast_into()?;
        kernel::untrack(&record);
        records.append(record)?;
    }
    Ok(records)
}
