"""The three jobs as plain functions. For many calls with options, make the object once."""

from functools import cache
from typing import Any

from ._tools import Punctuator, Segmenter, Spacer

_segmenter, _spacer, _punctuator = cache(Segmenter), cache(Spacer), cache(Punctuator)


def segment(text: str, **options: Any) -> list[str]:
    """The words of Chinese text. The options are those of `Segmenter`."""
    segmenter = Segmenter(**options) if options else _segmenter()
    # Past `__call__`, whose frame shows in the time of a short text.
    return segmenter._engine.run(text)  # type: ignore[no-any-return]


def space(text: str, **options: Any) -> str:
    """Korean text with its spaces mended. The options are those of `Spacer`."""
    return (Spacer(**options) if options else _spacer())(text)


def punctuate(text: str, **options: Any) -> str:
    """Classical Chinese with punctuation. The options are those of `Punctuator`."""
    return (Punctuator(**options) if options else _punctuator())(text)
