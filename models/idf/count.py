"""Counts the IDF table of `judou.jieba.analyse`, with each line of `zh/raw` as a document.

count.py CORPORA
"""

import lzma
import math
import sys
from collections import Counter
from pathlib import Path

import judou

TABLE = Path(__file__).parents[2] / "python/judou/jieba/idf.txt.xz"
FEWEST_DOCUMENTS = 3


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    counts: Counter[str] = Counter()
    documents = 0
    for path in sorted(Path(sys.argv[1]).glob("zh/raw/*.txt.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for words in judou.Segmenter().stream(lines):
                counts.update({word for word in words if len(word) > 1 and word.isalpha()})
                documents += 1
    kept = sorted(word for word, count in counts.items() if count >= FEWEST_DOCUMENTS)
    text = "".join(f"{word} {math.log(documents / counts[word]):.2f}\n" for word in kept)
    TABLE.write_bytes(lzma.compress(text.encode()))
    print(f"{len(kept)} words from {documents} documents")


if __name__ == "__main__":
    main()
