"""The accuracy of Korean spacing, from no spaces and from damaged ones.

space.py CORPORA JUDOU [--split dev] [--model FILE]
"""

import argparse
import random
from pathlib import Path
from statistics import mean

from common import Judou, print_table, read_lines, run

COLUMNS = ["F1, `--reset`", "F1, no spaces", "lines kept", "slips mended", "F1, a tenth flipped"]


def gaps_of(line: str) -> tuple[str, set[int]]:
    """A line's characters, and the number of them before each of its spaces."""
    words = line.split()
    return "".join(words), {len("".join(words[:count])) for count in range(1, len(words))}


def flipped(line: str, gaps: set[int]) -> str:
    text, spaces = gaps_of(line)
    spaces ^= gaps
    return "".join(" " * (place in spaces) + character for place, character in enumerate(text))


def score_set(judou: Judou, space: list[str], path: Path) -> list[float]:
    gold, rng = read_lines(path), random.Random(0)
    lengths = [len(gaps_of(line)[0]) for line in gold]

    def f1(options: list[str], lines: list[str]) -> float:
        return judou.figures(["eval", path, "-"], run([*space, *options], lines))["f1"]

    slips = [rng.randrange(1, length) for length in lengths]
    mended = run(space, [flipped(line, {slip}) for line, slip in zip(gold, slips)])
    tenths = [{gap for gap in range(1, length) if rng.random() < 0.1} for length in lengths]
    bare = [line.replace(" ", "") for line in gold]
    return [
        f1(["--reset"], bare),
        f1([], bare),
        100 * mean(line == kept for line, kept in zip(gold, run(space, gold))),
        100
        * mean(
            (slip in gaps_of(line)[1]) == (slip in gaps_of(found)[1])
            for line, found, slip in zip(gold, mended, slips)
        ),
        f1([], [flipped(line, gaps) for line, gaps in zip(gold, tenths)]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("judou", type=Judou)
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default="ko")
    options = parser.parse_args()
    space = [options.judou.binary, "space", "--model", options.model]
    paths = sorted((options.corpora / "ko" / options.split).glob("*.txt.xz"))

    rows = {path.name.split(".")[0]: score_set(options.judou, space, path) for path in paths}
    rows["mean"] = [mean(column) for column in zip(*rows.values())]
    print_table(
        ["set", *COLUMNS], ([name, *(f"{own:.2f}" for own in row)] for name, row in rows.items())
    )


if __name__ == "__main__":
    main()
