"""The three jobs as objects."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from . import _native
from ._columns import run_column
from ._loading import Path, Words, gather_words, load_engine, model_source

Result = TypeVar("Result")

# What `stream` takes from its input at a time: enough for all cores, and little memory.
_STREAM_CHARACTERS = 1 << 18
_STREAM_TEXTS = 1 << 12


class Token(NamedTuple):
    """A word, which is `text[start:end]`, and the probability that it is right."""

    text: str
    start: int
    end: int
    confidence: float


class Change(NamedTuple):
    """A space to put in at `start`, or the spaces of `text[start:end]` to take out."""

    edit: Literal["insert", "delete"]
    start: int
    end: int
    confidence: float


class Mark(NamedTuple):
    """A mark to put in at `start`, with the probabilities of a break and of this very mark."""

    mark: str
    start: int
    break_confidence: float
    mark_confidence: float


class Tool(Generic[Result]):
    """Immutable, so threads may share one. It pickles with its model and its user words."""

    _engine: _native.Engine
    _state: tuple[str | bytes, Words, tuple[Any, ...]]
    # The engine's method that takes the options.
    _job: str

    def __getstate__(self) -> tuple[Any, ...]:
        source, words, options = self._state
        return source, tuple(words), options

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        source, words, options = state[0], Words(*map(tuple, state[1])), tuple(state[2])
        self._engine = getattr(load_engine(source, words), self._job)(*options)
        self._state = source, words, options

    def __call__(self, text: str) -> Result:
        """The result for one text, which may have many lines."""
        return self._engine.run(text)  # type: ignore[no-any-return]

    def batch(self, texts: Iterable[str], *, threads: int | None = None) -> list[Result]:
        """The result for each text, on all cores unless `threads` says otherwise."""
        return self._engine.batch(list(_many(texts)), _thread_count(threads))

    def stream(self, texts: Iterable[str], *, threads: int | None = None) -> Iterator[Result]:
        """As `batch`, but lazily and in flat memory. It reads a few thousand texts ahead."""
        taken: list[str] = []
        characters = 0
        for text in _many(texts):
            taken.append(text)
            characters += len(text) if isinstance(text, str) else _STREAM_CHARACTERS
            if characters >= _STREAM_CHARACTERS or len(taken) >= _STREAM_TEXTS:
                yield from self.batch(taken, threads=threads)
                taken, characters = [], 0
        yield from self.batch(taken, threads=threads)

    def column(self, texts: Any, *, threads: int | None = None) -> Any:
        """As `batch`, from a pandas, Polars or Arrow column to one of its kind. Nulls stay."""
        return run_column(lambda column: self._engine.column(column, _thread_count(threads)), texts)


def _many(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("expected many texts; for one, call the object itself")
    return texts


def _thread_count(threads: int | None) -> int:
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError("threads must be from 1 to 1024")
    return threads or 0


class Segmenter(Tool[list[str]]):
    """Cuts Chinese text into words. Whitespace parts words, and is not one itself.

    `words` come out whole and `forbidden` ones never do. `dictionary` is a file of them in jieba's
    format, or several. The other options are those of `judou segment`.
    """

    _job = "segmenter"

    def __init__(
        self,
        model: Path = "zh",
        *,
        words: Iterable[str] = (),
        forbidden: Iterable[str] = (),
        dictionary: Path | Iterable[Path] = (),
        dictionary_encoding: str = "utf-8",
        force: bool = False,
        split_names: bool = False,
        search: bool = False,
    ) -> None:
        entries = gather_words(words, forbidden, dictionary, dictionary_encoding)
        self.__setstate__((model_source(model), entries, (force, split_names, search)))

    def tokens(self, text: str) -> list[Token]:
        """The words with their offsets and confidences."""
        return self._engine.details(Token, text)


class Spacer(Tool[str]):
    """Mends the spacing of Korean text. `reset` ignores the spaces that it has."""

    _job = "spacer"

    def __init__(
        self,
        model: Path = "ko",
        *,
        words: Iterable[str] = (),
        forbidden: Iterable[str] = (),
        dictionary: Path | Iterable[Path] = (),
        dictionary_encoding: str = "utf-8",
        reset: bool = False,
    ) -> None:
        entries = gather_words(words, forbidden, dictionary, dictionary_encoding)
        self.__setstate__((model_source(model), entries, (reset,)))

    def changes(self, text: str) -> list[Change]:
        """What is changed, with offsets in the original text."""
        return self._engine.details(Change, text)


class Punctuator(Tool[str]):
    """Adds punctuation to Classical Chinese. The options are those of `judou punctuate`."""

    _job = "punctuator"

    def __init__(
        self,
        model: Path = "lzh",
        *,
        words: Iterable[str] = (),
        dictionary: Path | Iterable[Path] = (),
        dictionary_encoding: str = "utf-8",
        breaks_only: bool = False,
        corner_quotes: bool = False,
        threshold: float | None = None,
    ) -> None:
        entries = gather_words(words, (), dictionary, dictionary_encoding)
        self.__setstate__((model_source(model), entries, (breaks_only, corner_quotes, threshold)))

    def marks(self, text: str) -> list[Mark]:
        """What is added, with offsets in the original text."""
        return self._engine.details(Mark, text)
