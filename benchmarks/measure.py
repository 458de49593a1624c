"""Time a whole command and read its peak memory."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PACROUTE = (sys.executable, "-m", "pacroute")


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def measure(*command: str | Path | float, repeats: int = 1) -> Cost:
    """The fastest of some runs. A command that fails stops the benchmark."""
    return min(_run([str(part) for part in command]) for _ in range(repeats))


def _run(command: list[str]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def print_table(header: tuple[str, ...], rows: list[tuple[object, ...]]) -> None:
    """Print Markdown, ready for the docs."""
    for cells in (header, ("---",) * len(header), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
