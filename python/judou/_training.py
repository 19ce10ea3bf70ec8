"""Adaptation, discovery and evaluation. Each returns what its command prints with `--json`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import Any

from . import _native
from ._loading import Path, gather_words, load_model, model_source
from ._tools import Segmenter, Tool

# A file; or its lines, as strings; or several files, as `pathlib.Path`s.
Text = Path | Iterable[str] | Iterable[os.PathLike[str]]


@contextmanager
def _files(text: Text, name: str) -> Iterator[list[Path]]:
    items = iter([text] if isinstance(text, str | os.PathLike) else text)
    first = next(items, None)
    if first is None or first is text or isinstance(first, os.PathLike):
        yield [] if first is None else [first, *items]
        return
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, name)
        # With a byte order mark, the `encoding` of other files does not apply to this one.
        with open(path, "w", encoding="utf-8-sig", newline="") as file:
            for line in chain([first], items):
                if not isinstance(line, str):
                    raise TypeError(f"{name}: expected a string, not {type(line).__name__}")
                file.write(line.rstrip("\r\n") + "\n")
        yield [path]


def _parsed(report: str) -> Any:
    import json

    return json.loads(report)


def adapt(
    model: Path,
    output: Path,
    *,
    words: Iterable[str] = (),
    dictionary: Path | Iterable[Path] = (),
    dictionary_encoding: str = "utf-8",
    corpus: Text = (),
    raw: Text = (),
    format: str | None = None,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Fits `model` to terms, labelled text or raw text, and saves the new one as `output`."""
    terms = gather_words(words, (), dictionary, dictionary_encoding)
    with _files(corpus, "corpus") as corpora, _files(raw, "raw") as raws:
        if not (corpora or raws or any(terms)):
            raise ValueError("there are no words, no corpus and no raw text to adapt with")
        report = _native.adapt(model, output, terms, corpora, raws, (format, encoding))
    return dict(_parsed(report))


def discover(
    text: Text,
    *,
    model: Path = "zh",
    min_count: int | None = None,
    min_score: float | None = None,
    encoding: str = "utf-8",
) -> list[dict[str, Any]]:
    """The words of a raw text that the model does not know or cuts apart, best first."""
    if min_count is not None and not 2 <= min_count <= 255:
        raise ValueError("min_count must be from 2 to 255")
    if min_score is not None and not 0 <= min_score <= 1:
        raise ValueError("min_score must be from 0 to 1")
    loaded = load_model(model_source(model))
    with _files(text, "text") as files:
        return list(_parsed(_native.discover(loaded, files, encoding, min_count, min_score)))


def evaluate(
    gold: Text,
    tool: Tool[Any] | None = None,
    *,
    predicted: Text | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Scores `tool`, by default `Segmenter()`, or another program's output for that tool's job."""
    with ExitStack() as stack:

        def one_file(text: Text, name: str) -> Path:
            files = stack.enter_context(_files(text, name))
            if len(files) != 1:
                raise ValueError(f"{name} must be one file, or some lines")
            return files[0]

        found = None if predicted is None else one_file(predicted, "predicted")
        engine = (tool or Segmenter())._engine
        report = _native.evaluate(engine, one_file(gold, "gold"), found, (format, encoding))
    return dict(_parsed(report))
