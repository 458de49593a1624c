"""Worker processes that fail one at a time.

In a ProcessPoolExecutor one death breaks every task, a running task cannot be stopped, and the
children either fork a threaded parent or run the caller's script again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from queue import SimpleQueue

from pacroute.errors import PacrouteError
from pacroute.run.batch.task import Reply, Task
from pacroute.settings.table import named

# Every core has a worker already, so a pool of BLAS threads in each would only fight for them.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class ProcessCrew:
    """A Crew of `width` processes on this machine, which start when they are first needed."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._workers = [_Worker() for _ in range(width)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def start(self) -> None:
        """Start them all now."""
        for worker in self._workers:
            with suppress(PacrouteError):  # the first task tries again, and reports it
                worker.running()

    def perform(self, task: Task) -> Reply:
        worker = self._idle.get()
        try:
            return worker.perform(task)
        finally:
            self._idle.put(worker)

    def interrupt(self) -> None:
        for worker in self._workers:
            worker.interrupt()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    """One process at a time: after a death, the next task starts another."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False
        self._starting = threading.Lock()

    def perform(self, task: Task) -> Reply:
        process = self.running()
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            reply: Reply = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            _bury(process)
            if self._is_stopped:
                raise CancelledError from None
            raise _death(process.returncode) from None
        return reply

    def interrupt(self) -> None:
        if (process := self._stopped()) and process.stdin:
            with suppress(OSError):
                process.stdin.close()

    def close(self) -> None:
        if process := self._stopped():
            _bury(process)

    def _stopped(self) -> subprocess.Popen[bytes] | None:
        with self._starting:
            self._is_stopped = True
            return self._process

    def running(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._is_stopped:
                raise CancelledError
            if self._process and self._process.poll() is None:
                return self._process
            if self._process:
                _bury(self._process)
            with _ctrl_c_held_back():
                self._process = _start()
            return self._process


def _start() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "pacroute.run.batch.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
    except OSError as error:
        message = f"No worker could be started ({error.strerror}). Try fewer {named('jobs')}."
        raise PacrouteError("no-worker", message) from None


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits the mask, so it hears of Ctrl-C only once, and from us."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _bury(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def _death(exit_code: int) -> PacrouteError:
    cause = f"signal {-exit_code}" if exit_code < 0 else f"exit code {exit_code}"
    message = (
        f"The worker died on this game ({cause}). If memory ran out, try fewer {named('jobs')}."
    )
    return PacrouteError("worker-died", message)
