"""Finds the boundaries that East Asian text leaves out.

>>> import judou
>>> judou.segment("南京市长江大桥")
['南京市', '长江', '大桥']
"""

from ._functions import punctuate, segment, space
from ._native import VERSION as __version__
from ._tools import Change, Mark, Punctuator, Segmenter, Spacer, Token
from ._training import adapt, discover, evaluate

__all__ = [
    "Change",
    "Mark",
    "Punctuator",
    "Segmenter",
    "Spacer",
    "Token",
    "__version__",
    "adapt",
    "discover",
    "evaluate",
    "punctuate",
    "segment",
    "space",
]
