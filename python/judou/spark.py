"""The three jobs as Spark column functions, for Spark 4.1 or later.

The model and the user words travel with the query, so only the driver needs their files.
"""

from collections.abc import Iterator
from typing import Any

import pyarrow
from pyspark.sql import Column
from pyspark.sql.functions import arrow_udf
from pyspark.sql.types import ArrayType, StringType

from ._tools import Punctuator, Segmenter, Spacer, Tool


def segment(column: Column | str, **options: Any) -> Column:
    """The words of each row, as an array. The options are those of `judou.Segmenter`."""
    return _function(Segmenter(**options), ArrayType(StringType()))(column)


def space(column: Column | str, **options: Any) -> Column:
    """Each row with its spaces mended. The options are those of `judou.Spacer`."""
    return _function(Spacer(**options), StringType())(column)


def punctuate(column: Column | str, **options: Any) -> Column:
    """Each row with punctuation. The options are those of `judou.Punctuator`."""
    return _function(Punctuator(**options), StringType())(column)


def _function(tool: Tool[Any], result_type: Any) -> Any:
    def judou(batches: Iterator[pyarrow.Array]) -> Iterator[pyarrow.Array]:
        for batch in batches:
            # Spark already runs a task on each core.
            yield tool.column(batch, threads=1)

    return arrow_udf(judou, result_type)
