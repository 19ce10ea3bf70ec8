"""jieba's interface."""

import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from judou import jieba

TEXT = "我在云杉科技园上班"


def test_whitespace_is_kept_as_jieba_keeps_it():
    assert jieba.lcut("长江  大桥\r\n\t好\u3000") == [
        "长江",
        " ",
        " ",
        "大桥",
        "\r\n",
        "\t",
        "好",
        "\u3000",
    ]
    assert jieba.lcut("") == []
    assert jieba.lcut("长江\ud800大桥") == ["长江", "\ud800", "大桥"]


def test_types_are_those_of_jieba():
    assert next(jieba.cut("长江大桥", HMM=False)) == "长江"
    assert (
        jieba.lcut("长江大桥".encode()) == jieba.lcut("长江大桥".encode("gbk")) == ["长江", "大桥"]
    )
    words = jieba.cut(None)
    with pytest.raises(AttributeError):
        next(words)
    with pytest.raises(ValueError):
        next(jieba.tokenize(b"bytes"))


def test_search_gives_the_parts_first():
    assert list(jieba.tokenize("𠮷 大学生", "search")) == [
        ("𠮷", 0, 1),
        (" ", 1, 2),
        ("大学", 2, 4),
        ("学生", 3, 5),
        ("大学生", 2, 5),
    ]
    assert list(jieba.cut_for_search("大学生")) == jieba.lcut_for_search("大学生".encode())
    assert list(jieba.tokenize("大学生")) == [("大学生", 0, 3)]


def test_cut_all_gives_overlapping_words():
    assert jieba.lcut("我来到清华大学", cut_all=True)[:4] == ["我", "来到", "清华", "清华大学"]
    assert jieba.lcut("长江 好", cut_all=True) == ["长江", " ", "好"]
    assert "市长" in jieba.lcut("南京市长江大桥", cut_all=True)


def test_words_are_added_and_deleted_at_once_and_apart():
    own = jieba.Tokenizer()
    own.add_word("云杉科技园", 7)
    assert "云杉科技园" in own.lcut(TEXT) and "云杉科技园" not in jieba.lcut(TEXT)
    assert (own.get_FREQ("云杉科技园"), own.get_FREQ("上班"), own.get_FREQ("杉科", -1)) == (
        7,
        1,
        -1,
    )
    assert pickle.loads(pickle.dumps(own.lcut))(TEXT) == own.lcut(TEXT)
    own.del_word("上班")
    assert own.lcut(TEXT)[-2:] == ["上", "班"]
    assert own.suggest_freq("我在", True) == 1 and own.lcut(TEXT)[0] == "我在"
    assert own.suggest_freq(("云杉", "科技园"), True) == 0 and "科技园" in own.lcut(TEXT)


def test_dictionaries_come_from_paths_and_lines(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("\ufeff云杉科技园 5 n\r\n".encode())
    for source in (path, str(path), ["云杉科技园"], io.BytesIO(path.read_bytes())):
        own = jieba.Tokenizer()
        own.load_userdict(source)
        assert "云杉科技园" in own.lcut(TEXT)
    assert "云杉科技园" in jieba.Tokenizer(path).lcut(TEXT)
    with pytest.raises(ValueError, match=":2:"):
        own.load_userdict(["云杉", "云杉 -5 n"])


def test_threads_cut_while_words_are_added():
    own = jieba.Tokenizer()

    def add_and_cut(number):
        own.add_word(f"云杉{number}号楼")
        return own.lcut(f"云杉{number}号楼")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_cut, range(200))) == [[f"云杉{n}号楼"] for n in range(200)]


def test_keywords(tmp_path):
    text = "我们的量子计算机……我们的量子芯片 the"
    assert jieba.analyse.extract_tags(text, topK=1) == ["量子"]
    (tmp_path / "idf").write_text("我们 1\n量子 2\n计算机 9\n", "utf-8")
    (tmp_path / "stop").write_text("量子\n", "utf-8-sig")
    own = jieba.analyse.TFIDF(tmp_path / "idf")
    own.set_stop_words(tmp_path / "stop")
    assert own.extract_tags(text, None, True) == [
        ("计算机", 9 / 4),
        ("我们", 2 / 4),
        ("芯片", 2 / 4),
    ]


@pytest.mark.parametrize(
    "call",
    [
        jieba.posseg.cut,
        jieba.analyse.textrank,
        lambda text: jieba.analyse.tfidf(text, allowPOS=["n"]),
    ],
)
def test_tags_are_refused_by_name(call):
    with pytest.raises(NotImplementedError, match="part-of-speech"):
        call(TEXT)


SKLEARN = """
import jieba
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

jieba.setLogLevel(60)
jieba.initialize()
jieba.add_word("云杉科技园")
# The classes have the same words, but for the user word: the workers must know it.
texts, classes = ["云杉科技园", "云杉 科技园"] * 4, [0, 1] * 4
words = TfidfVectorizer(tokenizer=jieba.lcut, token_pattern=None, stop_words=[" "])
grid = {"multinomialnb__alpha": [0.1, 1]}
search = GridSearchCV(make_pipeline(words, MultinomialNB()), grid, cv=2, n_jobs=2)
assert search.fit(texts, classes).best_score_ == 1
"""
SPACY = """
import spacy
nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})
assert [token.text for token in nlp("南京市长江大桥 好")] == ["南京市", "长江", "大桥", "好"]
"""


@pytest.mark.parametrize("program", [SKLEARN, SPACY], ids=["sklearn", "spacy"])
def test_other_programs_run_unchanged(program):
    code = f"import judou.jieba; judou.jieba.stand_in()\n{program}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
