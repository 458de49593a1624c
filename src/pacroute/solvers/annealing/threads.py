"""Compiled code runs on threads of its own, so that progress shows and Ctrl-C gets through."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Protocol

from numba.core import event

from pacroute.services import Progress

_POLL_S = 0.1


class Runs(Protocol):
    """A lane, as Python sees it."""

    def run(self, work: float, stop: threading.Event) -> None:
        """Anneal for about so much work, unless told to stop."""


@contextmanager
def side_by_side(lanes: Sequence[Runs], workers: int) -> Iterator[Callable[[float], None]]:
    """A function that shares some work among the lanes, and waits for them all."""
    stop = threading.Event()

    def run(work: float) -> None:
        for running in [pool.submit(lane.run, work / len(lanes), stop) for lane in lanes]:
            running.result()

    with ThreadPoolExecutor(min(workers, len(lanes))) as pool:
        try:
            yield run
        finally:
            stop.set()


def warm_up(call_kernel: Callable[[], None], progress: Progress) -> float:
    """Make a kernel ready. Gives the seconds spent compiling, or 0 if it was cached."""
    started_s = time.monotonic()
    ready: Future[None] = Future()

    def call() -> None:
        try:
            call_kernel()
        except Exception as fault:
            ready.set_exception(fault)
        else:
            ready.set_result(None)

    with event.install_recorder("numba:compile") as compilations:
        # LLVM takes no signals for seconds on end, and a daemon need not be waited for.
        threading.Thread(target=call, daemon=True).start()
        while wait([ready], _POLL_S).not_done:
            if compilations.buffer:
                progress("Compiling the search, this once (up to half a minute)", 0)
    ready.result()
    return time.monotonic() - started_s if compilations.buffer else 0.0
