"""Each way of calling judou, and its peer's. A contender takes texts and gives the work to time."""

import json
import os
import socket
import subprocess
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import judou
import pyarrow
import rjieba
from common import Judou

Work = Callable[[], object]
Contender = Callable[[list[str]], Work]

TOOLS = {"segment": judou.Segmenter, "space": judou.Spacer, "punctuate": judou.Punctuator}
# As Spark's Arrow batches have.
BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Task:
    job: str
    # Empty, or `words`, `search`, `confidence` or a kernel's name.
    variant: str = ""
    is_peer: bool = False


def each(call: Callable[[Any], object], items: Sequence[Any]) -> Work:
    return lambda: deque(map(call, items), maxlen=0)


class Interfaces:
    def __init__(self, stack: ExitStack, folder: Path, judou: Judou, peers: Path, words: list[str]):
        self.stack, self.folder, self.judou, self.peers = stack, folder, judou, peers
        self.words, self.dictionary = words, folder / "words.txt"
        self.dictionary.write_text("".join(f"{word} 10\n" for word in words), encoding="utf-8")
        self.worker = self._start([peers, "calls"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.file_of, self.tool_of = cache(self._file_of), cache(self._tool_of)
        self.address_of = cache(self._address_of)

    def keep_to_one_core(self) -> None:
        """Across cores, a short request would mostly time how long an idle core takes to wake."""
        core = {max(os.sched_getaffinity(0))}
        for process in (self.worker.pid, 0):
            os.sched_setaffinity(process, core)

    def library(self, task: Task, texts: list[str], tantivy: bool = False) -> Work:
        tool = ["jieba-rs" if task.is_peer else task.job, *self._options(task)]
        file = str(self.file_of(json.dumps(texts)))

        def ask(works: bool) -> None:
            assert self.worker.stdin and self.worker.stdout
            request = {"tool": tool, "tantivy": tantivy, "texts": file, "works": works}
            print(json.dumps(request), file=self.worker.stdin, flush=True)
            if not self.worker.stdout.readline():
                raise SystemExit("the Rust benchmark failed")

        ask(works=False)
        return partial(ask, works=True)

    def tantivy(self, task: Task, texts: list[str]) -> Work:
        return self.library(task, texts, tantivy=True)

    def command(self, task: Task, texts: list[str]) -> Work:
        own = [self.judou.binary, task.job, "--threads", "1"]
        start: Sequence[str | Path] = [self.peers, "jieba-rs"] if task.is_peer else own
        command = [*start, *self._options(task), self.file_of("\n".join(texts))]
        return partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)

    def python(self, task: Task, texts: list[str]) -> Work:
        return each(self.tool_of(task), texts)

    def arrow(self, task: Task, texts: list[str]) -> Work:
        tool, column = self.tool_of(task), pyarrow.array(texts)
        batches = [column[at : at + BATCH_ROWS] for at in range(0, len(texts), BATCH_ROWS)]
        if task.is_peer:
            return each(lambda batch: pyarrow.array(list(map(tool, batch.to_pylist()))), batches)
        return each(partial(tool.column, threads=1), batches)

    def http(self, task: Task, texts: list[str]) -> Work:
        has_words = task.variant == "words"
        address = self.address_of(task.is_peer, has_words)
        options: dict[str, object] = {"model": "words"} if has_words else {}
        options |= {task.variant: True} if task.variant in ("search", "confidence") else {}
        bodies = [json.dumps({"text": text, **options}, ensure_ascii=False) for text in texts]
        host, _, port = address.partition(":")
        connection = self.stack.enter_context(socket.create_connection((host, int(port))))
        answers = connection.makefile("rb")
        head = f"POST /v1/{task.job} HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json"

        # http.client takes several times as long as either server.
        def post(request: bytes) -> None:
            connection.sendall(request)
            lines: list[bytes] = list(takewhile(bytes.strip, answers))
            headers = b"".join(lines)
            if not headers.startswith(b"HTTP/1.1 200"):
                raise SystemExit(f"{task}: {headers!r}")
            answers.read(int(headers.partition(b"content-length: ")[2].partition(b"\r")[0]))

        framed = (f"{head}\r\nContent-Length: {len(own.encode())}\r\n\r\n{own}" for own in bodies)
        return each(post, [request.encode() for request in framed])

    def _options(self, task: Task) -> list[str]:
        known = {"": [], "words": ["--dict", str(self.dictionary)], "search": ["--search"]}
        return (known | {"confidence": ["--json"]}).get(task.variant, ["--kernel", task.variant])

    def _file_of(self, text: str) -> Path:
        path = self.folder / f"{self.file_of.cache_info().misses}.txt"
        path.write_text(text, encoding="utf-8")
        return path

    def _tool_of(self, task: Task) -> Any:
        if task.is_peer:
            jieba = rjieba.Jieba()
            for word in self.words if task.variant == "words" else []:
                jieba.add_word(word, 10, "n")
            others = {"search": jieba.cut_for_search, "confidence": jieba.tokenize}
            return others.get(task.variant, jieba.cut)
        options: dict[str, Any] = {"words": {"words": self.words}, "search": {"search": True}}
        tool = TOOLS[task.job](**options.get(task.variant, {}))
        return tool.tokens if task.variant == "confidence" else tool

    def _address_of(self, is_peer: bool, has_words: bool) -> str:
        command: list[str | Path] = [self.judou.binary, "serve", "--port", "0", "--quiet"]
        if is_peer:
            command = [self.peers, "serve", *self._options(Task("", "words" if has_words else ""))]
        elif has_words:
            model = self.folder / "words.safetensors"
            self.judou.run(["adapt", "--from", "zh", "--dict", self.dictionary, "-o", model])
            command += ["--model", model]
        server = self._start(command, stderr=subprocess.PIPE)
        assert server.stderr
        return server.stderr.readline().strip().rpartition("//")[2]

    def _start(self, command: Sequence[str | Path], **pipes: Any) -> subprocess.Popen[str]:
        process = self.stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        self.stack.callback(process.terminate)
        return process
