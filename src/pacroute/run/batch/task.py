"""What travels to a worker and back. Only workers need the solvers, so this loads none."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from pacroute.errors import PacrouteError
from pacroute.formats.registry import Output
from pacroute.settings.table import ReadOptions, SolveOptions, Strictness, WriteOptions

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

    def __init__(
        self,
        path: str,
        data: bytes,
        outputs: tuple[Output, ...],
        reading: ReadOptions,
        solving: SolveOptions,
        writing: WriteOptions,
        strictness: Strictness,
    ) -> None:
        self.path, self.data, self.outputs = path, data, outputs
        self.reading, self.solving, self.writing = reading, solving, writing
        self.strictness = strictness


def search_warm_up() -> Task:
    """The least that makes a worker load the search."""
    game = b"Type,Lat,Lon,Speed\nP,0,0,1\nF,0,0.01,\nF,0.01,0,\n"
    solving = SolveOptions(optimize=True, effort=1e-3)
    return Task("warm-up.csv", game, (), ReadOptions(), solving, WriteOptions(), Strictness())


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
