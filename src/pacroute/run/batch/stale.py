"""Outputs of earlier runs that no longer stand for a game."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import PurePath

from pacroute.errors import warn
from pacroute.files.layers import file_of
from pacroute.run.batch.finding import has_game_name, is_within, may_be_game, walk
from pacroute.run.batch.layout import Layout, endings, folded, possible_stems
from pacroute.run.batch.ledger import Ledger
from pacroute.run.batch.task import Entry
from pacroute.run.settings import Settings
from pacroute.run.split import without_mission_label
from pacroute.settings.table import named


def deal_with_stale_outputs(
    entries: Sequence[Entry], layout: Layout, settings: Settings, ledger: Ledger | None
) -> list[str]:
    """Under `--prune`, delete and list those that the ledger vouches for. Warn of the rest."""
    stale, pruned = dict(_stale_outputs(entries, layout, settings)), []
    given = {path for entry in entries for path in entry["outputs"]}
    for entry in entries:  # with the flag `--to`, other formats may be another batch's
        if ledger and "error" not in entry and "to" not in settings.flags.values:
            stale |= dict.fromkeys(ledger.files_of(entry["input"]) - given)
    # A mistyped path must not pass for games that are gone.
    are_all_there = all(os.path.lexists(file_of(game)) for game in layout.games)
    prunes = layout.batch.prune and not layout.batch.check and are_all_there
    unexplained = [path for path, failing_game in stale.items() if not failing_game]
    orphans = ledger.orphans(unexplained, given) if ledger else []
    for path in orphans:
        if stale.setdefault(path, None) is None and prunes:
            with suppress(OSError):
                os.remove(path)
                pruned.append(path)
                del stale[path]
                _remove_empty_folders(path, layout.batch.out_dir)
    for path in sorted(stale):
        if game := stale[path]:
            message = f"This is left from an earlier run, and {game!r} now fails. Mend the game."
        elif path in orphans:
            message = f"No game gives this file any more. Delete it, or add {named('prune')}."
        else:
            message = "No game of this batch gives this file. If it is an old output, delete it."
        warn("stale-output", message, path)
    return pruned


def _remove_empty_folders(path: str, out_dir: str) -> None:
    """Raises OSError at the first that is not empty."""
    for folder in PurePath(path).relative_to(out_dir).parents[:-1]:
        os.rmdir(out_dir / folder)


def _stale_outputs(
    entries: Sequence[Entry], layout: Layout, settings: Settings
) -> Iterator[tuple[str, str | None]]:
    """Each file of the batch's formats that it does not give, and that no other game explains.

    With it comes its game, if that now fails.
    """
    given = {folded(path) for entry in entries for path in entry["outputs"]}
    failed = {layout.stems[entry["input"]]: entry["input"] for entry in entries if "error" in entry}
    left_out = _games_left_out(layout)
    for path, stem in _exports(layout, settings):
        if folded(path) in given or layout.is_input(path):
            continue
        for each in possible_stems(stem):
            game = failed.get(each) or left_out(each)
            if game and (each == stem or settings.of_game(game)["split"]):
                if each in failed:
                    yield path, game
                break
        else:
            yield path, None


def _exports(layout: Layout, settings: Settings) -> list[tuple[str, str]]:
    """Each path that ends like an output, and its stem."""
    out_dir = layout.batch.out_dir
    holds_root = not is_within(out_dir, layout.root)
    files = walk(out_dir, lambda folder: holds_root and is_within(folder, layout.root))
    formats = {game.to for game in layout.games.values()} or {settings.of_folder(layout.root)["to"]}
    known = {ending: form for each in formats for ending, form in endings(each).items()}

    def stem(path: str, ending: str) -> str:
        name = path.removesuffix(ending)
        return without_mission_label(name) if known[ending].is_mission else name

    return [
        (path, stem(path, max(fitting, key=len)))
        for path in sorted(str(PurePath(file)) for file in files)
        if (fitting := list(filter(path.endswith, known)))
    ]


def _games_left_out(layout: Layout) -> Callable[[str], str | None]:
    """Finds the game of an output's stem among those that exist, but are not in this batch."""
    out_dir, own_stems = layout.batch.out_dir, set(layout.stems.values())
    takes_any_name = any(game.reading.format for game in layout.games.values())
    roots = [PurePath(os.path.abspath(layout.root))]
    # An earlier batch of more games had a higher root.
    while not layout.batch.root and not is_within(out_dir, str(roots[-1])) and roots[-1].name:
        roots.append(roots[-1].parent)

    @cache
    def games_in(root: PurePath, below: str) -> dict[str, str]:
        files = walk(str(root / below), lambda _: True) if os.path.isdir(root / below) else ()
        return {
            PurePath(path).stem: path
            for path in files
            if (takes_any_name or is_named_as_game(path)) and not is_accounted_for(path, root)
        }

    def is_named_as_game(path: str) -> bool:
        """A GeoPackage among the outputs would explain itself."""
        return has_game_name(path) or (may_be_game(path) and not is_within(path, out_dir))

    def is_accounted_for(path: str, root: PurePath) -> bool:
        """This batch's own games; and from a higher root, the outputs themselves."""
        if root == roots[0]:
            return layout.is_input(path)
        return is_within(path, out_dir) and not layout.is_input(path)

    def layers_in(folder: PurePath, name: str) -> Iterator[str]:
        """`farm.plots` may come from farm.gpkg:plots."""
        for dot in (at for at, sign in enumerate(name) if sign == "."):
            files = (str(folder / (name[:dot] + ending)) for ending in (".gpkg", ".zip"))
            yield from (f"{file}:{name[dot + 1 :]}" for file in files if os.path.isfile(file))

    def left_out(stem: str) -> str | None:
        below, name = os.path.split(os.path.relpath(stem, out_dir))
        files = filter(None, (games_in(root, below).get(name) for root in roots))
        layers = () if stem in own_stems else layers_in(roots[0] / below, name)
        return next(chain(files, layers), None)

    return left_out
