"""The package's own interface."""

import copy
import json
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import judou
import pandas
import polars
import pyarrow
import pytest

ROOT = Path(__file__).parents[2]
CASES = [json.loads(line) for line in (ROOT / "crates/judou-cli/tests/cases.jsonl").open("rb")]
SAMPLE = ROOT / "recipes/sample"
TOOLS = [judou.Segmenter(), judou.Spacer(), judou.Punctuator()]
PIECES = [
    "南京市",
    "子曰學而",
    "비가온다",
    " ",
    "\n",
    "\r",
    "\t",
    "\u0301",
    "𠮷",
    "3.5",
    "\0",
    "。",
]


def command(*arguments, text=""):
    line = [sys.executable, "-m", "judou", *map(str, arguments)]
    return subprocess.run(line, input=text.encode(), capture_output=True, check=False)


def test_the_three_jobs():
    assert judou.segment("南京市长江大桥") == ["南京市", "长江", "大桥"]
    assert judou.segment("王小明来了", split_names=True)[:2] == ["王", "小明"]
    assert judou.space("비가온다") == "비가 온다"
    assert judou.punctuate("學而不思則罔思而不學則殆") == "學而不思則罔，思而不學則殆。"
    assert (judou.segment(" "), judou.space(""), judou.punctuate("")) == ([], "", "")


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_the_words_are_those_of_the_command(case, tmp_path):
    words = tmp_path / "words.txt"
    words.write_bytes("\n".join(case.get("dict", [])).encode())
    printed = command("segment", "--json", "--dict", words, text=case["text"] + "\n").stdout
    expected = [token for line in printed.splitlines() for token in json.loads(line)["tokens"]]
    assert judou.segment(case["text"], dictionary=words) == [token["text"] for token in expected]


def test_offsets_count_code_points():
    text = "𠮷 他从小学习钢琴"
    tokens = judou.Segmenter().tokens(text)
    assert [text[token.start : token.end] for token in tokens] == judou.segment(text)
    assert all(0 < token.confidence <= 1 for token in tokens)
    assert judou.Spacer().changes("𠮷\n비가온다")[0][:3] == ("insert", 4, 4)
    assert judou.Punctuator().marks("學而不思則罔思而不學則殆")[0][:2] == ("，", 6)


@pytest.mark.parametrize("tool", TOOLS)
def test_every_way_of_calling_gives_the_same(tool):
    draw = random.Random(7)
    texts = ["".join(draw.choices(PIECES, k=draw.randrange(8))) for _ in range(600)]
    expected = [tool(text) for text in texts]
    assert tool.batch(texts) == tool.batch(iter(texts), threads=1) == expected
    assert list(tool.stream(texts)) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tool, texts)) == expected
    for kind in (pyarrow.string(), pyarrow.large_string(), pyarrow.string_view()):
        assert tool.column(pyarrow.array([*texts, None], kind)[1:]).to_pylist() == [
            *expected[1:],
            None,
        ]
    assert (
        tool.batch([]) == tool.column(pyarrow.chunked_array([], pyarrow.string())).to_pylist() == []
    )


def test_a_batch_of_many_shares_keeps_its_order():
    texts = [f"第{number}座长江大桥" for number in range(120_000)]
    assert ["".join(words) for words in judou.Segmenter().batch(texts)] == texts


def test_a_stream_is_lazy():
    assert next(judou.Segmenter().stream(iter(lambda: "长江大桥", None))) == ["长江", "大桥"]


def test_columns_keep_their_type_name_and_nulls():
    segmenter, texts, words = judou.Segmenter(), ["长江大桥", None], ["长江", "大桥"]
    for kind in (object, "string", "category"):
        found = segmenter.column(pandas.Series(texts, index=[5, 3], name="body", dtype=kind))
        assert (found[5], found.isna().tolist(), found.name) == (words, [False, True], "body")
    assert segmenter.column(pandas.Series([float("nan")])).isna().all()
    found = segmenter.column(polars.Series("body", texts))
    assert (found.to_list(), found.name) == ([words, None], "body")


@pytest.mark.parametrize("times", [1, 1000])
def test_words_of_every_width_become_the_same_strings(times):
    words = ["长", "é", "abc", "a长é", "𠮷野a", "ééé", "\uffee", "长" * 8, "江" * 9, "😀"] * times
    segmenter = judou.Segmenter(words=words, force=True)
    assert segmenter(" ".join(words)) == words
    assert [token.text for token in segmenter.tokens(" ".join(words))] == words


def test_user_words_stay_with_their_object():
    own = judou.Segmenter(words=["云杉科技园"], forbidden=["上班"])
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    pickled = [pickle.loads(pickle.dumps(own, protocol)) for protocol in protocols]
    for same in (own, *pickled, copy.copy(own), copy.deepcopy(own)):
        assert same("我在云杉科技园上班") == ["我", "在", "云杉科技园", "上", "班"]
    assert "云杉科技园" not in judou.segment("我在云杉科技园上班")


def work_in_child(tool):
    return tool.batch(["云杉科技园"] * 9000)[0], judou.evaluate(["长江 大桥"])["f1"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_use_threads_too():
    tool = judou.Segmenter(words=["云杉科技园"])
    expected = work_in_child(tool)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(work_in_child, [tool]).get(60) == expected == (["云杉科技园"], 100)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (TypeError, lambda: judou.segment(float("nan"))),
        (TypeError, lambda: judou.segment(["长江"])),
        (TypeError, lambda: judou.segment("长江", words="长江")),
        (TypeError, lambda: judou.segment("长江", reset=True)),
        (TypeError, lambda: TOOLS[0].batch("长江")),
        (TypeError, lambda: TOOLS[0].batch(["长江", None])),
        (TypeError, lambda: TOOLS[0].column(pyarrow.array([1]))),
        (TypeError, lambda: TOOLS[0].column(["长江"])),
        (UnicodeEncodeError, lambda: judou.segment("\ud800")),
        (ValueError, lambda: judou.Segmenter("ko")),
        (ValueError, lambda: judou.Segmenter(__file__)),
        (ValueError, lambda: judou.Segmenter(words=[""])),
        (ValueError, lambda: judou.Punctuator(threshold=2)),
        (ValueError, lambda: TOOLS[0].batch([], threads=0)),
        (FileNotFoundError, lambda: judou.Segmenter("no-such-model")),
        (FileNotFoundError, lambda: judou.Segmenter(dictionary="no-such-file")),
    ],
)
def test_errors_are_ordinary(error, call):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("call", [TOOLS[2], lambda text: TOOLS[2].batch([text[:999]] * 50_000)])
def test_ctrl_c_stops_long_work(call):
    text = "學而不思則罔思而不學則殆" * 4_000_000
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call(text)


def test_an_adapted_model_travels_without_its_file(tmp_path):
    lines = (SAMPLE / "zh.train.txt").read_text("utf-8").splitlines()
    report = judou.adapt("zh", tmp_path / "own", corpus=lines, words=["云杉科技园"])
    assert report["terms"] == 1 and report["scores"]["after"] >= report["scores"]["before"]
    pickled = pickle.dumps(judou.Segmenter(tmp_path / "own"))
    (tmp_path / "own").unlink()
    assert pickle.loads(pickled)("云杉科技园") == ["云杉科技园"]


def test_adapt_never_replaces_a_text(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ValueError, match="not a model"):
        judou.adapt("zh", tmp_path / "notes", words=["云杉"])


def test_adapt_writes_into_a_pipe_and_leaves_it_one(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        model = pool.submit((tmp_path / "pipe").read_bytes)
        judou.adapt("zh", tmp_path / "pipe", words=["云杉"])
    assert "云杉".encode() in model.result() and (tmp_path / "pipe").is_fifo()


def test_evaluate_agrees_with_the_command():
    gold = SAMPLE / "zh.dev.txt"
    assert judou.evaluate(gold)["f1"] == json.loads(command("eval", "--json", gold).stdout)["f1"]
    assert judou.evaluate(["长江 大桥 好"], predicted=["长江大桥 好"])["recall"] == 33.33
    assert judou.evaluate(["學而不思則罔，思而不學則殆。"], TOOLS[2])["break_f1"] == 100


def test_discover_finds_a_new_word():
    lines = [
        f"{who}{what}魂环{end}"
        for who in "我你他"
        for what in ("有", "的", "看见")
        for end in "。了"
    ]
    assert "魂环" in [found["word"] for found in judou.discover(lines, min_score=0.1)]


def test_the_command_reports_errors_and_the_import_is_silent():
    assert command("segment", "no-such-file").returncode == 1
    assert command("--nonsense").returncode == 2
    code = "import judou.jieba, sys; judou.jieba.lcut('长江'); assert 'pyarrow' not in sys.modules"
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", code], capture_output=True, check=True
    )
    assert done.stdout + done.stderr == b""
