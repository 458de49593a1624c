"""From the text of a pacroute.toml to its levels. Its keys are the long flags of the table."""

import os
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from glob import glob
from typing import Any

from pacroute.errors import PacrouteError, quoted
from pacroute.settings.backgrounds import NO_TILES
from pacroute.settings.globs import Glob, patterns
from pacroute.settings.levels import TABLES, Level
from pacroute.settings.row import Setting, naming_flags
from pacroute.settings.table import FILE_SETTINGS, SETTINGS, GameOptions, settings_of

FILE_NAME = "pacroute.toml"

Finder = Callable[[str, str, bool], list[str]]
"""The files that a path names, given the folder where it starts and whether it may be a glob."""

_OF_A_GAME = {row.name for row in settings_of(GameOptions)}
_KEYS = {
    flag.removeprefix("--"): row
    for row in FILE_SETTINGS
    for flag in filter(None, (row.flag, row.opposite))
}
_LEADING_ELSEWHERE = {row.key for row in SETTINGS.values() if row.leads_elsewhere}


class SettingsFile:
    """A top level, and tables for the games that match. Every value is checked, used or not."""

    def __init__(self, path: str, text: str, find: Finder | None = None) -> None:
        self.path, self._lines, self._find = path, text.split("\n"), find or _on_disk
        keys = self._parse(text)
        tables = keys.pop(TABLES, {})
        if not isinstance(tables, dict):
            raise self._misshapen_table([TABLES])
        self.top = self._level(keys, None)
        self.tables = {
            self._level(table, pattern): Glob(pattern, self.top.folder)
            for pattern, table in tables.items()
        }

    def levels_for(self, game: str | None) -> list[Level]:
        """The top level, and the tables that match the game, if there is one."""
        return [
            self.top,
            *(table for table, at in self.tables.items() if game and at.matches(game)),
        ]

    def named_files(self) -> Iterator[str]:
        """Every file that any level names."""
        for level in (self.top, *self.tables):
            for name, value in level.values.items():
                if SETTINGS[name].is_path and value:
                    yield from [value] if isinstance(value, str) else value

    def line_of(self, level: Level, key: str | None = None) -> int | None:
        """Where a level, or one of its keys, is written."""
        return self._line([*_place(level.pattern), *filter(None, [key])])

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            fault = str(error) if isinstance(error, tomllib.TOMLDecodeError) else "it is too long"
        line = re.search(r" \(at line (\d+).*", fault)
        message = (
            f"This is not valid TOML: {fault[: line.start()] if line else fault}. Write each "
            'key once, as key = value, with text in quotes: dwell = "1min", team = "crew/a.csv".'
        )
        raise PacrouteError("bad-settings", message, self.path, int(line[1]) if line else None)

    def _level(self, keys: object, pattern: str | None) -> Level:
        is_split_at_a_dot = isinstance(keys, dict) and any(
            isinstance(value, dict) and key not in _KEYS for key, value in keys.items()
        )
        if not isinstance(keys, dict) or (pattern is not None and is_split_at_a_dot):
            raise self._misshapen_table(_place(pattern))
        try:
            patterns(pattern or "")
        except ValueError as advice:
            raise self._error(f"This table needs {advice}.", _place(pattern)) from None
        values: dict[str, Any] = {}
        for key, given in keys.items():
            try:
                row = _row_for(key, given, is_top=pattern is None)
                for other in filter(values.__contains__, (row.name, *row.rivals)):
                    earlier = next(each for each in keys if _KEYS[each].name == other)
                    raise ValueError(f"{earlier} and {key} are both given here. Keep one.")
                values[row.name] = _value(row, key, given, os.path.dirname(self.path), self._find)
            except ValueError as fault:
                raise self._error(str(fault), [*_place(pattern), key]) from None
        return Level(values, self.path, pattern)

    def _misshapen_table(self, place: Sequence[str]) -> PacrouteError:
        message = f'{TABLES} holds a table for each glob, in quotes: [{TABLES}."park*.csv"].'
        return self._error(message, place)

    def _error(self, message: str, place: Sequence[str]) -> PacrouteError:
        return PacrouteError("bad-settings", message, self.path, self._line(place))

    def _line(self, place: Sequence[str]) -> int | None:
        """tomllib keeps no lines, so find the longest start of the text that lacks the key."""
        mentions = [index for index, line in enumerate(self._lines) if place and place[-1] in line]
        after = bisect_left(mentions, True, key=partial(self._is_given_before, place))
        return mentions[after - 1] + 1 if after else None

    def _is_given_before(self, place: Sequence[str], index: int) -> bool:
        with suppress(ValueError, LookupError, TypeError):
            found = tomllib.loads("\n".join(self._lines[:index]) + "\n")
            for key in place:
                found = found[key]
            return True
        return False


def _place(pattern: str | None) -> list[str]:
    return [] if pattern is None else [TABLES, pattern]


def _row_for(key: str, given: object, is_top: bool) -> Setting:
    if key in _LEADING_ELSEWHERE and (key, given) != (SETTINGS["tiles"].key, NO_TILES):
        raise ValueError(
            f"A settings file cannot give {key}, since it may not make pacroute write or connect "
            f"elsewhere. Give --{key} to the command."
        )
    if key not in _KEYS:
        valid = [*(_KEYS.keys() - _LEADING_ELSEWHERE), TABLES]
        [nearest] = get_close_matches(key.lower()[:100].replace("_", "-"), valid, 1, cutoff=0)
        raise ValueError(f"There is no key {quoted(key)}. The nearest is {nearest}.")
    if not is_top and _KEYS[key].name not in _OF_A_GAME:
        raise ValueError(f"{key} holds for a whole run. Move it above the first table.")
    return _KEYS[key]


def _value(row: Setting, key: str, given: object, folder: str, find: Finder) -> Any:
    """What the flag would give. An empty text takes back what an earlier level gave."""
    try:
        if row.type is bool:
            if not isinstance(given, bool):
                raise ValueError("true or false, with no quotes")
            return given == (key == row.key)
        if given == "" and row.default is None and not row.valid:
            return None
        texts = _texts(row, given)
        if row.is_path:
            texts = [
                path for text in texts for path in find(_path(text), folder, row.is_repeatable)
            ]
        value = tuple(texts) if row.is_repeatable else texts[0]
        with naming_flags():
            row.checked(value)
    except ValueError as advice:
        raise ValueError(f"{key} is {_shown(given)}. Give {advice}.") from None
    except PacrouteError as error:
        raise ValueError(error.message.removeprefix("--")) from None
    return value


def _texts(row: Setting, given: object) -> list[str]:
    if isinstance(given, dict) and row.default == {}:
        return [f"{name}={_text(value)}" for name, value in given.items()]
    is_several = isinstance(given, list) and row.is_repeatable
    return [
        ",".join(map(_text, each)) if isinstance(each, list) and "," in row.metavar else _text(each)
        for each in (given if is_several and isinstance(given, list) else [given])
    ]


def _text(given: object) -> str:
    if isinstance(given, bool | list | Mapping):
        raise ValueError("a number, or text in quotes")
    return str(given)


def _path(text: str) -> str:
    text = text.replace("\\", "/")
    if not text or "\0" in text or text.startswith(("//", "/??/")):  # Windows would connect
        raise ValueError("a path on this machine, from the folder of this file")
    return text


def _on_disk(text: str, folder: str, may_be_several: bool) -> list[str]:
    is_glob = may_be_several and not os.path.lexists(os.path.join(folder, text))
    found = sorted(glob(text, root_dir=folder or None, recursive=True)) if is_glob else []
    paths = (os.path.normpath(os.path.join(folder, each)) for each in found or [text])
    return [os.path.join(os.curdir, path) if path == "-" else path for path in paths]


def _shown(given: object) -> str:
    return str(given).lower() if isinstance(given, bool | int | float) else quoted(given)
