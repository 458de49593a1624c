import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

import pacroute
from pacroute.solvers.annealing.compiling import Kernel, compiled, inlined
from pacroute.solvers.annealing.records import records

ENTRY = """
import sys
from typing import Any, NamedTuple

import numpy as np
from outside import BONUS

from pacroute.solvers.annealing.compiling import Kernel
from toy.callee import answer

class Lane(NamedTuple):
    answers: Any

@Kernel
def ask(lane):
    lane.answers[0] = answer() + BONUS

lane = Lane(np.zeros(1, int))
ask.on(lane)()
print(lane.answers[0], int("numba" in sys.modules))
"""
CALLEE = """
from pacroute.solvers.annealing.compiling import compiled

@compiled
def answer():
    return {}
"""


def start_toy_kernel(folder, cache, answer=1, bonus=0):
    """A process that prints what a kernel of two files answers, and whether numba was loaded."""
    (folder / "toy").mkdir(parents=True, exist_ok=True)
    (folder / "toy/entry.py").write_text(ENTRY)
    (folder / "toy/callee.py").write_text(CALLEE.format(answer))
    (folder / "outside.py").write_text(f"BONUS = {bonus}")
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-B", "-m", "toy.entry"]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE)


def said(process):
    return tuple(map(int, process.communicate()[0].split()))


def test_a_kernel_is_compiled_once_for_its_contents_wherever_it_is_installed(tmp_path):
    cache = tmp_path / "cache"
    together = [start_toy_kernel(tmp_path / name, cache) for name in "ab"]
    assert sorted(map(said, together)) == [(1, False), (1, True)]

    reinstalled = tmp_path / "c/pacroute"  # comes first on that process's path
    shutil.copytree(Path(pacroute.__file__).parent, reinstalled, copy_function=shutil.copyfile)
    assert said(start_toy_kernel(tmp_path / "c", cache)) == (1, False)

    assert said(start_toy_kernel(tmp_path / "a", cache, answer=2)) == (2, True)
    assert said(start_toy_kernel(tmp_path / "a", cache, bonus=5)) == (6, True)


class Totals:
    is_done: bool
    total: float


class Terms(NamedTuple):
    none: Any
    values: Any


class Lane(NamedTuple):
    terms: Terms
    state: Any


@inlined
def capped(value, most):
    return min(value, most)


@compiled
def add_up(lane, most):
    for value in lane.terms.values:
        lane.state.total += capped(value, most)


@Kernel
def total(lane, most, start):
    if most < 0:
        raise ValueError
    lane.state.total = start + len(lane.terms.none)
    add_up(lane, most)
    lane.state.is_done = True


def lane_of(values):
    return Lane(Terms(np.zeros(0), values), records(Totals, 2)[1])


@pytest.mark.parametrize("kind", [np.uint8, np.float64])
def test_a_kernel_works_in_place_on_a_lane_of_any_types(kind):
    lane = lane_of(np.array([1, 200, 30], kind))
    total.on(lane)(100, -(2**40))
    assert lane.state.tolist() == (True, 131 - 2**40)


def test_an_exception_in_a_kernel_is_not_lost():
    with pytest.raises(RuntimeError, match="raised"):
        total.on(lane_of(np.zeros(1)))(-1, 0)


def test_an_array_with_gaps_is_refused():
    total.on(lane_of(np.zeros(6)))
    with pytest.raises(ValueError, match="contiguous"):
        total.on(lane_of(np.zeros(6)[::2]))


@Kernel
def shout(lane):
    print(lane.state.total)


def test_a_kernel_may_not_need_what_only_numba_or_python_has():
    with pytest.raises(RuntimeError, match="a later run would lack"):
        shout.on(lane_of(np.zeros(1)))
