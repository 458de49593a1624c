import os
import subprocess
import sys
from pathlib import Path

from pacroute.solvers.search.kernel import compiling

ENTRY = """
from callee import answer
from compiling import entry_point

@entry_point
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from compiling import compiled\n\n@compiled\ndef answer():\n    return {}\n"


def run_toy_kernel(folder, answer):
    """What a kernel of two files answers, and whether it came from the cache."""
    (folder / "compiling.py").write_bytes(Path(compiling.__file__).read_bytes())
    (folder / "callee.py").write_text(CALLEE.format(answer))
    if not (folder / "entry.py").exists():
        (folder / "entry.py").write_text(ENTRY)
    environment = {**os.environ, "NUMBA_CACHE_DIR": ""}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(folder / "home"))
    command = [sys.executable, "-B", folder / "entry.py"]
    return tuple(map(int, subprocess.check_output(command, env=environment).split()))


def test_the_cache_notices_a_change_in_another_file_and_needs_no_writable_install(tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in its place stops root too
    assert [run_toy_kernel(tmp_path, answer) for answer in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]


def test_it_runs_with_nowhere_to_cache(tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run_toy_kernel(tmp_path, 7) == (7, 0)
