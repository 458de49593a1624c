"""Outputs of earlier runs that no longer stand for a game."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import PurePath

from pacroute.errors import warn
from pacroute.run.batch.finding import endings, has_game_name, is_within, walk
from pacroute.run.batch.layout import Layout, folded, possible_stems
from pacroute.run.batch.task import Entry
from pacroute.settings.table import BatchOptions


def warn_of_stale_outputs(entries: Sequence[Entry], layout: Layout, options: BatchOptions) -> None:
    """Name each file of the batch's formats that it did not write, and no other game explains."""
    written = {folded(path) for entry in entries for path in entry["outputs"]}
    failed = {layout.stems[entry["input"]]: entry["input"] for entry in entries if "error" in entry}
    is_left_out = _games_left_out(layout, options)
    for path, stem in _exports(layout, options):
        if folded(path) in written or layout.is_input(path):
            continue
        stems = list(possible_stems(stem)) if options.writing.split else [stem]
        if game := next(filter(None, map(failed.get, stems)), None):
            message = f"This is left from an earlier run, and {game!r} now fails. Mend the game."
            warn("stale-output", message, path)
        elif not any(map(is_left_out, stems)):
            message = "No game of this batch gives this file. If it is an old output, delete it."
            warn("stale-output", message, path)


def _exports(layout: Layout, options: BatchOptions) -> list[tuple[str, str]]:
    """Each path that ends like an output, and its stem."""
    holds_root = not is_within(options.out_dir, layout.root)
    files = walk(options.out_dir, lambda folder: holds_root and is_within(folder, layout.root))
    known = endings(options)
    return [
        (path, path.removesuffix(ending))
        for path in sorted(str(PurePath(file)) for file in files)
        for ending in known
        if ending == max(filter(path.endswith, known), key=len, default=None)
    ]


def _games_left_out(layout: Layout, options: BatchOptions) -> Callable[[str], bool]:
    """Tells whether an output's stem belongs to a game that exists, but is not in this batch."""

    @cache
    def stems_in(folder: PurePath) -> set[str]:
        files = walk(str(folder), skips=lambda _: True)
        return {
            PurePath(path).stem
            for path in files
            if (has_game_name(path) or options.reading.format) and not layout.is_input(path)
        }

    def is_left_out(stem: str) -> bool:
        game = PurePath(layout.root, os.path.relpath(stem, options.out_dir))
        return os.path.isdir(game.parent) and game.name in stems_in(game.parent)

    return is_left_out
