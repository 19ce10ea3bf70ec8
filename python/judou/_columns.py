"""Hands a column to the engine as Arrow data, and the result back in the caller's own type."""

import sys
from collections.abc import Callable
from typing import Any


def _is_a(value: object, module: str, name: str) -> bool:
    """Imports nothing: a library that is not loaded cannot have made the value."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def run_column(run: Callable[[object], object], texts: Any) -> Any:
    if _is_a(texts, "polars", "Series"):
        return type(texts)(run(texts)).alias(texts.name)
    if _is_a(texts, "pandas", "Series"):
        import pandas
        import pyarrow

        # pandas keeps a column without any text as floats.
        is_blank = texts.dtype.kind == "f" and texts.isna().all()
        column = pyarrow.nulls(len(texts)) if is_blank else pyarrow.array(texts, from_pandas=True)
        results = pandas.arrays.ArrowExtensionArray(pyarrow.chunked_array(run(column)))
        return pandas.Series(results, index=texts.index, name=texts.name)
    if _is_a(texts, "pyarrow", "ChunkedArray"):
        return sys.modules["pyarrow"].chunked_array(run(texts))
    if _is_a(texts, "pyarrow", "Array"):
        results = sys.modules["pyarrow"].chunked_array(run(texts))
        return results.chunk(0) if results.num_chunks == 1 else results.combine_chunks()
    if hasattr(texts, "__arrow_c_stream__") or hasattr(texts, "__arrow_c_array__"):
        return run(texts)
    raise TypeError(f"expected a pandas, Polars or Arrow column, not {type(texts).__name__}")
