"""Our CBOW and vector files beside gensim's.

vectors.py CORPORA JUDOU      needs gensim
"""

import os
import sys
import tempfile
from pathlib import Path

from common import Judou, bare, race, read_lines
from gensim.models import KeyedVectors, Word2Vec

# Each file's name, with the options that make gensim read it.
FORMATS = {"a.txt": {}, "a.bin": {"binary": True}, "a.glove": {"no_header": True}}


def vectors(judou: Judou, zh: Path, folder: Path) -> None:
    """Both take the same settings. gensim gets its text in its fastest form, and all the cores."""
    lines, spaced = bare(read_lines(zh / "raw/wikipedia_trad.txt.xz")), folder / "spaced"
    spaced.write_text("".join(" ".join(line) + "\n" for line in lines), encoding="utf-8")
    settings = {"vector_size": 128, "window": 2, "min_count": 2, "sample": 0, "epochs": 5}
    contenders = {
        "judou": lambda: judou.run(["vectors", "cbow", "-o", folder / "a.bin"], lines),
        "gensim": lambda: Word2Vec(corpus_file=str(spaced), workers=os.cpu_count(), **settings),
    }
    for name, seconds in race(contenders, 2).items():
        print(f"CBOW, {name}: {5 * sum(map(len, lines)) / seconds:,.0f} characters a second")

    for name, options in FORMATS.items():
        judou.run(["vectors", "cbow", "--epochs", "1", "-o", folder / name], lines)
        loaded = KeyedVectors.load_word2vec_format(folder / name, **options)
        loaded.save_word2vec_format(
            folder / name, binary="binary" in options, write_header="no_header" not in options
        )
        ours = [
            line.split()[0] for line in judou.run(["vectors", "neighbours", folder / name, "東"])
        ]
        if ours != [word for word, _ in loaded.most_similar("東")]:
            sys.exit(f"{name}: gensim finds other neighbours")
        print(f"{name}: each reads the other's file, and finds {' '.join(ours)}")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    zh, judou = Path(sys.argv[1], "zh"), Judou(sys.argv[2])
    with tempfile.TemporaryDirectory() as folder:
        vectors(judou, zh, Path(folder))


if __name__ == "__main__":
    main()
