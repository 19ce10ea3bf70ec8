"""Times each job through each interface, beside the fastest peer, and prints the tables.

speed.py CORPORA [--only REGEX] [--plot FILE]      needs cargo, and the dependency group `bench`

`--only` picks tables and rows, such as `whole`, `kernels`, `space` or `segment Python`.
"""

import argparse
import gc
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median

import kiwipiepy
import whole
import workloads
from common import Judou, paired_ratio, print_table, take_turns
from interfaces import Contender, Interfaces, Task, Work, each
from torch_peer import TorchPeer

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "bench/target/release/examples"
VARIANTS = {
    "": "",
    "words": ", a million words",
    "search": ", search",
    "confidence": ", confidence",
}
# Over HTTP more short calls would only take longer. The slow peers get the start of a long text.
MOST_REQUESTS, MOST_FOR_SLOW_PEERS = 3000, 20_000


@dataclass
class Row:
    name: str
    ours: Contender
    peer: Contender
    most_calls: int | None = None


def segment_rows(interfaces: Interfaces, other_kernels: list[str]) -> Iterator[Row]:
    everything = list(VARIANTS)
    offered: list[tuple[str, Callable[[Task, list[str]], Work], list[str]]] = [
        ("library", interfaces.library, everything + other_kernels),
        ("command", interfaces.command, everything + other_kernels),
        ("Python", interfaces.python, everything),
        ("Arrow", interfaces.arrow, ["", "words", "search"]),
        ("tantivy", interfaces.tantivy, ["", "words"]),
        ("HTTP", interfaces.http, everything),
    ]
    for name, interface, variants in offered:
        for variant in variants:
            peer = Task("segment", variant if variant in VARIANTS else "", is_peer=True)
            yield Row(
                name + VARIANTS.get(variant, f", `{variant}`"),
                partial(interface, Task("segment", variant)),
                partial(interface, peer),
                MOST_REQUESTS if name == "HTTP" else None,
            )


def other_rows(
    interfaces: Interfaces, job: str, peer: Contender, other_kernels: list[str]
) -> Iterator[Row]:
    yield Row("library", partial(interfaces.library, Task(job)), peer)
    for kernel in other_kernels:
        yield Row(f"library, `{kernel}`", partial(interfaces.library, Task(job, kernel)), peer)
    yield Row("command", partial(interfaces.command, Task(job)), peer)
    yield Row("command, confidence", partial(interfaces.command, Task(job, "confidence")), peer)
    yield Row("Python", partial(interfaces.python, Task(job)), peer)
    yield Row("Arrow", partial(interfaces.arrow, Task(job)), peer)
    yield Row("HTTP", partial(interfaces.http, Task(job)), peer, MOST_REQUESTS)


@cache
def kiwi() -> Callable[[str], object]:
    space = partial(kiwipiepy.Kiwi(num_workers=1).space, reset_whitespace=True)
    # Its model is loaded at the first call.
    space("가")
    return space


def head(texts: list[str], characters: int) -> list[str]:
    return [text[:characters] for text in texts[: max(characters // len(texts[0]), 1)]]


def cell(job: str, row: Row, texts: list[str], unit: float) -> str:
    """judou's speed, and how many times the peer's that is in the same round: both medians."""
    ours = texts[: row.most_calls]
    theirs = ours if job == "segment" else head(ours, MOST_FOR_SLOW_PEERS)
    times = take_turns({"ours": row.ours(ours), "theirs": row.peer(theirs)}, rounds=21, budget=2)
    speeds = [sum(map(len, ours)) / seconds for seconds in times["ours"]]
    peers = [sum(map(len, theirs)) / seconds for seconds in times["theirs"]]
    rounded = float(f"{median(speeds) / unit:.3g}")
    return f"{rounded:,g} ({paired_ratio(speeds, peers):.2f})"


def print_cells(corpora: Path, interfaces: Interfaces, is_wanted: Callable[[str], object]) -> None:
    kernels = re.findall(r"avx2|avx512|neon-dot", "\n".join(interfaces.judou.run(["info"])))[1:]
    spacing = other_rows(interfaces, "space", lambda texts: each(kiwi(), texts), kernels)
    marking = other_rows(interfaces, "punctuate", TorchPeer(interfaces.judou).call_by_call, kernels)
    tables = [
        ("segment", "millions", 1e6, segment_rows(interfaces, kernels), workloads.segment_columns),
        ("space", "thousands", 1e3, spacing, workloads.space_columns),
        ("punctuate", "thousands", 1e3, marking, workloads.punctuate_columns),
    ]
    for job, unit_name, unit, rows, columns_of in tables:
        if wanted := [row for row in rows if is_wanted(f"{job} {row.name}")]:
            columns = columns_of(corpora)
            print_table(
                [f"`{job}`, {unit_name} a second", *columns],
                (
                    [row.name, *(cell(job, row, own, unit) for own in columns.values())]
                    for row in wanted
                ),
            )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", type=re.compile, default="")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    for what in (["--locked"], ["--manifest-path", "bench/Cargo.toml", "--examples"]):
        subprocess.run(["cargo", "build", "--quiet", "--release", *what], cwd=ROOT, check=True)
    judou, is_wanted = Judou(str(ROOT / "target/release/judou")), options.only.search

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        words = workloads.million_words(options.corpora)
        interfaces = Interfaces(stack, folder, judou, EXAMPLES / "peers", words)
        # The word list must not slow down the contenders' garbage collections.
        gc.freeze()
        if is_wanted("whole"):
            whole.print_tables(options.corpora, interfaces, options.plot)
        if is_wanted("kernels"):
            subprocess.run([EXAMPLES / "kernels"], check=True)
        interfaces.keep_to_one_core()
        print_cells(options.corpora, interfaces, is_wanted)


if __name__ == "__main__":
    main()
