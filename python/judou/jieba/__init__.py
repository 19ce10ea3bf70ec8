"""jieba's interface on judou's cuts: `import judou.jieba as jieba`.

`docs/python.md` lists every difference.
"""

import logging
import sys
from typing import Any

from ._tokenizer import Tokenizer, strdecode

__all__ = [
    "Tokenizer",
    "add_word",
    "analyse",
    "cut",
    "cut_for_search",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "get_FREQ",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "posseg",
    "setLogLevel",
    "set_dictionary",
    "stand_in",
    "strdecode",
    "suggest_freq",
    "tokenize",
]
# The release whose interface this is.
__version__ = "0.42.1"

default_logger = logging.getLogger("jieba")
dt = Tokenizer()

add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.get_FREQ
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize


def setLogLevel(log_level: Any) -> None:
    """judou logs nothing, at any level."""
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing. `judou.Segmenter.batch` uses all cores."""


def disable_parallel() -> None:
    """Does nothing."""


def enable_paddle() -> None:
    """Does nothing: the cuts are neural already."""


def stand_in() -> None:
    """Makes `import jieba` give this module, for programs that you cannot change."""
    sys.modules.update(
        {"jieba": sys.modules[__name__], "jieba.analyse": analyse, "jieba.posseg": posseg}
    )


# These need `dt`.
from . import analyse, posseg
