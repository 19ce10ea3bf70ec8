"""judou has no part-of-speech tags, so each call here says so."""

from typing import Any, NoReturn


def needs_tags(what: str) -> NoReturn:
    raise NotImplementedError(
        f"{what} needs part-of-speech tags, which judou does not have: use jieba itself for that"
    )


def cut(*_: Any, **__: Any) -> NoReturn:
    needs_tags("posseg")


lcut = POSTokenizer = pair = cut


def __getattr__(name: str) -> NoReturn:
    if name == "dt":
        needs_tags("posseg")
    raise AttributeError(name)
