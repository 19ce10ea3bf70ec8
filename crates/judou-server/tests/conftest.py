"""Starts the real binary, and a real Chromium."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BINARY = Path(__file__).parents[3] / "target/debug/judou"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Long enough that only a hang fails a test, and a busy machine does not.
PATIENCE_MS = 120_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def serve():
    """Starts a server with some options, and gives its process, whose `url` is its address."""
    started = []

    def start(*options):
        line = [BINARY, "serve", "--port", "0", *options]
        process = subprocess.Popen(line, stderr=subprocess.PIPE, text=True)
        started.append(process)
        process.url = process.stderr.readline().split()[-1].replace("0.0.0.0", "127.0.0.1")
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def url(serve):
    return serve("--quiet").url


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, url):
    """The start page, in a browser with nothing stored. It may neither fail nor ask elsewhere."""
    with browser.new_context(locale="en", permissions=["clipboard-write"]) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(url)
        yield page
        assert faults == []
