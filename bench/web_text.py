"""The table and the plots of the web-text method: segmenters with and without the merge correction.

    web_text.py CORPORA JUDOU FOLDER      needs jieba and matplotlib

Models and vectors are kept in FOLDER, and a second run takes them up again. The vectors learn from
zh/raw as the embedded model cuts it, and from the two training files. λ is chosen on the
development files.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import jieba
from common import Judou, bare, read_lines
from matplotlib import pyplot

RECIPE = Path(__file__).parent / "../recipes/web-text/encoder-decoder.toml"
SETS = {"wtb": 30, "zx": 12}  # with their epochs
FORMS = {"shared": [], "standard": ["--standard"]}
DECODERS = {"encoder-decoder": "attention", "with its own state": "attention_and_own_state"}
THRESHOLDS = [0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99]
FIGURES = ["precision", "recall", "f1"]

Segmenter = Callable[[list[str]], list[str]]
Sweep = dict[float, dict[str, float]]


def train_vectors(judou: Judou, zh: Path, folder: Path) -> dict[str, Path]:
    paths = {form: folder / f"{form}.bin" for form in FORMS}
    if not all(path.exists() for path in paths.values()):
        raw = [line for path in sorted(zh.glob("raw/*.xz")) for line in read_lines(path)]
        background = judou.run(["segment"], raw)
        labelled = [zh / name / "train.txt.xz" for name in SETS]
        for form, options in FORMS.items():
            judou.run(["vectors", "glove", "-", *labelled, "-o", paths[form], *options], background)
    return paths


def segmenters(judou: Judou, zh: Path, name: str, folder: Path) -> dict[str, Segmenter]:
    def of_model(model: str) -> Segmenter:
        return lambda lines: judou.run(["segment", "--model", model], lines)

    found: dict[str, Segmenter] = {
        "jieba": lambda lines: [" ".join(jieba.cut(line)) for line in lines]
    }
    for row, decoder in DECODERS.items():
        settings = f"""network.decoder = "{decoder}"
            training.epochs = {SETS[name]}
            train = [{{ files = "{name}/train.txt.xz" }}]
            dev = [{{ files = "{name}/dev.txt.xz" }}]"""
        output = folder / f"{name}-{decoder}"
        found[row] = of_model(
            judou.run(["train", RECIPE, "--data", zh, "-o", output, "--set", settings])[0]
        )
    return found | {f"`{model}`": of_model(model) for model in ("zh", "zh-accurate")}


def sweep(judou: Judou, gold: Path, words: list[str], vectors: Path, among: list[float]) -> Sweep:
    merge: list[str | Path] = ["segment", "--segmented", "--merge", vectors, "--merge-threshold"]
    return {
        threshold: judou.figures(["eval", gold, "-"], judou.run([*merge, str(threshold)], words))
        for threshold in among
    }


def plot(sweeps: dict[str, Sweep], path: Path) -> None:
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(2, 2, figsize=(8, 5.5), sharex=True, layout="constrained")
    for panel, (title, found) in zip(panels.flat, sweeps.items()):
        for name in FIGURES:
            panel.plot(list(found), [scores[name] for scores in found.values()], ".-", label=name)
        panel.set(title=title, xlabel="λ")
    panels[0][0].legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    zh, judou, folder = Path(sys.argv[1], "zh"), Judou(sys.argv[2]), Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    vectors, sweeps = train_vectors(judou, zh, folder), {}
    print("| set | segmenter | precision | recall | F1 | merged: shared form | standard form |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in SETS:
        dev, test = (zh / name / f"{part}.txt.xz" for part in ("dev", "test"))
        for row, segment in segmenters(judou, zh, name, folder).items():
            dev_words, words = (segment(bare(read_lines(gold))) for gold in (dev, test))
            plain = judou.figures(["eval", test, "-"], words)
            cells = [f"{plain[figure]:.2f}" for figure in FIGURES]
            for form, path in vectors.items():
                tried = sweep(judou, dev, dev_words, path, THRESHOLDS)
                best = max((scores["f1"], threshold) for threshold, scores in tried.items())[1]
                merged = sweep(judou, test, words, path, [best])[best]
                cells.append(f"{merged['f1']:.2f} (λ {best})")
                if row == "with its own state":
                    sweeps[f"{name}/dev, {form} form"] = tried
            print(f"| {name} | {row} |", " | ".join(cells), "|", flush=True)
    plot(sweeps, folder / "merge.svg")


if __name__ == "__main__":
    main()
