"""The accuracy of Classical Chinese punctuation.

punctuate.py CORPORA JUDOU
"""

import sys
from pathlib import Path

from common import Judou, print_table

FIGURES = [
    "break_f1",
    "break_with_end_f1",
    "break_accuracy",
    "mark_f1",
    "paired_f1",
    "calibration_error",
    "confident_breaks",
]


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)

    def row(path: Path) -> list[str]:
        found = Judou(sys.argv[2]).figures(["eval", path, "--job", "punctuate"])
        return [path.name.split(".")[0], *(str(found[name]) for name in FIGURES)]

    paths = sorted(Path(sys.argv[1], "lzh/test").glob("*.txt.xz"))
    print_table(["set", *(f"`{name}`" for name in FIGURES)], map(row, paths))


if __name__ == "__main__":
    main()
