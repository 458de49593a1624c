"""What travels to a worker and back. Only workers need the solvers, so `perform` loads them."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from pacroute.errors import PacrouteError, our_fault, recorded_warnings, warn
from pacroute.files.outputs import bytes_of
from pacroute.formats.registry import Output
from pacroute.settings.row import names_flags, naming_flags
from pacroute.settings.table import (
    JobOptions,
    named,
)
from pacroute.settings.values import InputFile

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
    """A game's bytes, and what to make of them. It is no dataclass: Dask would take that apart."""

    def __init__(self, game: InputFile, outputs: tuple[Output, ...], options: JobOptions) -> None:
        self.game, self.outputs, self.options = game, outputs, options
        self.names_flags = names_flags.get()


def perform(task: Task) -> Reply:
    """Do the job, on a worker. Whatever goes wrong is part of the reply."""
    from pacroute.run.job import run_job

    with (
        naming_flags(task.names_flags),
        recorded_warnings(task.options.strictness.judge) as warnings,
    ):
        try:
            plan, writers, interrupted = run_job(task.game, task.options, task.outputs)
            if interrupted:
                message = "The search was cut short: this is its best plan so far."
                warn("interrupted", message, task.game.file)
            result, files = plan.summary(), {path: bytes_of(write) for path, write in writers}
        except Exception as cause:
            return Reply.failure(_explain(cause), [warning.to_dict() for warning in warnings])
    return Reply(result={**result, "warnings": [w.to_dict() for w in warnings]}, files=files)


def _explain(cause: Exception) -> PacrouteError:
    if isinstance(cause, PacrouteError):
        return cause
    if isinstance(cause, MemoryError):
        return PacrouteError(
            "no-memory", f"The memory ran out on this game. Try fewer {named('jobs')}."
        )
    return our_fault(cause, "'pacroute solve' on this game")


class Crew(Protocol):
    """Processes of our own, or somebody's Executor."""

    @property
    def width(self) -> int:
        """How many games to hand over at a time."""

    def perform(self, task: Task) -> Reply:
        """Wait for the task; many threads may. Raises CancelledError once the crew is stopped."""

    def interrupt(self) -> None:
        """Stop, but let the searches that can do so reply with their best plan so far."""

    def close(self) -> None:
        """Stop now."""
