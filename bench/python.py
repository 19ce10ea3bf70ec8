"""The Python package beside rjieba and jieba, on one core.

python.py CORPORA      needs judou, rjieba, jieba and pyarrow
"""

import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jieba
import judou
import judou.jieba
import pyarrow
import rjieba
from common import race, read_lines, run

FIRST_CALL = """
import time
start = time.perf_counter()
import {0}
{0}.{1}("南京市长江大桥")
milliseconds = 1e3 * (time.perf_counter() - start)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(milliseconds, int(peak) / 1024)
"""
# jieba gets every this many lines, since it is slow.
JIEBA_STRIDE = 32
# As Spark's Arrow batches have.
BATCH_ROWS = 10_000


def each(cut: Callable[[Any], object], lines: list[Any]) -> None:
    deque(map(cut, lines), maxlen=0)


def speeds(lines: list[str]) -> dict[str, float]:
    segmenter, column, few = judou.Segmenter(), pyarrow.array(lines), lines[::JIEBA_STRIDE]
    batches = [column[at : at + BATCH_ROWS] for at in range(0, len(lines), BATCH_ROWS)]
    contenders: dict[str, Callable[[], object]] = {
        "`judou.segment`": partial(each, judou.segment, lines),
        "`judou.jieba.lcut`": partial(each, judou.jieba.lcut, lines),
        "`Segmenter.stream`": lambda: deque(segmenter.stream(lines, threads=1), maxlen=0),
        "`Segmenter.column`": partial(each, partial(segmenter.column, threads=1), batches),
        "rjieba": partial(each, rjieba.cut, lines),
        "jieba": partial(each, jieba.lcut, few),
    }
    return {
        name: sum(map(len, few if name == "jieba" else lines)) / seconds / 1e6
        for name, seconds in race(contenders).items()
    }


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    paths = sorted(Path(sys.argv[1]).glob("zh/raw/*.xz"))
    lines = [line for path in paths for line in read_lines(path)]
    text = "".join(lines)
    whole, short = speeds(lines), speeds([text[at : at + 10] for at in range(0, len(text), 10)])
    print("| millions of characters a second | lines as they are | lines of 10 characters |")
    print("|---|--:|--:|")
    for name in whole:
        print(f"| {name} | {whole[name]:.2f} | {short[name]:.2f} |")
    print("\n| import and first call | ms | MB |\n|---|--:|--:|")
    for module, call in [("judou", "segment"), ("rjieba", "cut")]:
        outputs = [run([sys.executable, "-c", FIRST_CALL.format(module, call)]) for _ in range(5)]
        milliseconds, megabytes = min(tuple(map(float, output[0].split())) for output in outputs)
        print(f"| {module} | {milliseconds:.0f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
