"""From files, folders and globs to the games' paths."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import PurePath

from pacroute.errors import PacrouteError, UsageError, quoted, recorded_warnings, warn
from pacroute.files.inputs import read_input
from pacroute.files.outputs import is_same_file
from pacroute.formats.registry import FORMATS, Format, format_named, format_names, format_of
from pacroute.formats.stops import holds_stops
from pacroute.run.batch.summary_csv import is_summary
from pacroute.run.opening import parse_game, side_inputs
from pacroute.settings.table import BatchOptions, ReadOptions, named

_ROUTES_ENDING = format_named("csv", "write_plan").plan_ending
_WILDCARD = re.compile(r"[*?[]")
_ZONES_ENDINGS = tuple(
    f".zones{end}" for form in FORMATS if form.read_zones for end in form.extensions
)


def endings(options: BatchOptions) -> dict[str, Format]:
    """From the ending of each of a game's outputs to its format."""
    if not options.to:
        raise UsageError(f"{named('to')} names no format. Give some, such as kml,csv.")
    found = {}
    for form in (format_named(name, "write_plan") for name in options.to):
        if not (form.plan_ending or form.extensions):
            raise UsageError(
                f"A batch cannot write the format {form.name}. Drop it from {named('to')}."
            )
        found[form.plan_ending or form.extensions[0]] = form
    return found


def find_games(arguments: Sequence[str], options: BatchOptions) -> list[str]:
    """Each game once, sorted. A path that cannot be read is listed too, and fails in its turn."""
    if "-" in arguments or "" in arguments:
        raise UsageError("A batch takes files, folders and globs. For a pipe, use 'solve -'.")
    found = {argument: list(_expand(argument, options)) for argument in arguments}
    remedy = f"Check the path. A scan takes these formats: {format_names('read_game')}."
    if not any(found.values()):
        places = ", ".join(map(quoted, arguments[:3])) or "an empty list of paths"
        raise PacrouteError("no-input", f"No game is found in {places}. {remedy}")
    for argument, paths in found.items():
        if not paths:
            warn("no-input", f"No game is found here. {remedy}", argument)
    spellings = sorted((path for paths in found.values() for path in paths), reverse=True)
    return sorted({os.path.abspath(path): path for path in spellings}.values())


def common_folder(arguments: Sequence[str]) -> str:
    """The deepest folder that holds all the arguments, whatever they hold today."""
    try:
        return os.path.commonpath([os.path.abspath(_base(argument)) for argument in arguments])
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
    form = format_of(path)
    return form is not None and form.can("read_game") and not _is_companion(path)


def _expand(argument: str, options: BatchOptions) -> Iterator[str]:
    if not _is_glob(argument) and not os.path.isdir(argument):
        yield _tidy(argument)
        return
    base = _base(argument)
    holds_output = not is_within(base, options.out_dir)

    def is_output(path: str) -> bool:
        return holds_output and is_within(path, options.out_dir)

    for match in _matches(argument, base) if _is_glob(argument) else [argument]:
        if is_output(match):
            continue
        if os.path.isdir(match):
            paths = [p for p in walk(match, is_output) if has_game_name(p) or os.path.isdir(p)]
        else:
            paths = [match] if _glob_takes(argument, match, options) else []
        yield from (_tidy(path) for path in paths if not _is_known_to_be_no_game(path, options))


def _matches(pattern: str, base: str) -> Iterator[str]:
    for match in glob.iglob(pattern, recursive=True):
        if not any(map(_is_clutter, PurePath(match).relative_to(base).parts)):
            yield match


def _glob_takes(pattern: str, path: str, options: BatchOptions) -> bool:
    """`*.txt` means those files, while `*` means the games among them."""
    suffix = PurePath(pattern).suffix
    is_meant = options.reading.format is not None or (suffix != "" and not _WILDCARD.search(suffix))
    is_wanted = has_game_name(path) or (is_meant and not _is_companion(path))
    return is_wanted and _is_file_or_broken_link(path)


def _is_known_to_be_no_game(path: str, options: BatchOptions) -> bool:
    """The files that the settings name, and what an earlier run wrote among the games."""
    if any(is_same_file(path, named_file) for named_file in side_inputs(options)):
        return True
    if (form := format_of(path)) and form.name in ("csv", "tsv", "xlsx") and holds_stops(path):
        return True
    if path.lower().endswith(".csv"):
        return is_summary(path)
    is_named_like_output = path.endswith(tuple(endings(options)))
    return is_named_like_output and is_within(path, options.out_dir) and _is_plan(path)


def _is_plan(path: str) -> bool:
    try:
        with recorded_warnings(lambda _: None):
            parse_game(read_input(path), ReadOptions())
    except PacrouteError as error:
        return error.code == "not-a-game"
    return False


def _base(argument: str) -> str:
    if _is_glob(argument):
        fixed = takewhile(lambda part: not _WILDCARD.search(part), PurePath(argument).parts)
        return str(PurePath(*fixed))
    return argument if os.path.isdir(argument) else str(PurePath(argument).parent)


def _is_glob(argument: str) -> bool:
    return _WILDCARD.search(argument) is not None and not os.path.lexists(argument)


def _is_clutter(name: str) -> bool:
    """Hidden files, what macOS adds to a ZIP, and the lock files of Office."""
    return (name.startswith((".", "~$")) and name != "..") or name == "__MACOSX"


def _is_companion(path: str) -> bool:
    """A game's routes or zones, kept beside it."""
    return path.lower().endswith((_ROUTES_ENDING, *_ZONES_ENDINGS))


def _is_file_or_broken_link(path: str) -> bool:
    """Reading a pipe or a device might never end."""
    return os.path.isfile(path) or not os.path.exists(path)


def _tidy(path: str) -> str:
    tidy = str(PurePath(path))
    return path if tidy == "-" else tidy
