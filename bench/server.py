"""The server under load, and the page with a long book.

server.py CORPORA JUDOU      needs wrk, Chromium and playwright, on Linux
"""

import base64
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import Request, urlopen

from common import read_lines, run
from playwright.sync_api import sync_playwright

SCRIPT = """
wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"text": "南京市长江大桥今天通车"}'
"""
BOOK_CHARACTERS = 500_000
# From the key until the passage is decoded again and drawn.
EDIT = """async () => {
  const start = performance.now();
  reader.dispatchEvent(new KeyboardEvent("keydown", { key: ";", bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".cursor").closest("section").ariaBusy === "true");
  return performance.now() - start;
}"""


def call(url: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body, ensure_ascii=False).encode()
    with urlopen(Request(url, data, {"Content-Type": "application/json"})) as response:
        return json.load(response)


def load(url: str, pid: int, script: Path) -> None:
    print("| wrk, 64 connections | requests a second | errors | server's MB |\n|---|--:|--:|--:|")
    post = ["--script", str(script)]
    for path, seconds, options in [
        ("health", 20, []),
        ("v1/segment", 5, post),
        ("v1/segment", 60, post),
    ]:
        report = "\n".join(run(["wrk", "-t1", "-c64", f"-d{seconds}", *options, f"{url}/{path}"]))
        rate = float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])
        errors = re.findall(r"(?:Socket errors|Non-2xx).*", report) or "none"
        memory = int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
        print(f"| `/{path}`, {seconds} s | {rate:,.0f} | {errors} | {memory / 1024:.1f} |")


def beside_long_work(url: str, book: str) -> None:
    def learn() -> None:
        file = {"base64": base64.b64encode(book[:20_000].encode()).decode()}
        corrections = dict.fromkeys(range(50, 20_000, 100), "，")
        state = call(
            f"{url}/v1/learning", {"file": file, "job": "punctuate", "corrections": corrections}
        )
        while not (state["report"] or state["error"]):
            time.sleep(0.2)
            state = call(f"{url}/v1/learning/{state['name']}")

    for name, work in [
        ("a book", lambda: call(f"{url}/v1/punctuate", {"text": book})),
        ("learning", learn),
    ]:
        with ThreadPoolExecutor() as pool:
            running, waits, began = pool.submit(work), [], time.perf_counter()
            while not running.done():
                start = time.perf_counter()
                call(f"{url}/v1/segment", {"text": "南京市长江大桥"})
                waits.append(1e3 * (time.perf_counter() - start))
                time.sleep(0.01)
        running.result()
        seconds = time.perf_counter() - began
        print(
            f"beside {name} ({seconds:.0f} s): median {median(waits):.1f} ms, worst {max(waits):.0f}"
        )


def page_times(url: str, book: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, text in [("in paragraphs", book), ("as one line", book.replace("\n", ""))]:
            page = browser.new_page()
            page.goto(url)
            start = time.perf_counter()
            page.set_input_files(
                "#file", {"name": "book", "mimeType": "text/plain", "buffer": text.encode()}
            )
            page.wait_for_selector('section[aria-busy="false"]')
            seconds = time.perf_counter() - start
            page.keyboard.press("n")
            page.wait_for_selector(".cursor")
            edit = median(page.evaluate(EDIT) for _ in range(9))
            print(f"a book {name} opens in {seconds:.1f} s, and an edit takes {edit:.0f} ms")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    lines = read_lines(Path(sys.argv[1], "lzh/train/notes_tales.txt.xz"))[:20_000]
    book = "\n".join("".join(filter(str.isalpha, line)) for line in lines)[:BOOK_CHARACTERS]
    with tempfile.TemporaryDirectory() as folder:
        log, script = Path(folder, "log"), Path(folder, "post.lua")
        script.write_text(SCRIPT, encoding="utf-8")
        with (
            log.open("w") as sink,
            subprocess.Popen([sys.argv[2], "serve", "--port", "0"], stderr=sink) as server,
        ):
            try:
                time.sleep(1)
                url = log.read_text().split()[-1]
                load(url, server.pid, script)
                beside_long_work(url, book)
                page_times(url, book)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
