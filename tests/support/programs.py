"""Outside programs. A test skips, with its reason, where one is missing."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.command import PROJECT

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


def git(*arguments, cwd=None):
    """What git prints, whatever its user has configured."""
    identity = "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0"
    command = [find_program("git"), *identity, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


def clone_project(folder):
    """Make a folder a repository that holds the project as it is now, committed or not."""
    for name in ("src", "sample_games"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    names = "pyproject.toml README.md LICENSE .gitignore action.yml .pre-commit-hooks.yaml"
    for name in names.split():
        shutil.copy(PROJECT / name, folder)
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        git(*step, cwd=folder)
