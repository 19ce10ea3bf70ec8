"""Models and user words as plain values, which pickle, and the engines that are made of them."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from . import _native

Path = str | os.PathLike[str]


class Words(NamedTuple):
    wanted: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()

    @classmethod
    def of(cls, is_wanted: dict[str, bool]) -> "Words":
        return cls(
            tuple(word for word, wanted in is_wanted.items() if wanted),
            tuple(word for word, wanted in is_wanted.items() if not wanted),
        )


def gather_words(
    words: Iterable[str], forbidden: Iterable[str], dictionary: Path | Iterable[Path], encoding: str
) -> Words:
    """Later entries overrule earlier ones: the files, then `words`, then `forbidden`."""
    if isinstance(words, str) or isinstance(forbidden, str):
        raise TypeError("words must be a list of strings; a file goes in `dictionary`")
    is_wanted: dict[str, bool] = {}
    for path in [dictionary] if isinstance(dictionary, str | os.PathLike) else dictionary:
        is_wanted.update(_native.read_dictionary(path, encoding))
    is_wanted.update(dict.fromkeys(words, True))
    is_wanted.update(dict.fromkeys(forbidden, False))
    return Words.of(is_wanted)


def model_source(model: Path) -> str | bytes:
    """An embedded name, or a file's bytes, which unlike its path reach other machines."""
    if isinstance(model, str) and model in _native.Model.embedded_names():
        return model
    return _native.Model.read(model)


@lru_cache(maxsize=8)
def load_model(source: str | bytes) -> _native.Model:
    return _native.Model(source)


@lru_cache(maxsize=8)
def load_engine(source: str | bytes, words: Words) -> _native.Engine:
    """Cached, since a worker unpickles the same tool again for each task."""
    return _native.Engine(load_model(source), words.wanted, words.forbidden)
