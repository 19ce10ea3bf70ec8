"""The spaCy tokenizer, found by its entry point alone."""

import subprocess
import sys
from pathlib import Path

import tomllib

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
PROGRAM = """
import os, pickle, spacy
tokenizer = {"@tokenizers": "judou.Tokenizer.v1", "dictionary": "words.txt"}
nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
nlp.to_disk("pipeline")
os.remove("words.txt")
text = " 我在云杉科技园  上班\\n"
for same in (nlp, spacy.load("pipeline"), pickle.loads(pickle.dumps(nlp)), nlp.from_bytes(nlp.to_bytes())):
    [doc] = same.pipe([text])
    assert doc.text == text and doc[3].text == "云杉科技园", list(doc)
"""


def test_a_pipeline_is_saved_with_its_words(tmp_path):
    # The entry points as an installed wheel has them, since the tests run from the source.
    metadata = tmp_path / "judou-0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: judou\nVersion: 0\n")
    [(name, target)] = PROJECT["entry-points"]["spacy_tokenizers"].items()
    (metadata / "entry_points.txt").write_text(f"[spacy_tokenizers]\n{name} = {target}\n")
    (tmp_path / "words.txt").write_text("云杉科技园\n", "utf-8")
    line = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
