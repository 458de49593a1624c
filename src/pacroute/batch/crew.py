"""What a batch asks of its workers, wherever they are."""

from typing import Protocol

from pacroute.batch.task import Reply, Task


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
