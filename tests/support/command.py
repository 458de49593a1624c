"""Run the command line from a test."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from pacroute.cli.main import main

PROJECT = Path(__file__).parents[2]
SAMPLES = PROJECT / "sample_games"
STORED = PROJECT / "tests" / "stored"
PACROUTE = [sys.executable, "-m", "pacroute"]


class Result(NamedTuple):
    code: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def json(self):
        return json.loads(self.raw)


def run_in_process(arguments, stdin, monkeypatch, capture):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
    code = main([str(argument) for argument in arguments])
    out, err = capture.readouterr()
    return Result(code, out, err.decode())


def run_as_process(*arguments, cwd=None, **environment):
    """Slower than the `cli` fixture: for what only a real process shows."""
    done = subprocess.run(
        [*PACROUTE, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    return Result(done.returncode, done.stdout, done.stderr.decode())
