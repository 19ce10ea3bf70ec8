"""Keywords by TF-IDF."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cache
from operator import itemgetter
from typing import Any, NoReturn

from .. import _native
from .._loading import Path
from . import dt
from .posseg import needs_tags

_OWN_TABLE = os.path.join(os.path.dirname(__file__), "idf.txt.xz")
_ENGLISH = """an and are as at be by can for from has have if in is it not of on one or that the
then this to was we were which will with you"""


def _read_table(path: Path) -> tuple[dict[str, float], float]:
    """Each word's IDF, and their median."""
    table = {}
    for number, line in enumerate(_native.read_text(path).splitlines(), 1):
        if line.strip():
            try:
                word, value = line.strip().rsplit(maxsplit=1)
                table[word] = float(value)
            except ValueError:
                raise ValueError(f"{path}:{number}: expected a word and a number") from None
    if not table:
        raise ValueError(f"{path}: there are no words in it")
    return table, sorted(table.values())[len(table) // 2]


@cache
def _own_table() -> tuple[dict[str, float], float]:
    return _read_table(_OWN_TABLE)


class TFIDF:
    def __init__(self, idf_path: Path | None = None) -> None:
        self.tokenizer = dt
        self.stop_words = set(_ENGLISH.split())
        self._table = None if idf_path is None else _read_table(idf_path)

    @property
    def idf_freq(self) -> dict[str, float]:
        return (self._table or _own_table())[0]

    @property
    def median_idf(self) -> float:
        return (self._table or _own_table())[1]

    def set_idf_path(self, idf_path: Path) -> None:
        self._table = _read_table(idf_path)

    def set_stop_words(self, stop_words_path: Path) -> None:
        lines = _native.read_text(stop_words_path).splitlines()
        self.stop_words.update(line.strip() for line in lines)

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The best words first. A word's weight is its share of the kept words, times its IDF."""
        if allowPOS:
            needs_tags("allowPOS")
        counts = Counter(self.tokenizer.lcut(sentence))
        kept = {word: count for word, count in counts.items() if self._is_kept(word)}
        total, table, median = sum(kept.values()), self.idf_freq, self.median_idf
        weights = ((word, count * table.get(word, median) / total) for word, count in kept.items())
        best = sorted(weights, key=itemgetter(1), reverse=True)[: topK or None]
        return best if withWeight else [word for word, _ in best]

    def _is_kept(self, word: str) -> bool:
        # jieba cuts …… and emoji into single characters, and so never gives them.
        is_word = len(word) > 1 and any(map(str.isalnum, word))
        return is_word and word.lower() not in self.stop_words


def textrank(*_: Any, **__: Any) -> NoReturn:
    needs_tags("textrank")


TextRank = textrank
default_tfidf = TFIDF()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
set_stop_words = default_tfidf.set_stop_words
