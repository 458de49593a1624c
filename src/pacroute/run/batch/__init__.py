"""Many games at once. This process reads and writes the files; workers turn bytes into bytes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.files.outputs import check_writable, write_together
from pacroute.formats.registry import format_named
from pacroute.run.batch.couriers import carry_all, make_folder
from pacroute.run.batch.finding import common_folder, endings, find_games
from pacroute.run.batch.layout import Layout
from pacroute.run.batch.processes import ProcessCrew
from pacroute.run.batch.stale import warn_of_stale_outputs
from pacroute.run.batch.summary_csv import write_summary
from pacroute.run.batch.task import Crew, Entry, search_warm_up
from pacroute.services import Progress, no_progress, require_extra, usable_cores
from pacroute.settings.table import BatchOptions, named

_GAMES_PER_CORE = 4  # handed at a time to an executor, which does not tell how many workers it has


def run_batch(
    arguments: Sequence[str],
    options: BatchOptions,
    executor: Executor | None = None,
    on_entry: Callable[[Entry], None] = lambda _: None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Solve the games, and return what `--json` prints. A game's fault is part of that.

    With no executor and no scheduler, the games go to processes on this machine.
    """
    workers = executor or options.scheduler
    entries: list[Entry] = []

    def record(entry: Entry) -> None:
        entries.append(entry)
        on_entry(entry)

    with recorded_warnings(lambda _: None) as warnings:
        layout = _prepare(arguments, options)
        if workers is None:
            _carry_here(layout, options, record, progress)
        else:
            with _crew_on(workers, options.jobs) as crew:
                carry_all(layout, _with_search_threads(options, 1), crew, record, progress)
        warn_of_stale_outputs(entries, layout, options)
    if options.summary:
        write_together([(options.summary, partial(write_summary, entries))])
    failed = sum("error" in entry for entry in entries)
    errors, warnings = options.strictness.sort_out(warnings)
    return {
        "ok": len(entries) - failed,
        "failed": failed,
        "files": entries,
        "errors": [error.to_dict() for error in errors],
        "warnings": [warning.to_dict() for warning in warnings],
    }


def _prepare(arguments: Sequence[str], options: BatchOptions) -> Layout:
    """Refuse whatever would spoil the whole batch, before any work."""
    endings(options)  # a wrong format is the first thing to mend
    if options.reading.format:
        format_named(options.reading.format, "read_game")
    games = find_games(arguments, options)
    layout = Layout(games, options.root or common_folder(arguments), options)
    layout.refuse_clashes()
    make_folder(options.out_dir)
    if options.summary:
        make_folder(os.path.dirname(options.summary))
        check_writable(options.summary)
    return layout


def _carry_here(
    layout: Layout, options: BatchOptions, on_entry: Callable[[Entry], None], progress: Progress
) -> None:
    """With fewer games than cores, the searches share out those that are left."""
    if options.solving.optimize:
        require_extra("search", named("optimize"))
    jobs = options.jobs or usable_cores()
    with closing(ProcessCrew(min(jobs, len(layout.stems)))) as crew:
        crew.start()
        if options.solving.optimize:
            # One worker fills the cache, so that the others do not all compile the same code.
            progress("Loading the search (the first time, compiling it)", 0)
            with suppress(PacrouteError):
                crew.perform(search_warm_up())
        threads = max(1, min(jobs, usable_cores()) // crew.width)
        carry_all(layout, _with_search_threads(options, threads), crew, on_entry, progress)


@contextmanager
def _crew_on(workers: Executor | str, jobs: int | None) -> Iterator[Crew]:
    if isinstance(workers, str):
        from pacroute.run.batch.cluster import cluster_crew

        with cluster_crew(workers, jobs) as crew:
            yield crew
    else:
        from pacroute.run.batch.executors import ExecutorCrew

        width = jobs or _GAMES_PER_CORE * usable_cores()
        yield (crew := ExecutorCrew(workers, width, spare_cores=min(width, usable_cores())))
        crew.warn_if_broken()


def _with_search_threads(options: BatchOptions, threads: int) -> BatchOptions:
    return replace(options, solving=replace(options.solving, workers=threads))
