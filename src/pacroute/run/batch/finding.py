"""From files, folders and globs to the games' paths."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePath

from pacroute.errors import PacrouteError, UsageError, quoted, recorded_warnings, warn
from pacroute.files.inputs import read_input
from pacroute.files.layers import file_of, split_layer
from pacroute.formats.registry import FORMATS, ZONES_ENDINGS, format_named, format_of
from pacroute.formats.stops import holds_stops
from pacroute.run.batch.summary_csv import is_summary
from pacroute.run.opening import parse_game
from pacroute.run.settings import Settings
from pacroute.settings.file import FILE_NAME
from pacroute.settings.globs import WILDCARD
from pacroute.settings.table import ReadOptions, named

ROUTES_ENDING = format_named("csv", "write_plan").plan_ending

_SCANNED = [form for form in FORMATS if form.read_game and not form.has_layers]


class Scan:
    """Finds games, and passes over whatever else lies among them. `out_dir` is a batch's."""

    def __init__(self, settings: Settings, out_dir: str | None = None) -> None:
        self._settings, self._out_dir = settings, out_dir
        self._has_excluded = self._has_read_all = False
        self._insisted_on: set[str] = set()

    def games(self, arguments: Sequence[str], may_be_none: bool = False) -> list[str]:
        """Each game once, sorted. A path that cannot be read is listed, and fails in its turn."""
        if "-" in arguments or "" in arguments:
            raise UsageError("Give files, folders and globs. For a pipe, use 'solve -'.")
        found = {argument: list(self._expand(argument)) for argument in arguments}
        # Only now have all the settings files been read.
        named_files = self._named_files()
        for argument, paths in found.items():
            if not (_is_searched(argument) or self._is_forced(argument)):
                self._insisted_on.update(paths)
            elif named_files:
                found[argument] = [path for path in paths if _inode(path) not in named_files]
        if not may_be_none:
            self._report_empty(found)
        spellings = sorted((path for paths in found.values() for path in paths), reverse=True)
        return sorted({os.path.abspath(path): path for path in spellings}.values())

    def may_pass_over(self, game: str, is_plan: bool) -> bool:
        """Whether a file that proves faulty is a plan, or some far settings' team or zones."""
        if game in self._insisted_on:
            return False
        if not is_plan and self._is_forced(game) and not self._has_read_all:
            self._settings.read_all_below(os.curdir)
            self._has_read_all = True
        return is_plan or _inode(game) in self._named_files()

    def warn_of_idle_tables(self, games: Sequence[str]) -> None:
        """Name each table that matches no game, be it one of these or one that was left out."""
        games = [*games, *map(file_of, games)]
        for file in self._settings.files.values():
            for table, pattern in file.tables.items():
                around = (p for at in pattern.bases for p in walk(at, self._is_in_output_below(at)))
                if not any(map(pattern.matches, games)) and not any(
                    pattern.matches(path) and may_be_game(path) and os.path.isfile(path)
                    for path in around
                ):
                    message = (
                        f"No game matches {quoted(table.pattern)}, so its settings are not used. "
                        "Mend the glob, which starts at this file's folder, or delete the table."
                    )
                    warn("unused-table", message, file.path, file.line_of(table))

    def _named_files(self) -> set[tuple[int, int] | None]:
        return set(map(_inode, set(self._settings.named_files()))) - {None}

    def _report_empty(self, found: dict[str, list[str]]) -> None:
        empty = [each for each, paths in found.items() if not paths and not self._is_forced(each)]
        scanned = ", ".join(form.name for form in _SCANNED)
        remedy = f"Check the path. A scan takes these formats: {scanned}."
        if self._has_excluded:
            remedy += f" It passes over what {named('exclude')} matches."
        if len(empty) == len(found):
            places = ", ".join(map(quoted, empty[:3])) or "an empty list of paths"
            raise PacrouteError("no-input", f"No game is found in {places}. {remedy}")
        for argument in empty:
            if _is_searched(argument) and not self._is_excluded(argument):
                warn("no-input", f"No game is found here. {remedy}", argument)

    def _expand(self, argument: str) -> Iterator[str]:
        if not _is_searched(argument):
            if self._takes_named(argument):
                yield _tidy(argument)
            return
        pattern, layer = split_layer(argument)
        if layer and not os.path.isdir(argument):
            yield from (f"{path}:{layer}" for path in self._expand(pattern))
            return
        base = _base(argument)
        is_output = self._is_in_output_below(base)

        def skips(path: str) -> bool:
            return is_output(path) or self._is_excluded(path)

        for match in _matches(argument, base) if _is_glob(argument) else [argument]:
            if is_output(match):
                continue
            if os.path.isdir(match):
                paths = [p for p in walk(match, skips) if has_game_name(p) or os.path.isdir(p)]
            else:
                paths = [match] if self._glob_takes(argument, match) else []
            yield from (_tidy(path) for path in paths if not self._is_passed_over(path))

    def _takes_named(self, path: str) -> bool:
        """A shell turns a glob into names, so the flag's patterns hold for those too."""
        if self._is_forced(path):
            if any(map(_is_clutter, PurePath(os.path.relpath(path)).parts)):
                return False
            if os.path.basename(path) == FILE_NAME and not self._is_excluded(path):
                self._settings.of_folder(os.path.dirname(path))  # which checks it
            return has_game_name(path) and not self._is_passed_over(path)
        return not ("exclude" in self._settings.flags.values and self._is_excluded(path))

    def _glob_takes(self, pattern: str, path: str) -> bool:
        """`*.txt` means those files, while `*` means the games among them."""
        if self._is_excluded(path):
            return False
        suffix = PurePath(pattern).suffix
        is_meant = self._settings.of_game(path)["format"] or (
            suffix and not WILDCARD.search(suffix)
        )
        is_wanted = has_game_name(path) or bool(is_meant and not _is_companion(path))
        return is_wanted and _is_file_or_broken_link(path)

    def _is_passed_over(self, path: str) -> bool:
        """What is excluded, and what an earlier run wrote among the games."""
        if self._is_excluded(path):
            return True
        if (form := format_of(path)) and form.name in ("csv", "tsv", "xlsx") and holds_stops(path):
            return True
        if path.lower().endswith(".csv"):
            return is_summary(path)
        if self._out_dir is None:
            return _is_other_json(path)
        return is_within(path, self._out_dir) and _is_plan(path)

    def _is_excluded(self, path: str) -> bool:
        is_excluded = self._settings.excludes(path)
        self._has_excluded |= is_excluded
        return is_excluded

    def _is_forced(self, argument: str) -> bool:
        """Whether it names a file that is to be taken only if a scan would take it."""
        is_on = self._settings.flags.values.get("force_exclude")
        if is_on is None:  # only now, since a file that is passed over may have bad settings
            is_on = self._settings.of_folder(os.path.dirname(argument))["force_exclude"]
        return bool(is_on) and not _is_searched(argument)

    def _is_in_output_below(self, base: str) -> Callable[[str], bool]:
        if (out_dir := self._out_dir) is None or is_within(base, out_dir):
            return lambda _: False
        return lambda path: is_within(path, out_dir)


def common_folder(arguments: Sequence[str]) -> str:
    """The deepest folder that holds all the arguments, whatever they hold today."""
    try:
        folder = os.path.commonpath([os.path.abspath(_base(each)) for each in arguments or [""]])
        return folder if any(map(os.path.isabs, arguments)) else os.path.relpath(folder)
    except ValueError:
        raise UsageError("The paths are on different drives. Run a batch for each.") from None


def walk(folder: str, skips: Callable[[str], bool], above: tuple[str, ...] = ()) -> Iterator[str]:
    """The files below a folder, through links too, without clutter and the folders to skip."""
    if (real := os.path.realpath(folder)) in above:
        return
    try:
        entries = list(os.scandir(folder))
    except OSError:
        yield folder
        return
    for entry in entries:
        if _is_clutter(entry.name):
            continue
        if os.path.isdir(entry):
            if not skips(entry.path):
                yield from walk(entry.path, skips, (*above, real))
        elif _is_file_or_broken_link(entry.path):
            yield entry.path


def is_within(path: str, folder: str) -> bool:
    """Whether the path is the folder, or lies below it."""
    return PurePath(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def has_game_name(path: str) -> bool:
    """Whether a scan would take a file of this name."""
    return format_of(path) in _SCANNED and not _is_companion(path)


def may_be_game(path: str) -> bool:
    """Whether a batch would take it, if only when it is named."""
    form = format_of(path)
    return has_game_name(path) or bool(form and form.has_layers) or path.lower().endswith(".zip")


def _matches(pattern: str, base: str) -> Iterator[str]:
    for match in glob.iglob(pattern, recursive=True):
        if not any(map(_is_clutter, PurePath(match).relative_to(base).parts)):
            yield match


def _inode(path: str) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def _is_other_json(path: str) -> bool:
    """A repository holds much JSON that is no map."""
    with suppress(OSError):
        if path.lower().endswith(".json"):
            data = Path(path).read_bytes().replace(b"\0", b"")  # UTF-16 too
            return b'"Feature' not in data and b'"coordinates"' not in data
    return False


def _is_plan(path: str) -> bool:
    try:
        with recorded_warnings(lambda _: None):
            parse_game(read_input(path), ReadOptions())
    except PacrouteError as error:
        return error.code == "not-a-game"
    return False


def _base(argument: str) -> str:
    if _is_glob(argument):
        fixed = takewhile(lambda part: not WILDCARD.search(part), PurePath(argument).parts)
        return str(PurePath(*fixed))
    return argument if os.path.isdir(argument) else str(PurePath(file_of(argument)).parent)


def _is_searched(argument: str) -> bool:
    return _is_glob(argument) or os.path.isdir(argument)


def _is_glob(argument: str) -> bool:
    return WILDCARD.search(argument) is not None and not os.path.lexists(file_of(argument))


def _is_clutter(name: str) -> bool:
    """Hidden files, what macOS adds to a ZIP, and the lock files of Office."""
    return (name.startswith((".", "~$")) and name != "..") or name == "__MACOSX"


def _is_companion(path: str) -> bool:
    """A game's routes or zones, kept beside it."""
    return path.lower().endswith((ROUTES_ENDING, *ZONES_ENDINGS))


def _is_file_or_broken_link(path: str) -> bool:
    """Reading a pipe or a device might never end."""
    return os.path.isfile(path) or not os.path.exists(path)


def _tidy(path: str) -> str:
    tidy = str(PurePath(path))
    return path if tidy == "-" else tidy
