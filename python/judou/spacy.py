"""A spaCy tokenizer, registered as `judou.Tokenizer.v1`."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces

from ._tools import Segmenter

_FORMAT = 1


class Tokenizer:
    """Saves its model and its user words with the pipeline, which then needs no other file."""

    def __init__(self, vocab: Any, **options: Any) -> None:
        self.vocab = vocab
        self._options = options
        self._segmenter: Segmenter | None = None

    @property
    def segmenter(self) -> Segmenter:
        # Made on first use: a saved pipeline's config still names files that may be gone.
        if self._segmenter is None:
            self._segmenter = Segmenter(**self._options)
        return self._segmenter

    def __call__(self, text: str) -> Doc:
        words, spaces = get_words_and_spaces(self.segmenter(text), text)
        return Doc(self.vocab, words=words, spaces=spaces)

    def pipe(self, texts: Iterable[str], batch_size: int = 0) -> Iterator[Doc]:
        return map(self, texts)

    def to_bytes(self, **_: Any) -> bytes:
        return bytes(srsly.msgpack_dumps([_FORMAT, self.segmenter.__getstate__()]))

    def from_bytes(self, data: bytes, **_: Any) -> "Tokenizer":
        version, state = srsly.msgpack_loads(data)
        if version > _FORMAT:
            raise ValueError("this pipeline's tokenizer needs a newer judou")
        segmenter = Segmenter.__new__(Segmenter)
        segmenter.__setstate__(state)
        self._segmenter = segmenter
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "Tokenizer":
        return self.from_bytes(Path(path).read_bytes())


def create_tokenizer(
    model: str = "zh",
    words: list[str] | None = None,
    dictionary: str | None = None,
    force: bool = False,
    split_names: bool = False,
) -> Callable[[Any], Tokenizer]:
    """What `[nlp.tokenizer]` calls, with its keys as the arguments."""
    options = {"model": model, "force": force, "split_names": split_names}
    return lambda nlp: Tokenizer(
        nlp.vocab, words=words or (), dictionary=dictionary or (), **options
    )
