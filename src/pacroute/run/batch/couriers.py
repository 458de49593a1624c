"""Threads that each carry one game at a time: from the disk to a worker, and its outputs back."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from functools import partial
from typing import BinaryIO

from pacroute.errors import PacrouteError
from pacroute.files.inputs import read_input
from pacroute.files.outputs import write_together
from pacroute.run.batch.layout import Layout
from pacroute.run.batch.ledger import Ledger
from pacroute.run.batch.outdated import differences
from pacroute.run.batch.task import Crew, Entry, Reply, Task
from pacroute.services import Progress
from pacroute.settings.table import GameOptions


def carry_all(
    games: Mapping[str, GameOptions],
    layout: Layout,
    ledger: Ledger | None,
    crew: Crew,
    on_entry: Callable[[Entry], None],
    progress: Progress,
) -> None:
    """Solve every game. `on_entry` gets them in order, on this thread; after Ctrl-C, those done."""
    couriers = ThreadPoolExecutor(crew.width, thread_name_prefix="pacroute-courier")
    trips: list[Future[Entry]] = []
    reported = 0
    try:
        for game, options in games.items():  # the context says how messages name a setting
            carry = partial(_carry, game, options, layout, ledger, crew)
            trips.append(couriers.submit(copy_context().run, carry))
        progress(f"0 of {len(trips):,} games", 0)
        for done, _ in enumerate(as_completed(trips), 1):
            progress(f"{done:,} of {len(trips):,} games", done / len(trips))
            while reported < len(trips) and trips[reported].done():
                reported += 1
                on_entry(trips[reported - 1].result())
    except KeyboardInterrupt:
        couriers.shutdown(wait=False, cancel_futures=True)
        searches = any(options.solving.optimize for options in games.values())
        crew.interrupt() if searches else crew.close()
        couriers.shutdown()
        for trip in trips[reported:]:
            if not trip.cancelled() and trip.exception() is None:
                on_entry(trip.result())
        raise
    finally:
        couriers.shutdown(wait=False, cancel_futures=True)
        crew.close()
        couriers.shutdown()


def make_folder(path: str) -> None:
    """Make a folder, and those above it."""
    try:
        os.makedirs(path or os.curdir, exist_ok=True)
    except OSError as error:
        message = f"This folder cannot be made ({error.strerror}). Choose another path."
        raise PacrouteError("unwritable", message, path) from None


def failed_entry(game: str, error: PacrouteError) -> Entry:
    """The entry of a game that no worker was given."""
    return _entry(game, Reply.failure(error))


def _carry(
    game: str, options: GameOptions, layout: Layout, ledger: Ledger | None, crew: Crew
) -> Entry:
    reply = Reply(result={"warnings": []})
    try:
        reply = crew.perform(Task(given := read_input(game), layout.outputs(game), options))
        if "error" in reply.result:
            return _entry(game, reply)
        layout.refuse_inputs(reply.files)  # parts and missions are named only now
        if layout.batch.check:
            return _entry(game, reply) | differences(
                reply, ledger.makespan_s(game) if ledger else None
            )
        make_folder(os.path.dirname(layout.stems[game]))
        write_together([(path, partial(_put, data)) for path, data in reply.files.items()])
        if ledger:
            ledger.record(given, reply)
    except PacrouteError as error:
        reply = Reply.failure(error, reply.result["warnings"])
    return _entry(game, reply)


def _entry(game: str, reply: Reply) -> Entry:
    if fault := reply.result.get("error"):
        fault["file"] = fault["file"] or game
    return {"input": game, "outputs": list(reply.files), **reply.result}


def _put(data: bytes, stream: BinaryIO) -> None:
    stream.write(data)
