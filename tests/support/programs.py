"""Outside programs. A test skips, with its reason, where one is missing."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest

_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def find_program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"{names[0]} is not installed")


def run_program(name, *arguments):
    """Its standard output."""
    done = subprocess.run([find_program(name), *map(str, arguments)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@contextmanager
def chromium_browser():
    from playwright.sync_api import sync_playwright

    path = find_program(*_CHROMIUM_NAMES)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_OFFLINE_FLAGS)
        yield browser
        browser.close()
