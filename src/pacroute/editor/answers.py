"""How the server answers the page: a result or errors, and warnings, or progress on the way."""

import asyncio
import json
import os
import re
import traceback
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Thread
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from pacroute.editor.document import culprit
from pacroute.errors import PacrouteError, Problem, our_fault, recorded_warnings
from pacroute.records.flatten import Json
from pacroute.records.names import meaning
from pacroute.records.table import MOST_LISTED, every_error
from pacroute.services import Progress
from pacroute.settings.row import naming_flags

_MOST_ERRORS = 20
_LINE_AFTER_ID = re.compile(r"""(?<=['"]) \(line [0-9]+\)""")

_REPORT_EVERY_S = 0.1


def answer(work: Callable[[], Json], request: Json) -> Json:
    """What `work` returns, with `errors` and `warnings`, which point into the request's game."""
    result: Json = {}
    errors: list[PacrouteError] = []
    with naming_flags(), recorded_warnings(lambda _: None) as warnings:
        try:
            result = work()
        except PacrouteError as error:
            errors = _first_of(every_error(error))
        except HTTPException:
            raise
        except Exception as fault:
            errors = [_our_fault(fault)]
    return {
        **result,
        "errors": [problem_json(error, request) for error in errors],
        "warnings": [problem_json(warning, request) for warning in warnings],
    }


def _first_of(errors: list[PacrouteError]) -> list[PacrouteError]:
    if (rest := len(errors) - _MOST_ERRORS) <= 1:
        return errors
    at_least = "at least " * (len(errors) >= MOST_LISTED)
    message = f"There are {at_least}{rest:,} more faults. `pacroute check` lists them."
    return [*errors[:_MOST_ERRORS], PacrouteError(errors[0].code, message, errors[0].file)]


def problem_json(problem: Problem, request: Mapping[str, Any] = {}) -> Json:
    """A file's problem names its line. A document's has no line to name, so it names its piece."""
    document = request.get("game")
    if document is None or problem.file not in (None, request.get("file")):
        meant = meaning(problem.column) if isinstance(problem.column, str) else None
        place = {"file": problem.file, "role": meant and meant.role}
        return {"text": str(problem), "culprit": None, "code": problem.code, **place}
    text = _LINE_AFTER_ID.sub("", problem.message)
    return {"text": text, "culprit": culprit(document, problem.line), "code": problem.code}


def _our_fault(fault: Exception) -> PacrouteError:
    if os.environ.get("PACROUTE_TRACEBACK"):
        traceback.print_exception(fault)
    return our_fault(fault, "'pacroute edit'")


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
