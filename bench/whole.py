"""Whole processes on one core: accuracy beside speed, and the time to the first line."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from pathlib import Path
from statistics import mean, median

from common import bare, paired_ratio, print_table, read_lines, run, take_turns
from interfaces import Interfaces, Work
from matplotlib import pyplot
from torch_peer import TorchPeer
from workloads import lines_of, unmarked

Command = Sequence[str | Path]

JIEBA = """
import sys, jieba
for line in sys.stdin:
    print(" ".join(jieba.cut(line.rstrip())))
"""
KIWI = """
import sys, kiwipiepy
kiwi = kiwipiepy.Kiwi(num_workers=1)
for line in sys.stdin:
    print(kiwi.space(line.rstrip(), reset_whitespace=True))
"""
FIRST_CALL = """
import time
start = time.perf_counter()
import {0}
{0}.{1}("南京市长江大桥")
milliseconds = 1e3 * (time.perf_counter() - start)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(milliseconds, int(peak) / 1024)
"""
# The slow segmenters get every this many lines.
STRIDE = 16
# Twenty of the peers' batches.
CLASSICAL_CHARACTERS = 81_920


def pipe(command: Command, path: Path) -> None:
    with path.open("rb") as file:
        quiet = subprocess.DEVNULL
        subprocess.run(command, stdin=file, stdout=quiet, stderr=quiet, check=True)


@dataclass
class Timed:
    work: Work
    characters: int
    # The same on the first line alone, if it has a start to pay for.
    first_line: Work | None = None


def process(interfaces: Interfaces, command: Command, lines: list[str]) -> Timed:
    text, first = interfaces.file_of("\n".join(lines)), interfaces.file_of(lines[0])
    return Timed(partial(pipe, command, text), sum(map(len, lines)), partial(pipe, command, first))


def print_speeds(job: str, contenders: Mapping[str, Timed]) -> dict[str, float]:
    seconds = take_turns({name: own.work for name, own in contenders.items()}, 11, budget=90)
    starts = {name: own.first_line for name, own in contenders.items() if own.first_line}
    first = take_turns(starts, rounds=3, budget=90)
    speeds = {
        name: [own.characters / one for one in seconds[name]] for name, own in contenders.items()
    }
    leader = next(iter(speeds))

    def row(name: str, own: list[float]) -> list[str]:
        speed, ratio = round(median(own), -3), paired_ratio(speeds[leader], own)
        start = f"{median(first[name]) * 1e3:,.1f}" if name in first else ""
        return [name, f"{speed:,.0f}", f"{ratio:.2f}", start]

    heads = [f"`{job}`", "characters a second", f"speed of {leader} over it", "first line, ms"]
    print_table(heads, starmap(row, speeds.items()))
    return {name: median(own) for name, own in speeds.items()}


def print_cost_of_words(plain: Timed, with_words: Timed) -> None:
    assert with_words.first_line
    runs = {"plain": plain.work, "words": with_words.work, "load": with_words.first_line}
    times = take_turns(runs, rounds=11, budget=120)
    loaded = [whole - load for whole, load in zip(times["words"], times["load"])]
    shares = [f"{paired_ratio(times['plain'], own):.2f}" for own in (loaded, times["words"])]
    print_table(
        ["a million words", "load, s", "speed kept once loaded", "with the load"],
        [["zh", f"{median(times['load']):.2f}", *shares]],
    )


def print_punctuators(corpora: Path, interfaces: Interfaces) -> None:
    text = "\n".join(unmarked(lines_of(corpora, "lzh/test/paper1.*")))[:CLASSICAL_CHARACTERS]
    command: Command = [interfaces.judou.binary, "punctuate", "--threads", "1"]
    lzh = process(interfaces, command, text.split("\n"))
    peers = TorchPeer(interfaces.judou).in_batches(interfaces.folder, len(text))
    timed = {name: Timed(work, len(text)) for name, work in peers.items()}
    print_speeds("punctuate", {"lzh": lzh, **timed})


def print_accuracy(
    corpora: Path, interfaces: Interfaces, tools: Mapping[str, Command]
) -> dict[str, float]:
    def f1(path: Path, name: str) -> float:
        names = ["--split-names"] if path.parent.name == "pku" and "zh" in name else []
        found = run([*tools[name], *names], bare(read_lines(path)))
        return interfaces.judou.figures(["eval", path, "-"], found)["f1"]

    paths = sorted(corpora.glob("zh/*/test.txt.xz"))
    rows = {path.parent.name: [f1(path, name) for name in tools] for path in paths}
    rows["mean"] = [mean(column) for column in zip(*rows.values())]
    print_table(
        ["word F1", *tools], ([name, *(f"{own:.2f}" for own in row)] for name, row in rows.items())
    )
    return dict(zip(tools, rows["mean"]))


def save_plot(path: Path, accuracy: Mapping[str, float], speeds: Mapping[str, float]) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": ""})
    figure, axes = pyplot.subplots(figsize=(6, 3.4), layout="constrained")
    for name, f1 in accuracy.items():
        axes.plot(speeds[name], f1, "o", color="tab:blue" if "zh" in name else "tab:gray")
        label = f"judou {name}" if "zh" in name else name
        axes.annotate(label, (speeds[name], f1), (0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="characters a second, one core", ylabel="mean word F1, 15 sets")
    axes.margins(0.15)
    figure.savefig(path, metadata={"Date": None})


def print_segmenters(corpora: Path, interfaces: Interfaces, plot: Path | None) -> None:
    zh: Command = [interfaces.judou.binary, "segment", "--threads", "1"]
    run([interfaces.peers, "train-vaporetto", corpora])
    raw = lines_of(corpora, "zh/raw/*.xz")
    scored: dict[str, tuple[Command, list[str]]] = {
        "zh": (zh, 5 * raw),
        "zh-accurate": ([*zh, "--model", "zh-accurate"], raw[::STRIDE]),
        "jieba-rs": ([interfaces.peers, "jieba-rs"], 5 * raw),
        "vaporetto": ([interfaces.peers, "vaporetto"], 5 * raw),
        "jieba": ([sys.executable, "-c", JIEBA], raw[::STRIDE]),
    }
    words: Command = ["--dict", interfaces.dictionary]
    others: dict[str, tuple[Command, list[str]]] = {
        "zh, two threads": ([*zh[:-1], "2"], 5 * raw),
        "zh, a million words": ([*zh, *words], 5 * raw),
        "jieba-rs, a million words": ([interfaces.peers, "jieba-rs", *words], 5 * raw),
    }
    accuracy = print_accuracy(corpora, interfaces, {name: own[0] for name, own in scored.items()})
    timed = {name: process(interfaces, *own) for name, own in (scored | others).items()}
    speeds = print_speeds("segment", timed)
    print_cost_of_words(timed["zh"], timed["zh, a million words"])
    if plot:
        save_plot(plot, accuracy, speeds)


def print_tables(corpora: Path, interfaces: Interfaces, plot: Path | None) -> None:
    print_segmenters(corpora, interfaces, plot)
    judou, korean = interfaces.judou.binary, bare(lines_of(corpora, "ko/test/*.xz"))
    spacers = {
        "ko": process(interfaces, [judou, "space", "--reset", "--threads", "1"], korean),
        "Kiwi": process(interfaces, [sys.executable, "-c", KIWI], korean),
    }
    print_speeds("space", spacers)
    print_punctuators(corpora, interfaces)

    def first_call(module: str, call: str) -> list[str]:
        outputs = [run([sys.executable, "-c", FIRST_CALL.format(module, call)]) for _ in range(5)]
        best = min(tuple(map(float, output[0].split())) for output in outputs)
        return [module, *(f"{figure:.0f}" for figure in best)]

    calls = [first_call("judou", "segment"), first_call("rjieba", "cut")]
    print_table(["Python's import and first call", "ms", "MB"], calls)
