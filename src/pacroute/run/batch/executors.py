"""A batch on any concurrent.futures Executor."""

import threading
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    wait,
)
from contextlib import suppress

from pacroute.errors import PacrouteError, warn
from pacroute.run.batch.processes import ProcessCrew
from pacroute.run.batch.task import Reply, Task, perform


class ExecutorCrew:
    """A Crew on an executor, which stays its owner's to shut down.

    An executor that breaks cannot be restarted, so `spare_cores` processes here take over.
    """

    def __init__(self, executor: Executor, width: int, spare_cores: int) -> None:
        self.width, self._executor = width, executor
        self._spare = ProcessCrew(spare_cores)
        self._stop: Future[Reply] = Future()
        self._retrying = threading.Lock()
        self._has_broken = False

    def perform(self, task: Task) -> Reply:
        with suppress(_LostTaskError):
            return self._attempt(task)
        # A game that kills its worker may take others with it. Retried one by one, those pass.
        with self._retrying:
            try:
                return self._attempt(task)
            except _LostTaskError as loss:
                message = f"The executor lost this game twice ({loss}). See its workers' logs."
                raise PacrouteError("worker-died", message) from None

    def abandon(self, reason: Exception) -> None:
        """Raise this from every `perform` that waits, or is yet to come."""
        with suppress(InvalidStateError):
            self._stop.set_exception(reason)

    def interrupt(self) -> None:
        self.abandon(CancelledError())
        self._spare.interrupt()

    def close(self) -> None:
        self.abandon(CancelledError())
        self._spare.close()

    def warn_if_broken(self) -> None:
        """Say so if the spare processes had to take over."""
        if self._has_broken:
            message = (
                "The executor broke, as a process pool does when a worker dies. "
                "The remaining games ran in processes on this machine."
            )
            warn("broken-executor", message)

    def _submit(self, task: Task) -> Future[Reply]:
        return self._executor.submit(perform, task)

    def _attempt(self, task: Task) -> Reply:
        try:
            if not self._stop.done():
                future = self._submit(task)
                wait((future, self._stop), return_when=FIRST_COMPLETED)
                if not self._stop.done():
                    return future.result()
                future.cancel()
        except BrokenExecutor:
            self._has_broken = True
            return self._spare.perform(task)
        except Exception as cause:
            raise _LostTaskError(type(cause).__name__ + f": {cause}"[:200]) from None
        return self._stop.result()


class _LostTaskError(Exception):
    """The executor gave an exception in place of a reply."""
