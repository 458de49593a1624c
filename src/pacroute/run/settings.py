"""A run's settings: its flags, over the pacroute.toml that is nearest to each game."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from glob import iglob
from pathlib import PurePath
from typing import Any

from pacroute.errors import PacrouteError, UsageError, note
from pacroute.files.inputs import loaded, read_input
from pacroute.files.layers import file_of
from pacroute.files.limits import SETTINGS_BYTES
from pacroute.files.outputs import is_same_file
from pacroute.files.text import decode
from pacroute.formats.registry import ZONES_ENDINGS, format_named
from pacroute.settings.file import FILE_NAME, SettingsFile
from pacroute.settings.globs import Glob
from pacroute.settings.levels import Level, deciding_levels, table_heading
from pacroute.settings.table import (
    SETTINGS,
    GameOptions,
    Group,
    ReadOptions,
    SettingsChoice,
    chosen,
    named,
    settings_of,
)
from pacroute.settings.values import InputFile


class Settings:
    """`given` has a value for each setting that the run takes: a flag's, or None for no flag.

    A file's keys for any other setting are passed over.
    """

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._choice = chosen(SettingsChoice, given)
        self.flags = Level(
            {  # an iterator would serve only the first game
                name: tuple(value) if isinstance(value, Iterator) else value
                for name, value in given.items()
                if name in SETTINGS and value is not None
            }
        )
        self._taken = set(given)
        self.files: dict[str, SettingsFile] = {}
        self.read, self._excludes_folder = cache(read_input), cache(self.excludes)
        self._nearest, self._in_force = cache(self._find_nearest), cache(self._new_in_force)

    def of_game(self, path: str | None) -> "InForce":
        """Those of a game, and for a layer those of its file too.

        A pipe has the top level of the working folder's file.
        """
        if path is None or path == "-" or path.startswith(("/dev/fd/", "/dev/stdin", "/proc/")):
            return self.of_folder(os.curdir)
        if (file := self._file_for(os.path.dirname(file_of(path)))) is None:
            return self._in_force(None)
        matching = {*file.levels_for(path), *file.levels_for(file_of(path))}
        return self._in_force(file, *(at for at in (file.top, *file.tables) if at in matching))

    def of_folder(self, folder: str) -> "InForce":
        """Those of no game in particular: the flags over the nearest file's top level."""
        file = self._file_for(folder)
        return self._in_force(file, *(file.levels_for(None) if file else ()))

    def excludes(self, path: str) -> bool:
        """Whether `exclude` matches it or a folder above it, by the file nearest to each.

        The outermost is asked first, so the settings within an excluded folder are never read.
        """
        folder = os.path.dirname(path := os.path.normpath(path))
        is_above_here = PurePath(os.getcwd()).is_relative_to(os.path.abspath(folder))
        if not is_above_here and self._excludes_folder(folder):
            return True
        patterns = self.of_folder(folder).globs("exclude")
        return any(each.matches(path) or each.matches(file_of(path)) for each in patterns)

    def read_all_below(self, folder: str) -> None:
        """Read every settings file there, for the files that they name. Faults are passed over."""
        for path in iglob(os.path.join(folder, "**", FILE_NAME), recursive=True):
            with suppress(PacrouteError):
                self._file_for(os.path.dirname(path))

    def named_files(self) -> Iterator[str]:
        """The zones, teams and images of the flags, and of every settings file read so far."""
        for name, value in self.flags.values.items():
            for each in value if isinstance(value, list | tuple | set) else [value]:
                if SETTINGS[name].is_path and isinstance(each, str | os.PathLike):
                    yield os.fspath(each)
        for file in self.files.values():
            yield from file.named_files()

    def _new_in_force(self, file: SettingsFile | None, *levels: Level) -> "InForce":
        deciding = deciding_levels([*levels, self.flags])
        return InForce(self, file, {name: deciding[name] for name in deciding.keys() & self._taken})

    def _file_for(self, folder: str) -> SettingsFile | None:
        if self._choice.no_settings:
            return None
        path = self._choice.settings or self._nearest(folder)
        if path and (whole := os.path.abspath(path)) not in self.files:
            self.files[whole] = _read_settings(path)
        return self.files[whole] if path else None

    def _find_nearest(self, folder: str) -> str | None:
        whole = PurePath(os.path.abspath(folder))
        for path in (above / FILE_NAME for above in (whole, *whole.parents)):
            if os.path.lexists(path):
                return str(path) if os.path.isabs(folder) else os.path.relpath(path)
        return None


class InForce:
    """The settings of all games that have one file and the same tables of it."""

    def __init__(self, run: Settings, file: SettingsFile | None, levels: dict[str, Level]) -> None:
        self.file, self.levels, self._run = file, levels, run
        self._groups: dict[type[Any], Any] = {}
        self.globs = cache(self._globs)

    def __getitem__(self, name: str) -> Any:
        """One setting's value."""
        level = self.levels.get(name)
        return SETTINGS[name].checked(level and level.values[name])

    def group(self, group: type[Group]) -> Group:
        """A whole group, with its files read. A fault that a key causes is told of that key."""
        if group not in self._groups:
            try:
                self._groups[group] = self._load(group, self.levels)
            except PacrouteError as error:
                raise self._blamed(error, group) from None
        found: Group = self._groups[group]
        return found

    def passing_over(self, *names: str) -> "InForce":
        """Without the file's keys for these settings, which this run has no use for."""
        levels = {name: at for name, at in self.levels.items() if not (at.file and name in names)}
        return InForce(self._run, self.file, levels)

    def _globs(self, name: str) -> list[Glob]:
        return self.levels[name].globs(name) if name in self.levels else []

    def _load(self, group: type[Group], levels: Mapping[str, Level]) -> Group:
        given = {name: level.values[name] for name, level in levels.items()}
        found = loaded(group, given, self._read)
        reading = getattr(found, "reading", found)
        if isinstance(reading, ReadOptions) and reading.format:
            format_named(reading.format, "read_game")
        for name in found.to if isinstance(found, GameOptions) else ():
            format_named(name, "write_plan").batch_ending()
        return found

    def _read(self, path: str) -> InputFile:
        is_special = os.path.exists(path) and not os.path.isfile(path)
        if is_special and self.file and path in self.file.named_files():  # it might never end
            raise PacrouteError("unreadable", "This is no regular file. Name one.", path)
        return self._run.read(path)

    def _blamed(self, error: PacrouteError, group: type[Any]) -> PacrouteError:
        """The key without which this error does not come is its cause."""
        for row in settings_of(group):
            level = self.levels.get(row.name)
            if not (self.file and level and level.file):
                continue
            try:
                self._load(group, self.passing_over(row.name).levels)
            except PacrouteError as other:
                if str(other) == str(error):
                    continue
            if isinstance(error, UsageError):
                error = PacrouteError("bad-settings", error.message)
            subject = f"{row.key} names {error.file!r}." if error.file else f"{row.key}:"
            line = self.file.line_of(level, row.key)
            return type(error)(error.code, f"{subject} {error.message}", level.file, line)
        return error


def is_fault_of_a_named_file(error: PacrouteError, in_force: InForce) -> bool:
    """Whether the settings are sound, but a file that they name cannot be read."""
    is_of_the_file = in_force.file is not None and error.file == in_force.file.path
    return is_of_the_file and error.code in ("no-file", "unreadable")


def note_unused_zones(game: str, in_force: InForce) -> None:
    """Advise, if a file beside the game is named as its zones, and the game does not get them."""
    used = [file_of(zones.file) for zones in in_force.group(ReadOptions).zones]
    stem = os.path.splitext(file_of(game))[0]
    for path in (stem + ending for ending in ZONES_ENDINGS):
        if os.path.isfile(path) and not any(is_same_file(path, each) for each in used):
            file = (
                in_force.file.path
                if in_force.file
                else os.path.join(os.path.dirname(game), FILE_NAME)
            )
            game_there, path_there = (
                PurePath(os.path.relpath(each, os.path.dirname(file) or os.curdir)).as_posix()
                for each in (game, path)
            )
            note(
                f"{path!r} is not used, so routes may cross its zones. In {file!r}, write "
                f"zones = [{json.dumps(path_there, ensure_ascii=False)}] under "
                f"{table_heading(game_there)}; or give {named('zones')}.",
                game,
            )


def _read_settings(path: str) -> SettingsFile:
    if os.path.exists(path) and not os.path.isfile(path):
        raise PacrouteError("bad-settings", "This is no regular file. Name one.", path)
    data = read_input(path, SETTINGS_BYTES).data
    try:
        text = decode(data, path, "utf-8")
    except PacrouteError as error:
        message = "This is not UTF-8, as TOML must be. Save it as UTF-8."
        raise PacrouteError("bad-settings", message, path, error.line) from None
    return SettingsFile(path, text)
