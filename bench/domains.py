"""What `adapt` and `discover` gain on the domain test sets.

domains.py CORPORA JUDOU
"""

import csv
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import Judou, bare, read_lines

NEW_WORD_SETS = ["novel_dl", "novel_fr", "zx", "dermatology", "patent"]
HELD_OUT_BOOK = "史通"  # which `lzh` has not learnt from


class Bench:
    def __init__(self, corpora: Path, judou: Judou, folder: Path) -> None:
        self.corpora, self.judou, self.folder = corpora, judou, folder

    def read(self, name: str) -> list[str]:
        return read_lines(self.corpora / f"{name}.txt.xz")

    def book(self, name: str) -> list[str]:
        with (self.corpora / "lzh/INDEX.tsv").open(encoding="utf-8") as index:
            row = next(row for row in csv.DictReader(index, delimiter="\t") if row["book"] == name)
        lines = read_lines(self.corpora / "lzh" / row["file"])
        return lines[int(row["first_line"]) - 1 : int(row["last_line"])]

    def file(self, name: str, lines: list[str]) -> Path:
        path = self.folder / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    def f1(self, gold: list[str], *options: str | Path) -> float:
        found = self.judou.figures(["eval", self.file("gold", gold), *options])
        return found.get("f1") or found["break_f1"]

    def adapt(
        self, row: str, model: str, option: str, lines: list[str], gold: list[str], *scoring: str
    ) -> None:
        adapted, start = self.folder / "adapted", time.perf_counter()
        self.judou.run(["adapt", "--from", model, option, self.file("input", lines), "-o", adapted])
        seconds = time.perf_counter() - start
        before, after = (self.f1(gold, "--model", own, *scoring) for own in (model, adapted))
        removed = 100 * (after - before) / (100 - before)
        print(f"| {row} | {before:.2f} | {after:.2f} | {removed:.0f}% | {seconds:.1f} |")

    def listed(self, min_frequency: int, *further: str) -> set[str]:
        """The words of CC-CEDICT, of jieba from a frequency on, and of further lists."""
        names = ["cedict.*", *further]
        paths = [path for name in names for path in self.corpora.glob(f"zh/lexicon/{name}")]
        words = {word for path in paths for line in read_lines(path) for word in line.split()[:1]}
        entries = map(str.split, self.read("zh/lexicon/jieba"))
        return words | {word for word, frequency, *_ in entries if int(frequency) >= min_frequency}

    def adaptation(self) -> None:
        print("| adapted with | F1 before | after | errors removed | seconds |")
        print("|---|--:|--:|--:|--:|")
        for name in ("zx", "legal", "medical"):
            train, test = self.read(f"zh/{name}/train"), self.read(f"zh/{name}/test")
            if name == "legal":
                seen = set(bare(train))
                test = [line for line, text in zip(test, bare(test)) if text not in seen]
            self.adapt(f"`{name}/train`", "zh", "--corpus", train, test)

        train, test = self.read("zh/zx/train"), self.read("zh/zx/test")
        self.adapt("the first 200 lines of `zx/train`", "zh", "--corpus", train[:200], test)
        counts = Counter(word for line in train for word in line.split())
        for lists, lacking in [
            (self.listed(0, "thuocl_*"), "any list"),
            (self.listed(11), "`zh`'s lists"),
        ]:
            terms = [word for word, count in counts.items() if count >= 3 and word not in lists]
            self.adapt(
                f"{len(terms)} terms of `zx/train`, not in {lacking}", "zh", "--dict", terms, test
            )
            pku = self.read("zh/pku/test")
            self.adapt("the same, on `pku/test`", "zh", "--dict", terms, pku, "--split-names")
        for name in ("dermatology", "patent"):
            raw, test = self.read(f"zh/{name}/unlabelled"), self.read(f"zh/{name}/test")
            self.adapt(f"raw `{name}` text", "zh", "--raw", raw, test)

        for name in ("tales", "ud-gsd"):
            train, test = self.read(f"ko/train/{name}"), self.read(f"ko/test/{name}")
            self.adapt(f"`ko`: `{name}`", "ko", "--corpus", train, test)
        book = self.book(HELD_OUT_BOOK)
        half = len(book) // 2
        self.adapt(f"`lzh`: half of {HELD_OUT_BOOK}", "lzh", "--corpus", book[:half], book[half:])

    def discovery(self) -> None:
        print("\n| set | words found | F1 before | with them |\n|---|--:|--:|--:|")
        judged: list[tuple[float, bool]] = []
        for name in NEW_WORD_SETS:
            gold = self.read(f"zh/{name}/test")
            text, unlabelled = bare(gold), self.corpora.glob(f"zh/{name}/unlabelled.*")
            found = self.judou.run(["discover", "--json", "-", *unlabelled], text)
            scores = {entry["word"]: entry["score"] for entry in map(json.loads, found)}
            after = self.f1(gold, "--dict", self.file("words", list(scores)))
            print(f"| {name} | {len(scores)} | {self.f1(gold):.2f} | {after:.2f} |")

            whole, cut = "\n".join(text), "\n".join(self.judou.run(["segment"], text))
            words = {word for line in gold for word in line.split()}
            judged += [
                (score, word in words)
                for word, score in scores.items()
                if whole.count(word) > cut.count(word)
            ]
        best = sorted(judged, key=lambda entry: -entry[0])[:100]
        right = sum(is_word for _, is_word in best)
        print(f"\nOf the best {len(best)} that `zh` cuts apart in a test text, {right} are words.")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]), Judou(sys.argv[2]), Path(folder))
        bench.adaptation()
        bench.discovery()


if __name__ == "__main__":
    main()
