"""Classical Chinese punctuation: accuracy, and speed beside PyTorch and ONNX Runtime.

    punctuate.py CORPORA JUDOU      needs torch, onnx and onnxruntime

The peers run a network of the shipped model's shape with random weights, on one core, in int8
where they can. They get ready-made batches without padding and decode nothing, while judou is
timed as a whole process on the test text.
"""

import io
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnxruntime
import tomllib
import torch
from common import Judou, race, read_lines
from onnxruntime.quantization import QuantType, quantize_dynamic

FIGURES = [
    "break_f1",
    "break_with_end_f1",
    "break_accuracy",
    "mark_f1",
    "paired_f1",
    "calibration_error",
    "confident_breaks",
]
LANES, LENGTH, BATCHES, CLASSES = 32, 128, 20, 21


class Network(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, recipe: dict[str, Any]) -> None:
        super().__init__()
        shape, width = recipe["network"], recipe["embedding"]["character"]["width"]
        kind = torch.nn.LSTM if shape["cell"] == "lstm" else torch.nn.GRU
        self.embedding = torch.nn.Embedding(8000, width)
        self.layers = kind(width, shape["cells"], shape["layers"], bidirectional=True)
        self.hidden = torch.nn.Linear(4 * shape["cells"], shape["hidden"])
        self.output = torch.nn.Linear(shape["hidden"], CLASSES)

    def forward(self, text: torch.Tensor) -> torch.Tensor:
        states = self.layers(self.embedding(text))[0]
        return self.output(self.hidden(torch.cat([states[:-1], states[1:]], 2)).relu())


def peers(network: Network, folder: Path) -> dict[str, Callable[[], object]]:
    text, exported = torch.randint(8000, (LENGTH, LANES)), io.BytesIO()
    torch.onnx.export(network, (text,), exported, input_names=["text"], dynamo=False)
    (folder / "float.onnx").write_bytes(exported.getvalue())
    quantize_dynamic(folder / "float.onnx", folder / "int8.onnx", weight_type=QuantType.QInt8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    quantised = torch.ao.quantization.quantize_dynamic(
        network, {torch.nn.LSTM, torch.nn.GRU, torch.nn.Linear}
    )
    return {
        "PyTorch, f32": lambda: [network(text) for _ in range(BATCHES)],
        "PyTorch, int8": lambda: [quantised(text) for _ in range(BATCHES)],
        "ONNX Runtime, int8": lambda: [
            session.run(None, {"text": text.numpy()}) for _ in range(BATCHES)
        ],
    }


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    paths, judou = sorted(Path(sys.argv[1], "lzh/test").glob("*.txt.xz")), Judou(sys.argv[2])
    print(
        "| set |", " | ".join(f"`{name}`" for name in FIGURES), "|\n|---|" + "--:|" * len(FIGURES)
    )
    for path in paths:
        found = judou.figures(["eval", path, "--job", "punctuate"])
        print(
            f"| {path.name.split('.')[0]} |", " | ".join(str(found[name]) for name in FIGURES), "|"
        )

    lines = ["".join(filter(str.isalpha, line)) for line in read_lines(paths[0])]
    recipe = tomllib.loads("\n".join(judou.run(["info", "lzh", "--recipe"])))
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        ours = {"judou": lambda: judou.run(["punctuate", "--threads", "1"], lines)}
        times = race({**ours, **peers(Network(recipe).eval(), Path(folder))})
    print("\n| one core | characters a second |\n|---|--:|")
    for name, seconds in times.items():
        characters = sum(map(len, lines)) if name == "judou" else LANES * LENGTH * BATCHES
        print(f"| {name} | {characters / seconds:,.0f} |")


if __name__ == "__main__":
    main()
