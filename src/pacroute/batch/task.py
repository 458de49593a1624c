"""One game's work, as bytes in and bytes out, so that a worker needs no disk."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from pacroute.errors import PacrouteError, our_fault, recorded_warnings, warn
from pacroute.formats.reading import parse_game
from pacroute.formats.staging import Writer
from pacroute.formats.writing import writers
from pacroute.job import Job, best_plan
from pacroute.solvers.options import SolveOptions
from pacroute.strictness import Strictness

Entry = dict[str, Any]
"""One of the `files` that `batch --json` prints."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    """A plan's summary or else an `error`, with `warnings` either way; and the files to write."""

    result: dict[str, Any]
    files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def failure(cls, error: PacrouteError, warnings: list[dict[str, Any]] | None = None) -> "Reply":
        """The reply for a game that writes nothing."""
        return cls(result={"error": error.to_dict(), "warnings": warnings or []})


class Task:
    """A job with its game's bytes. It is no dataclass, since Dask would take that apart."""

    def __init__(self, job: Job, data: bytes, strictness: Strictness) -> None:
        self.job, self.data, self.strictness = job, data, strictness


def perform(task: Task) -> Reply:
    """Solve the game. Whatever goes wrong is part of the reply."""
    with recorded_warnings(task.strictness.judge) as warnings:
        try:
            summary, files = _solve(task.job, task.data)
        except Exception as cause:
            return Reply.failure(_explain(cause), [warning.to_dict() for warning in warnings])
    return Reply(result={**summary, "warnings": [w.to_dict() for w in warnings]}, files=files)


def search_warm_up() -> Task:
    """The least that makes a worker load the search."""
    job = Job(path="warm-up.csv", outputs=(), solving=SolveOptions(optimize=True, effort=1e-3))
    return Task(job, b"Type,Lat,Lon,Speed\nP,0,0,1\nF,0,0.01,\nF,0.01,0,\n", Strictness())


def _solve(job: Job, data: bytes) -> tuple[dict[str, Any], dict[str, bytes]]:
    plan, interrupted = best_plan(parse_game(data, job.path, job.reading), job.solving)
    if interrupted:
        warn("interrupted", "The search was cut short: this is its best plan so far.", job.path)
    files = {path: _bytes_of(write) for path, write in writers(plan, job.outputs, job.writing)}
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
