"""Which game writes which files."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import PurePath

from pacroute.errors import PacrouteError, UsageError, quoted, recorded_warnings
from pacroute.files.inputs import read_input
from pacroute.formats.registry import Format, Output, format_named
from pacroute.run.opening import parse_game
from pacroute.run.split import pacman_labels, part_path
from pacroute.settings.table import BatchOptions, GameOptions, named

_IGNORES_CASE = sys.platform in ("darwin", "win32")


class Layout:
    """The tree below `root`, mirrored in the output folder."""

    def __init__(
        self,
        games: Mapping[str, GameOptions],
        root: str,
        batch: BatchOptions,
        side_inputs: Iterable[str],
    ) -> None:
        self.games, self.root, self.batch = games, root, batch
        # No worker has a game until this is done, so each folder is resolved only once.
        self._real_folder, self._mirror = cache(os.path.realpath), cache(self._new_mirror)
        self.stems = {game: self._stem(game) for game in games}
        self._inputs = set(map(self._identity, [*games, *side_inputs]))

    def outputs(self, game: str) -> tuple[Output, ...]:
        """What the game writes, before any split."""
        formats = endings(self.games[game].to)
        return tuple(Output(self.stems[game] + end, form) for end, form in formats.items())

    def is_input(self, path: str) -> bool:
        """Whether the batch reads this file."""
        return self._identity(path) in self._inputs

    def refuse_inputs(self, paths: Iterable[str]) -> None:
        """Raise if writing to one of the paths would replace an input."""
        for path in filter(self.is_input, paths):
            message = (
                "This is an input, and inputs are never overwritten. "
                "Write to a folder that holds no games."
            )
            raise PacrouteError("overwrites-input", message, path)

    def refuse_clashes(self) -> None:
        """Raise if one file would be written twice, or over an input."""
        claims = list(self._claims())
        if self.batch.summary:
            claims.append((self.batch.summary, named("summary")))
        self.refuse_inputs(path for path, _ in claims)
        writers: dict[str, str] = {}
        for path, writer in claims:
            if (first := writers.setdefault(self._identity(path), writer)) != writer:
                message = f"Both {first!r} and {writer!r} would write this. Rename one of them."
                raise PacrouteError("output-clash", message, path)

    def _claims(self) -> Iterator[tuple[str, str]]:
        games = [game for game in self.stems if os.path.isfile(game)]
        split = {game for game in games if self.games[game].writing.split}
        for game in games:
            # The names of two games' missions can meet only if their stems are the same.
            whole = (
                out for out in self.outputs(game) if game not in split or out.format.is_mission
            )
            yield from ((output.path, game) for output in whole)
        # Split names depend on the Pacmans, so read the few games whose names could meet.
        by_stem: dict[str, list[str]] = {}
        for game in games:
            by_stem.setdefault(folded(self.stems[game]), []).append(game)
        rivals = {
            rival
            for game in (games if split else ())
            for stem in possible_stems(folded(self.stems[game]))
            for other in by_stem.get(stem, ())
            if other != game
            for rival in (game, other)
        }
        for game in sorted(rivals & split):
            for label in self._labels(game):
                paths = (out.path for out in self.outputs(game) if not out.format.is_mission)
                yield from ((part_path(path, label), game) for path in paths)

    def _labels(self, game: str) -> list[str]:
        # Its faults and warnings are reported when its turn comes.
        with suppress(PacrouteError), recorded_warnings(lambda _: None):
            return pacman_labels(parse_game(read_input(game), self.games[game].reading).pacmans)
        return []

    def _stem(self, game: str) -> str:
        folder, name = os.path.split(os.path.abspath(game))
        if (mirror := self._mirror(folder)) is not None:
            return str(mirror / PurePath(name).stem)
        if not os.path.isfile(game):
            return game  # it fails when it is read, so it writes nothing
        raise UsageError(
            f"This is not below the root {quoted(self.root)}. "
            f"Give {named('root')} a folder that holds every game."
        ).at(file=game)

    def _new_mirror(self, folder: str) -> PurePath | None:
        """Where the outputs of a folder's games go, if it is below the root."""
        for resolve in (os.path.abspath, os.path.realpath):
            with suppress(ValueError):
                below = PurePath(resolve(folder)).relative_to(resolve(self.root))
                return self.batch.out_dir / below
        return None

    def _identity(self, path: str) -> str:
        """The same text for all paths that lead to one file."""
        if os.path.islink(path):
            return folded(os.path.realpath(path))
        folder, name = os.path.split(path)
        return folded(os.path.join(self._real_folder(folder), name))


@cache
def endings(formats: tuple[str, ...]) -> dict[str, Format]:
    """From the ending of each of a game's outputs to its format."""
    forms = (format_named(name, "write_plan") for name in formats)
    return {form.batch_ending(): form for form in forms}


def possible_stems(stem: str) -> Iterator[str]:
    """The games that a split could give this name: `a-b-c` comes from itself, `a-b` or `a`."""
    while stem:
        yield stem
        folder, name = os.path.split(stem)
        stem = os.path.join(folder, shorter) if (shorter := name.rpartition("-")[0]) else ""


def folded(path: str) -> str:
    """Without letter case, on the systems whose disks usually ignore it."""
    return path.casefold() if _IGNORES_CASE else path
