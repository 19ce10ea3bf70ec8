"""The examples in the manual."""

import doctest
import itertools
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# What stands in for the placeholders of the guides.
STAND_INS = {
    "TEACHER": "zh-accurate",
    "GOLD": "gold.txt",
    "OUTPUT": "gold.txt",
    "other-segmenter": "judou segment",
}


def blocks(page, language):
    text = (ROOT / page).read_text("utf-8")
    return "\n".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize(
    ("page", "result"),
    [
        ("adapt", "云杉科技园"),
        ("new-words", "云吸猫"),
        ("training", "model.safetensors"),
        ("evaluation", "100"),
    ],
)
def test_a_guide_can_be_followed(page, result, tmp_path):
    people = ["我", "他", "老师", "学生", "妈妈", "医生", "朋友", "记者"]
    things = ["云吸猫", "音乐", "电影", "足球", "上海", "云杉科技园", "手机"]
    words = list(itertools.product(people, ["喜欢", "看见", "想到", "讨厌"], things, "。！"))
    text = "".join("".join(line) + "\n" for line in words)
    files = dict.fromkeys(["domain.txt", "background.txt"], text)
    files["posts.txt"] = text + "今天天气很好。\n" * 30_000
    files["gold.txt"] = "".join(" ".join(line) + "\n" for line in words)
    for name, content in {**files, "terms.txt": "云杉科技园\n"}.items():
        (tmp_path / name).write_text(content, "utf-8")
    shutil.copytree(ROOT / "recipes/sample", tmp_path / "recipes/sample")

    lines = [line for line in blocks(f"docs/{page}.md", "sh").split("\n") if "CORPORA" not in line]
    script = re.sub("|".join(STAND_INS), lambda found: STAND_INS[found[0]], "\n".join(lines))
    path = f"{ROOT / 'target/debug'}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        input="",
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0 and result in done.stdout, done.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 0 and failed == 0
