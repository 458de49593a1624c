"""Mark the functions of a kernel, and call it from Python.

numba takes longer to load than a short search takes to run, so it is loaded only to compile. The
machine code needs nothing but LLVM's linker, and takes its lane as a table of addresses.
"""

import ctypes
import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from inspect import getfile
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

import numpy as np

from pacroute.services import Progress, no_progress
from pacroute.solvers.annealing import cache
from pacroute.solvers.annealing.machine import Program, processor
from pacroute.solvers.annealing.threads import in_background

Function = TypeVar("Function", bound=Callable[..., Any])
Lane = TypeVar("Lane", bound=tuple[Any, ...])
Numbers = ParamSpec("Numbers")

_COMPILING = "Compiling the search, this once (about ten seconds)"
_NUMBAS_SWITCHES = ("NUMBA_BOUNDSCHECK", "NUMBA_DEBUGINFO", "NUMBA_OPT")  # that change its code

_is_inlined: dict[Callable[..., Any], bool] = {}


def compiled(function: Function) -> Function:
    """Mark a function that compiled functions call."""
    _is_inlined[function] = False
    return function


def inlined(function: Function) -> Function:
    """Mark a small, hot function, which is compiled into each of its callers."""
    _is_inlined[function] = True
    return function


class Kernel(Generic[Lane, Numbers]):
    """Marks the function that Python calls. It takes a lane and integers, and releases the GIL.

    A lane is a named tuple of records, flat arrays and more such tuples.
    """

    def __init__(self, function: Callable[Concatenate[Lane, Numbers], None]) -> None:
        self._function = compiled(function)
        self._folders = Path(getfile(function)).parent, Path(__file__).parent
        files = (path for folder in self._folders for path in sorted(folder.glob("*.py")))
        self._texts = [path.read_bytes() for path in files]  # now, before an upgrade changes them
        self._programs: dict[tuple[Any, ...], Program] = {}

    def load(self, lane: Lane, progress: Progress) -> float:
        """Get ready for lanes like this one. Gives the seconds that this took."""
        started_s = time.monotonic()
        self._program_for(lane, progress)
        return time.monotonic() - started_s

    def on(self, lane: Lane) -> Callable[Numbers, None]:
        """The function, with this lane as its first argument."""
        return cast("Callable[Numbers, None]", _Call(self._program_for(lane, no_progress), lane))

    def _program_for(self, lane: Lane, progress: Progress) -> Program:
        layout = tuple((part.dtype, part.ndim) for part in _parts(lane))
        if layout not in self._programs:
            key = self._key(layout)
            fill = partial(cache.fill, key, partial(self._compile, lane))
            code = cache.read(key) or in_background(fill, partial(progress, _COMPILING, 0))
            self._programs[layout] = Program(code, self._function.__code__.co_argcount - 1)
        return self._programs[layout]

    def _key(self, layout: object) -> str:
        """A digest of all that the machine code depends on, and of no path or file time."""
        constants = {  # they are compiled in, and some come from other folders
            (function.__module__, name, repr(value))
            for function in list(_is_inlined)
            if Path(getfile(function)).parent in self._folders
            for name in function.__code__.co_names
            if isinstance(value := function.__globals__.get(name), int | float)
        }
        source = self._function.__name__, self._texts, sorted(constants)
        switches = [os.environ.get(name) for name in _NUMBAS_SWITCHES]
        tools = sys.implementation.cache_tag, version("numba"), switches, processor()
        return hashlib.sha256(ascii((source, layout, tools)).encode()).hexdigest()[:32]

    def _compile(self, lane: Lane) -> bytes:
        from pacroute.solvers.annealing.translation import machine_code

        return machine_code(self._function, lane, _is_inlined)


class _Call:
    """A program with a lane."""

    def __init__(self, program: Program, lane: tuple[Any, ...]) -> None:
        self._program, self._lane = program, lane  # the table does not keep the arrays alive
        words = [word for part in _parts(lane) for word in _words(part)]
        self._table = (ctypes.c_size_t * len(words))(*words)

    def __call__(self, *numbers: int) -> None:
        self._program.run(self._table, *numbers)


def _parts(lane: tuple[Any, ...]) -> Iterator[Any]:
    for field in lane:
        yield from _parts(field) if isinstance(field, tuple) else [field]


def _words(part: Any) -> list[int]:
    """A record or an array, as numba lays it out."""
    address = np.frombuffer(part, np.uint8).ctypes.data  # raises unless it is contiguous
    if isinstance(part, np.void):
        return [address]
    owners = [0, 0]
    return [*owners, part.size, part.itemsize, address, *part.shape, *part.strides]
