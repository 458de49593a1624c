import os
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from pacroute.solvers.annealing import compiling

ENTRY = """
from callee import answer
from compiling import entry_point

@entry_point
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from compiling import compiled\n\n@compiled\ndef answer():\n    return {}\n"


def run_toy_kernel(folder, answer, **process):
    """What a kernel of two files answers, and whether it came from the cache."""
    (folder / "compiling.py").write_bytes(Path(compiling.__file__).read_bytes())
    (folder / "callee.py").write_text(CALLEE.format(answer))
    if not (folder / "entry.py").exists():
        (folder / "entry.py").write_text(ENTRY)
    environment = {**os.environ, "NUMBA_CACHE_DIR": ""}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(folder / "home"))
    command = [sys.executable, "-B", folder / "entry.py"]
    return tuple(map(int, subprocess.check_output(command, env=environment, **process).split()))


def test_the_cache_notices_a_change_in_another_file_and_needs_no_writable_install(tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in its place stops root too
    assert [run_toy_kernel(tmp_path, answer) for answer in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]


def test_it_runs_with_nowhere_to_cache(tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run_toy_kernel(tmp_path, 7) == (7, 0)


@pytest.mark.parametrize("ending", ["nbc", "nbi"])
def test_an_emptied_cache_is_mended(tmp_path, ending):
    run_toy_kernel(tmp_path, 7)
    [cached] = tmp_path.rglob(f"*.{ending}")
    cached.write_bytes(b"")
    assert [run_toy_kernel(tmp_path, 7) for _ in range(2)] == [(7, 0), (7, 1)]


def test_it_runs_when_the_caches_disk_takes_no_more(tmp_path):
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    assert run_toy_kernel(tmp_path, 7, preexec_fn=no_room) == (7, 0)
