"""A batch on a Dask cluster."""

import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.run.batch.executors import ExecutorCrew
from pacroute.run.batch.task import Reply, Task, perform
from pacroute.services import VERSION, require_extra
from pacroute.settings.table import named

CONNECT_TIMEOUT_S = 10
NO_WORKER_TIMEOUT_S = 60
_POLL_S = 0.5
_GAMES_PER_THREAD = 2  # one at work, and one on its way
_FEWEST_GAMES = 16  # so that a cluster that scales with its load sees some

_QUIET = {"distributed.admin.large-graph-warning-threshold": "1TB"}  # a game travels in its task


@contextmanager
def cluster_crew(address: str, jobs: int | None) -> Iterator[ExecutorCrew]:
    """The workers of the scheduler at this address, with `jobs` games on their way at a time."""
    if not address.strip():
        raise UsageError(
            f"{named('scheduler')} is empty. Give an address, such as tcp://HOST:8786."
        )
    require_extra("dask", named("scheduler"))
    import dask

    with dask.config.set(_QUIET), _client_log_off(), _connect(address) as client:
        _require_same_release(client)
        width = jobs or max(_FEWEST_GAMES, _GAMES_PER_THREAD * _threads(client))
        crew = _ClusterCrew(client.get_executor(pure=False), width, spare_cores=1)
        is_over = threading.Event()
        threading.Thread(target=_watch, args=(client, crew, is_over), daemon=True).start()
        try:
            yield crew
        finally:
            is_over.set()


class _ClusterCrew(ExecutorCrew):
    """Workers may join at any time, so each game asks for the release of the one that takes it."""

    def perform(self, task: Task) -> Reply:
        reply: Reply | tuple[str, str | None] = super().perform(task)
        if isinstance(reply, Reply):
            return reply
        self.abandon(error := _wrong_release(*reply))
        raise error

    def _submit(self, task: Task) -> Future[Any]:
        return self._executor.submit(_on_this_release(), pickle.dumps((perform, task)))


def _on_this_release() -> Callable[[bytes], Any]:
    """Dask sends a nested function's own code, so it runs with any pacroute, or with none."""

    def call(pickled: bytes) -> Any:
        from distributed import get_worker

        try:
            release = version("pacroute")
        except ImportError:
            release = None
        if release != VERSION:
            return get_worker().address, release
        function, argument = pickle.loads(pickled)
        return function(argument)

    return call


def _connect(address: str) -> Any:
    import distributed

    new_client: Any = distributed.Client
    connected: Future[Any] = Future()

    def connect() -> None:
        try:
            connected.set_result(
                new_client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
            )
        except Exception as cause:
            connected.set_exception(cause)

    # Dask's timeout leaves out the handshake, so it waits for ever on another program's port.
    threading.Thread(target=connect, daemon=True).start()
    try:
        return connected.result(2 * CONNECT_TIMEOUT_S)
    except Exception as cause:
        raise PacrouteError(
            "no-scheduler",
            f"No Dask scheduler answers at {quoted(address)} ({str(cause) or 'it stays silent'}). "
            "Give the address that 'dask scheduler' prints, such as tcp://HOST:8786.",
        ) from None


def _require_same_release(client: Any) -> None:
    """Another release might write other bytes."""
    releases = client.run(version, "pacroute", on_error="return")
    try:
        releases["the scheduler"] = client.run_on_scheduler(version, "pacroute")
    except ImportError:
        releases["the scheduler"] = None
    for place, release in releases.items():
        if release != VERSION:
            raise _wrong_release(place, release)


def _wrong_release(place: str, release: object) -> PacrouteError:
    found = f"pacroute {release}" if isinstance(release, str) else "no pacroute"
    return PacrouteError(
        "wrong-release",
        f"There is {found} on {place}. "
        f"Install pacroute {VERSION} on the scheduler and on every worker.",
    )


def _watch(client: Any, crew: ExecutorCrew, is_over: threading.Event) -> None:
    """Dask waits for ever for a worker, which would hang a CI job."""
    seen_s = time.monotonic()
    while not is_over.wait(_POLL_S):
        if client.status != "running":
            message = "The connection to the scheduler was lost. Start it, and run the batch again."
            return crew.abandon(PacrouteError("no-scheduler", message))
        if _threads(client):
            seen_s = time.monotonic()
        elif time.monotonic() - seen_s > NO_WORKER_TIMEOUT_S:
            message = f"The cluster had no worker for {NO_WORKER_TIMEOUT_S} s. Start some."
            return crew.abandon(PacrouteError("no-worker", message))
    return None


def _threads(client: Any) -> int:
    try:
        return sum(client.nthreads().values())
    except Exception:  # a closing client raises errors of many kinds
        return 0


@contextmanager
def _client_log_off() -> Iterator[None]:
    """It logs tracebacks on Ctrl-C, and for faults that the batch reports in its own words."""
    level = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(level)
