"""Training speed of a BiLSTM: judou beside PyTorch, on the same cores, shapes and batches.

training.py CORPORA JUDOU      needs torch
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

RUNS, LENGTH, WIDTH, HIDDEN, CHARACTERS = 64, 96, 128, 128, 2000
RECIPE = f"""
name = "speed"
job = "space"
embedding.character.width = {WIDTH}
network = {{ family = "recurrent", cell = "lstm", layers = 1, hidden = {HIDDEN} }}
training = {{ epochs = 1, runs = {RUNS}, run_length = {LENGTH - 1}, evaluations = 1 }}
train = [{{ files = "ko/train/reviews.txt.xz", sample = 0.3 }}]
dev = [{{ files = "ko/dev/tales.txt.xz", sample = 0.01 }}]
"""


def judou_speed(corpora: str, judou: str, cells: int, precision: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        recipe = Path(folder, "recipe.toml")
        recipe.write_text(RECIPE)
        command = [judou, "train", str(recipe), "--data", corpora, "--output", folder]
        command += ["--set", f"network.cells={cells}", "--set", f"training.precision='{precision}'"]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"(\d+) gaps/s", log)[-1])


def torch_speed(cells: int, precision: str) -> float:
    """Random batches that are made in advance, so PyTorch pays nothing for its data."""
    embedding = torch.nn.Embedding(CHARACTERS, WIDTH)
    lstm = torch.nn.LSTM(WIDTH, cells, bidirectional=True)
    head = torch.nn.Sequential(
        torch.nn.Linear(4 * cells, HIDDEN), torch.nn.ReLU(), torch.nn.Linear(HIDDEN, 2)
    )
    optimiser = torch.optim.AdamW(
        torch.nn.ModuleList([embedding, lstm, head]).parameters(), fused=True
    )
    text = torch.randint(CHARACTERS, (LENGTH, RUNS))
    labels = torch.randint(2, ((LENGTH - 1) * RUNS,))

    def take_steps(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            with torch.autocast("cpu", torch.bfloat16, enabled=precision == "half"):
                states = lstm(embedding(text))[0]
                scores = head(torch.cat([states[:-1], states[1:]], 2))
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(scores.float().flatten(0, 1), labels).backward()
            optimiser.step()
        return count * len(labels) / (time.perf_counter() - start)

    take_steps(3)
    return take_steps(20)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    # Without the instructions PyTorch emulates bf16, many times slower than f32.
    theirs = ["f32", "half"] if torch.ops.mkldnn._is_mkldnn_bf16_supported() else ["f32"]
    for cells in (128, 256):
        for precision in ("half", "f32"):
            speed = judou_speed(sys.argv[1], sys.argv[2], cells, precision)
            print(f"{cells} cells, judou, {precision}: {speed:,.0f} gaps a second")
        for precision in theirs:
            speed = torch_speed(cells, precision)
            print(f"{cells} cells, PyTorch, {precision}: {speed:,.0f} gaps a second")


if __name__ == "__main__":
    main()
