"""Many games at once. This process reads and writes the files; workers turn bytes into bytes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.files.outputs import bytes_of, check_writable, write_together
from pacroute.run.batch.couriers import carry_all, failed_entry, make_folder
from pacroute.run.batch.finding import Scan, common_folder
from pacroute.run.batch.layout import Layout
from pacroute.run.batch.ledger import Ledger
from pacroute.run.batch.outdated import is_there, outdated_error, outdated_errors
from pacroute.run.batch.processes import ProcessCrew
from pacroute.run.batch.stale import deal_with_stale_outputs
from pacroute.run.batch.summary_csv import write_summary
from pacroute.run.batch.task import Crew, Entry
from pacroute.run.settings import Settings, is_fault_of_a_named_file, note_unused_zones
from pacroute.services import Progress, no_progress, require_extra, usable_cores
from pacroute.settings.table import BatchOptions, GameOptions, named

_GAMES_PER_CORE = 4  # handed at a time to an executor, which does not tell how many workers it has


def run_batch(
    arguments: Sequence[str],
    settings: Settings,
    executor: Executor | None = None,
    on_entry: Callable[[Entry], None] = lambda _: None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Solve the games, and return what `--json` prints. A game's fault is part of that.

    With no executor and no scheduler, the games go to processes on this machine.
    """
    batch = settings.of_folder(common_folder(arguments)).group(BatchOptions)
    with recorded_warnings(lambda _: None) as warnings:
        layout, faults = _prepare(arguments, settings, batch)
        ledger = Ledger(layout) if batch.incremental or batch.prune or batch.check else None
        try:
            entries = _solve(layout, faults, ledger, executor, on_entry, progress)
            pruned = deal_with_stale_outputs(entries, layout, settings, ledger)
        finally:
            if ledger and not batch.check:
                ledger.save()
    errors, warnings = batch.strictness.sort_out(warnings, {"stale-output"} if batch.check else ())
    errors += [error for entry in entries for error in outdated_errors(entry)]
    if batch.summary:
        write = partial(write_summary, entries)
        if not batch.check:
            write_together([(batch.summary, write)])
        elif not is_there(batch.summary, bytes_of(write)):
            errors.append(outdated_error(batch.summary))
    failed = sum("error" in entry for entry in entries)
    return {
        "ok": len(entries) - failed,
        "failed": failed,
        "files": entries,
        **({"pruned": pruned} if batch.prune else {}),
        "errors": [error.to_dict() for error in errors],
        "warnings": [warning.to_dict() for warning in warnings],
    }


def _prepare(
    arguments: Sequence[str], settings: Settings, batch: BatchOptions
) -> tuple[Layout, dict[str, PacrouteError]]:
    """Refuse whatever would spoil the whole batch, before any work.

    A file that the settings name and that cannot be read is a fault only of the games that use it.
    """
    scan = Scan(settings, batch.out_dir)
    games, faults = {}, {}
    for game in scan.games(arguments, may_be_none=batch.prune and Ledger.is_in(batch.out_dir)):
        in_force = settings.of_game(game)
        try:
            games[game] = in_force.group(GameOptions)
            note_unused_zones(game, in_force)
        except PacrouteError as error:
            if not is_fault_of_a_named_file(error, in_force):
                raise
            games[game], faults[game] = GameOptions(to=in_force["to"]), error
    scan.warn_of_idle_tables(list(games))
    layout = Layout(games, batch.root or common_folder(arguments), batch, settings.named_files())
    layout.refuse_clashes()
    if not batch.check:
        make_folder(batch.out_dir)
        if batch.summary:
            make_folder(os.path.dirname(batch.summary))
            check_writable(batch.summary)
    return layout, faults


def _solve(
    layout: Layout,
    faults: Mapping[str, PacrouteError],
    ledger: Ledger | None,
    executor: Executor | None,
    on_entry: Callable[[Entry], None],
    progress: Progress,
) -> list[Entry]:
    """Every game's entry, in order. No worker starts unless a game needs one."""
    ready: deque[Entry] = deque()
    to_solve = {}
    for game, options in layout.games.items():
        if game in faults:
            ready.append(failed_entry(game, faults[game]))
        elif ledger and layout.batch.incremental and (entry := ledger.recall(game)):
            ready.append({**entry, "unchanged": True})
        else:
            to_solve[game] = options
    entries: list[Entry] = []

    def record(solved: Entry | None) -> None:
        while ready and (solved is None or ready[0]["input"] < solved["input"]):
            entries.append(ready.popleft())
            on_entry(entries[-1])
        if solved:
            entries.append(solved)
            on_entry(solved)

    if to_solve:
        with _crew_for(to_solve, layout.batch, executor) as (crew, threads):
            games = {game: _with_search_threads(each, threads) for game, each in to_solve.items()}
            carry_all(games, layout, ledger, crew, record, progress)
    record(None)
    return entries


@contextmanager
def _crew_for(
    games: Mapping[str, GameOptions], batch: BatchOptions, executor: Executor | None
) -> Iterator[tuple[Crew, int]]:
    """The workers, and how many threads each search may have."""
    jobs = batch.jobs
    if executor is not None:
        from pacroute.run.batch.executors import ExecutorCrew

        width = jobs or _GAMES_PER_CORE * usable_cores()
        yield (lent := ExecutorCrew(executor, width, spare_cores=min(width, usable_cores()))), 1
        lent.warn_if_broken()
    elif batch.scheduler is not None:
        from pacroute.run.batch.cluster import cluster_crew

        with cluster_crew(batch.scheduler, jobs) as cluster:
            yield cluster, 1
    else:
        if any(options.solving.optimize for options in games.values()):
            require_extra("search", named("optimize"))
        cores = jobs or usable_cores()
        with closing(ProcessCrew(min(cores, len(games)))) as crew:
            crew.start()
            # With fewer games than cores, the searches share out those that are left.
            yield crew, max(1, min(cores, usable_cores()) // crew.width)


def _with_search_threads(options: GameOptions, threads: int) -> GameOptions:
    return replace(options, solving=replace(options.solving, workers=threads))
