"""A solve that reports its progress to the page, and stops when the page stops listening."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Thread

from starlette.requests import Request

from pacroute.progress import Progress
from pacroute.web.document import Json

_REPORT_EVERY_S = 0.1


class _Cancelled(Exception):
    """Nobody waits for this plan any more."""


async def report_lines(request: Request, work: Callable[[Progress], Json]) -> AsyncIterator[str]:
    """One JSON object a line: `task` and `share` while `work` runs, then its answer."""
    is_abandoned = Event()
    latest: Json = {"task": "Starting", "share": 0}
    outcome: Future[Json] = Future()

    def progress(task: str, share: float) -> None:
        if is_abandoned.is_set():
            raise _Cancelled
        latest.update(task=task, share=float(share))

    def run() -> None:
        try:
            with suppress(_Cancelled):
                outcome.set_result(work(progress))
        except Exception as fault:
            outcome.set_exception(fault)

    # A daemon, so that Ctrl-C need not wait for the solver's next report.
    Thread(target=run, name="pacroute-solve", daemon=True).start()
    finished = asyncio.wrap_future(outcome)
    try:
        while not (await asyncio.wait([finished], timeout=_REPORT_EVERY_S))[0]:
            if await request.is_disconnected():
                return
            yield json.dumps(latest) + "\n"
        yield json.dumps(finished.result(), allow_nan=False) + "\n"
    finally:
        is_abandoned.set()
