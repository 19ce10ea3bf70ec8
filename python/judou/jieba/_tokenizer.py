"""jieba's `Tokenizer`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from .. import _native
from .._loading import Path, Words, load_engine, load_model, model_source

_SURROGATE = re.compile("([\ud800-\udfff])")

Span = tuple[str, int, int]


def strdecode(sentence: Any) -> str:
    """Bytes are UTF-8, or else GBK. Anything else raises `AttributeError`, as in jieba."""
    if isinstance(sentence, str):
        return sentence
    try:
        return str(sentence.decode("utf-8"))
    except UnicodeDecodeError:
        return str(sentence.decode("gbk", "ignore"))


def _around_surrogates(cut: Callable[[str], list[str]], text: str) -> list[str]:
    """A lone surrogate cannot reach the engine, so it is a token of its own."""
    try:
        return cut(text)
    except UnicodeEncodeError:
        parts = enumerate(_SURROGATE.split(text))
        return [word for index, part in parts for word in ([part] if index % 2 else cut(part))]


class Tokenizer:
    """Threads may share one, also while words are added. It pickles with its words."""

    def __init__(self, dictionary: Path | None = None, *, model: Path = "zh") -> None:
        self._model = model_source(model)
        self._main_words: dict[str, bool] = {}
        # The frequency of each user word. Only whether it is 0 matters.
        self._frequencies: dict[str, int] = {}
        self._changes = 0
        self._built: tuple[int, _native.Engine] | None = None
        self.user_word_tag_tab: dict[str, str] = {}
        self.dictionary: str | None = None
        if dictionary is not None:
            self.set_dictionary(dictionary)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_built": None}

    def _engine(self) -> _native.Engine:
        # No lock, which a fork could inherit held: an engine says which changes it has seen.
        built, changes = self._built, self._changes
        if built is None or built[0] != changes:
            user_words = {word: count > 0 for word, count in self._frequencies.copy().items()}
            engine = load_engine(self._model, Words.of(self._main_words | user_words))
            built = self._built = changes, engine.segmenter(False, False, False)
        return built[1]

    def initialize(self, dictionary: Path | None = None) -> None:
        if dictionary is not None:
            self.set_dictionary(dictionary)
        self._engine()

    def check_initialized(self) -> None:
        self._engine()

    def set_dictionary(self, dictionary_path: Path) -> None:
        """Takes its words of two or more characters as user words. The model stays."""
        entries = _native.read_dictionary(dictionary_path, "utf-8")
        self._main_words = {word: is_wanted for word, is_wanted in entries if len(word) > 1}
        self.dictionary = os.path.abspath(dictionary_path)
        self._changes += 1

    def load_userdict(self, f: Path | Iterable[str] | Iterable[bytes]) -> None:
        if isinstance(f, str | os.PathLike):
            entries = _native.read_dictionary(f, "utf-8")
        else:
            lines = (line.encode() if isinstance(line, str) else line for line in f)
            joined = b"".join(line if line.endswith(b"\n") else line + b"\n" for line in lines)
            entries = _native.parse_dictionary(str(getattr(f, "name", "dictionary")), joined)
        self._frequencies.update({word: int(is_wanted) for word, is_wanted in entries})
        self._changes += 1

    def add_word(
        self, word: str | bytes, freq: int | str | None = None, tag: str | None = None
    ) -> None:
        word = strdecode(word).strip()
        if word:
            _native.check_word(word)
            self._frequencies[word] = 1 if freq is None else int(freq)
            if tag:
                self.user_word_tag_tab[word] = tag
            self._changes += 1

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """The frequency that joins a string, or that parts a sequence of parts."""
        if isinstance(segment, str):
            frequency = max(self.get_FREQ(segment, 0), 1)
            if tune:
                self.add_word(segment, frequency)
            return int(frequency)
        parts = [strdecode(part) for part in segment]
        if tune:
            self.del_word("".join(parts))
            for part in parts:
                # They say where the word breaks, which a single character cannot.
                if len(part) > 1:
                    self.suggest_freq(part, tune)
        return 0

    def get_FREQ(self, k: str, d: Any = None) -> Any:
        """What `add_word` was given; or else 1 for a word that is known, and `d` for others."""
        if k in self._frequencies:
            return self._frequencies[k]
        return 1 if self._main_words.get(k) or load_model(self._model).knows(k) else d

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        cut = self._all_words if cut_all else self._engine().run_keeping_whitespace
        return _around_surrogates(cut, strdecode(sentence))

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        yield from self.lcut(sentence, cut_all)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return [word for word, _, _ in self.tokenize(strdecode(sentence), "search")]

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[Span]:
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str, since offsets count characters")  # noqa: TRY004
        parts = {} if mode == "default" else self._parts(unicode_sentence)
        start = 0
        for word in self.lcut(unicode_sentence):
            yield from parts.get(start, ())
            yield word, start, start + len(word)
            start += len(word)

    def _parts(self, text: str) -> dict[int, list[Span]]:
        """By the start of each word: its parts of two characters, then those of three."""
        parts = {}
        for _, group in groupby(
            self._engine().spans(_SURROGATE.sub(" ", text), False), itemgetter(0)
        ):
            (_, word_start, _), *inner = group
            if inner:
                parts[word_start] = [
                    (text[start:end], start, end)
                    for length in (2, 3)
                    for _, start, end in inner
                    if end - start == length
                ]
        return parts

    def _all_words(self, text: str) -> list[str]:
        words: list[str] = []
        done = 0
        for _, start, end in self._engine().spans(text, True):
            words += [*text[done:start], text[start:end]]
            done = max(done, end)
        return [*words, *text[done:]]
