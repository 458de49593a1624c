"""Compiled code runs on threads of its own, so that progress shows and Ctrl-C gets through."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Protocol, TypeVar

Result = TypeVar("Result")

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


def in_background(work: Callable[[], Result], meanwhile: Callable[[], None]) -> Result:
    """Wait for long work, and call `meanwhile` now and then. That may raise to stop waiting."""
    done: Future[Result] = Future()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as fault:
            done.set_exception(fault)

    # LLVM takes no signals for seconds on end, and a daemon need not be waited for.
    threading.Thread(target=run, daemon=True).start()
    while wait([done], _POLL_S).not_done:
        meanwhile()
    return done.result()
