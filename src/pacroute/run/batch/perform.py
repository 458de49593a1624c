"""One game's work, as bytes in and bytes out, so that a worker needs no disk."""

from io import BytesIO
from typing import Any

from pacroute.errors import PacrouteError, our_fault, recorded_warnings, warn
from pacroute.files.outputs import Writer
from pacroute.run.batch.task import Reply, Task
from pacroute.run.job import best_plan
from pacroute.run.opening import parse_game
from pacroute.run.saving import writers


def perform(task: Task) -> Reply:
    """Solve the game. Whatever goes wrong is part of the reply."""
    with recorded_warnings(task.strictness.judge) as warnings:
        try:
            summary, files = _solve(task)
        except Exception as cause:
            return Reply.failure(_explain(cause), [warning.to_dict() for warning in warnings])
    return Reply(result={**summary, "warnings": [w.to_dict() for w in warnings]}, files=files)


def _solve(task: Task) -> tuple[dict[str, Any], dict[str, bytes]]:
    plan, interrupted = best_plan(parse_game(task.data, task.path, task.reading), task.solving)
    if interrupted:
        warn("interrupted", "The search was cut short: this is its best plan so far.", task.path)
    files = {path: _bytes_of(write) for path, write in writers(plan, task.outputs, task.writing)}
    return plan.summary(), files


def _bytes_of(write: Writer) -> bytes:
    stream = BytesIO()
    write(stream)
    return stream.getvalue()


def _explain(cause: Exception) -> PacrouteError:
    if isinstance(cause, PacrouteError):
        return cause
    if isinstance(cause, MemoryError):
        return PacrouteError("no-memory", "The memory ran out on this game. Try fewer --jobs.")
    return our_fault(cause, "'pacroute solve' on this game")
