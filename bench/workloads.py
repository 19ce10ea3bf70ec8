"""The texts that speed is measured on, and a dictionary of a million words."""

import random
from collections.abc import Iterable
from pathlib import Path

from common import bare, read_lines

# The characters in one call.
SIZES = {"query": 10, "paragraph": 200, "book": 100_000, "ten books": 1_000_000}
WORDS = 1_000_000


def lines_of(corpora: Path, *patterns: str) -> list[str]:
    paths = [path for pattern in patterns for path in sorted(corpora.glob(pattern))]
    return [line for path in paths for line in read_lines(path)]


def calls(lines: Iterable[str], size: str, volume: int) -> list[str]:
    """Texts of one size, with `volume` characters in all or else only one. Books keep their lines."""
    length = SIZES[size]
    text = ("\n" if "book" in size else "").join(lines)[: max(volume, length)]
    return [text[start : start + length] for start in range(0, len(text) - length + 1, length)]


def segment_columns(corpora: Path) -> dict[str, list[str]]:
    def is_mixed(line: str) -> bool:
        return 0.15 < sum(map(str.isascii, line)) / max(len(line), 1) < 0.7

    news = lines_of(corpora, "zh/raw/news.*")
    others = {
        "chat": lines_of(corpora, "zh/raw/dialogue*", "zh/raw/shopping.*"),
        "traditional": lines_of(corpora, "zh/raw/wikipedia_trad.*"),
        "mixed Latin": list(filter(is_mixed, lines_of(corpora, "zh/raw/tech.*", "zh/raw/sci*"))),
    }
    columns = {size: calls(news, size, 1_000_000) for size in SIZES}
    return columns | {name: calls(lines, "paragraph", 1_000_000) for name, lines in others.items()}


def space_columns(corpora: Path) -> dict[str, list[str]]:
    lines = bare(lines_of(corpora, "ko/test/*.xz", "ko/dev/*.xz"))
    return {size: calls(lines, size, 50_000) for size in SIZES}


def punctuate_columns(corpora: Path) -> dict[str, list[str]]:
    lines = unmarked(lines_of(corpora, "lzh/train/notes_tales.*")[:50_000])
    return {size: calls(lines, size, 20_000) for size in SIZES}


def unmarked(lines: Iterable[str]) -> list[str]:
    return ["".join(filter(str.isalpha, line)) for line in lines]


def million_words(corpora: Path) -> list[str]:
    """Every listed word, so that nearly all of a text matches, and then compounds of them."""
    fields = (line.split() for line in lines_of(corpora, "zh/lexicon/*.xz"))
    listed, rng = sorted({field[0] for field in fields if field}), random.Random(0)
    words = dict.fromkeys(listed)
    while len(words) < WORDS:
        words["".join(rng.choices(listed, k=2))[: rng.randint(3, 8)]] = None
    return list(words)
