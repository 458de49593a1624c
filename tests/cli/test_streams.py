"""Standard streams as a shell can leave them."""

import os
import subprocess
import sys

import pytest

from tests.support.batches import game_text, put
from tests.support.command import PACROUTE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


@pytest.fixture
def shell(tmp_path):
    put(tmp_path / "a.csv", game_text(fruits=0))  # it gets a warning
    put(tmp_path / "b.csv", game_text())
    return lambda line: subprocess.run(
        ["sh", "-c", f'PYTHONUNBUFFERED= "$@" {line}', "sh", *PACROUTE],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve b.csv >/dev/full", "Standard output cannot be written (No space"),
        ("solve b.csv --json >/dev/full", "Standard output cannot be written (No space"),
        ("solve b.csv -o - >/dev/full", "cannot be written (No space"),
        ("solve b.csv -o b.kml >&-", "Standard output cannot be written"),
        ("solve lost.csv --json >/dev/full", "no such file"),
        ("solve - <&-", "<stdin>: This cannot be read"),
        ("--help >/dev/full", "Standard output cannot be written"),
    ],
)
def test_a_stream_that_fails_gets_one_message(shell, line, words):
    done = shell(line)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert words in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "solve a.csv -o a.kml 2>/dev/full",
        "batch a.csv --out-dir . --to kml <&- 2>&-",
        "convert a.csv -o a.kml <&- >&- 2>&-",
    ],
)
def test_the_work_goes_on_without_the_streams_that_it_does_not_need(shell, tmp_path, line):
    done = shell(line)
    assert (done.returncode, "warning" in done.stdout) == (0, False)
    assert sorted(os.listdir(tmp_path)) == ["a.csv", "a.kml", "b.csv"]
    assert (tmp_path / "a.kml").read_text().startswith("<?xml")
