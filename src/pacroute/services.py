"""The small services that every room may use: progress, cores, signals, extras, wording."""

import os
import signal
from collections.abc import Callable
from importlib.util import find_spec

from pacroute.errors import MissingExtraError

VERSION = "0.1.0"

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
"""Ctrl-C, a timeout or `kill`, and a terminal that closes. Windows lacks the last."""

Progress = Callable[[str, float], None]
"""Takes what is being done and the share of it that is done, 0 to 1. It may raise to cancel."""


_MODULES_OF_EXTRA = {
    "search": ("numba", "filelock", "platformdirs"),
    "streets": ("osmium",),
    "gis": ("pyogrio",),
    "xlsx": ("openpyxl",),
    "dask": ("distributed",),
    "plot": ("matplotlib",),
    "editor": ("starlette", "uvicorn"),
}


def no_progress(task: str, share: float) -> None:
    """Report to nobody."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def require_extra(extra: str, purpose: str) -> None:
    """Raise unless the optional dependencies that `purpose` needs are installed."""
    if not all(map(find_spec, _MODULES_OF_EXTRA[extra])):
        raise MissingExtraError(
            "missing-extra",
            f"{purpose} needs the extra '{extra}'. "
            f'In your clone of pacroute, run: pip install ".[{extra}]"',
        )


def counted(count: int, noun: str) -> str:
    """`1 fruit`, `2,000 fruits`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """`42.5 s`, `4 min 28 s`, `3 h 5 min`."""
    minutes, rest_s = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours:,} h {minutes} min"
    return f"{minutes} min {rest_s} s" if minutes else f"{seconds:.1f} s"


def length(metres: float) -> str:
    """`42 m`, `1.25 km`."""
    return f"{metres:.0f} m" if metres < 999.5 else f"{metres / 1000:,.2f} km"
