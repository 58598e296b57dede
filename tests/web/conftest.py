import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from serving import Server

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture
def server(data_folder):
    with Server(data_folder) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, [os.environ.get("CHROMIUM", "chromium"), *BROWSERS])), None
    )
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(
            "No Chromium or Chrome was found, so the browser tests cannot run. Set CHROMIUM"
            " to its path."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=Path(path), args=QUIET)


@pytest.fixture
def screens(browser):
    """Opens pages, and fails the test on any script error or blocked content."""
    contexts, errors = [], []

    def open_page(url, *, phone=False, **options):
        size = {"width": 360, "height": 740} if phone else {"width": 1360, "height": 860}
        contexts.append(
            browser.new_context(viewport=size, has_touch=phone, is_mobile=phone, **options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "console",
            lambda message: "Content Security" in message.text and errors.append(message.text),
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
