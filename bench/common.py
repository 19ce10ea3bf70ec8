"""What the Python benchmarks share: reading corpora, and running and timing judou."""

import json
import lzma
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import truediv
from pathlib import Path
from statistics import median


def read_lines(path: Path) -> list[str]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\r\n") for line in file]


def bare(lines: Iterable[str]) -> list[str]:
    return ["".join(line.split()) for line in lines]


def run(command: Sequence[str | Path], lines: Sequence[str] = ()) -> list[str]:
    """Feeds lines to a command, and returns those that it prints."""
    text = "".join(f"{line}\n" for line in lines).encode()
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr.decode())
    return done.stdout.decode().split("\n")[:-1]


@dataclass
class Judou:
    binary: str

    def run(self, arguments: Sequence[str | Path], lines: Sequence[str] = ()) -> list[str]:
        return run([self.binary, *arguments], lines)

    def figures(
        self, arguments: Sequence[str | Path], lines: Sequence[str] = ()
    ) -> dict[str, float]:
        """What a `judou eval` command reports."""
        return dict(json.loads(self.run([*arguments, "--json"], lines)[0]))


def take_turns(
    contenders: Mapping[str, Callable[[], object]], rounds: int, budget: float
) -> dict[str, list[float]]:
    """The times of each contender. They take turns, so that a slow spell hits them all.
    No round starts after `budget` seconds."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    deadline = time.perf_counter() + budget
    for _ in range(rounds):
        for name, contender in contenders.items():
            start = time.perf_counter()
            contender()
            times[name].append(time.perf_counter() - start)
        if time.perf_counter() > deadline:
            break
    return times


def paired_ratio(these: Iterable[float], those: Iterable[float]) -> float:
    """The median ratio of two contenders' figures in the same round."""
    return float(median(map(truediv, these, those)))


def race(
    contenders: Mapping[str, Callable[[], object]], rounds: int = 3, budget: float = float("inf")
) -> dict[str, float]:
    """The least time of each contender."""
    return {name: min(own) for name, own in take_turns(contenders, rounds, budget).items()}


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, each row as soon as it comes."""
    print(f"\n| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
