"""A network of `lzh`'s shape with random weights, in PyTorch and ONNX Runtime, on one core.

It gets ready-made tensors without padding, and decodes nothing.
"""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnxruntime
import tomllib
import torch
from common import Judou
from onnxruntime.quantization import QuantType, quantize_dynamic

LANES, LENGTH, CLASSES = 32, 128, 21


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


class TorchPeer:
    def __init__(self, judou: Judou) -> None:
        torch.set_num_threads(1)
        torch.set_grad_enabled(False)
        recipe = tomllib.loads("\n".join(judou.run(["info", "lzh", "--recipe"])))
        self.network = Network(recipe).eval()
        layers = {torch.nn.LSTM, torch.nn.GRU, torch.nn.Linear}
        self.quantised = torch.ao.quantization.quantize_dynamic(self.network, layers)

    def call_by_call(self, texts: list[str]) -> Callable[[], object]:
        """In int8. A long text is as many lanes as it fills."""

        def tensor(length: int) -> torch.Tensor:
            lanes = max(length // LENGTH, 1)
            return torch.randint(8000, (length // lanes, lanes))

        tensors = [tensor(len(text)) for text in texts]
        return lambda: [self.quantised(own) for own in tensors]

    def in_batches(self, folder: Path, characters: int) -> dict[str, Callable[[], object]]:
        """Work on as many whole batches as there are in `characters`."""
        text, exported = torch.randint(8000, (LENGTH, LANES)), io.BytesIO()
        torch.onnx.export(self.network, (text,), exported, input_names=["text"], dynamo=False)
        (folder / "float.onnx").write_bytes(exported.getvalue())
        quantize_dynamic(folder / "float.onnx", folder / "int8.onnx", weight_type=QuantType.QInt8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
        batches = [text] * (characters // text.numel())
        return {
            "PyTorch, f32": lambda: list(map(self.network, batches)),
            "PyTorch, int8": lambda: list(map(self.quantised, batches)),
            "ONNX Runtime, int8": lambda: [
                session.run(None, {"text": own.numpy()}) for own in batches
            ],
        }
