"""A game with its pacroute.toml and the files that this names, to be saved and opened together."""

import json
import posixpath
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from pacroute.editor.uploads import layer_of, name_of
from pacroute.errors import PacrouteError
from pacroute.files.layers import ZIP_START, split_layer, zipped
from pacroute.files.limits import SETTINGS_BYTES
from pacroute.settings.file import FILE_NAME, SettingsFile
from pacroute.settings.levels import deciding_levels
from pacroute.settings.table import SETTINGS
from pacroute.settings.values import InputFile

_BESIDE = "beside"  # the folder of a file whose name is taken


def project_zip(
    game: Mapping[str, bytes], values: Mapping[str, Any], files: Sequence[tuple[str, InputFile]]
) -> bytes:
    """`game` has its file and any list of its stops, by name.

    `values` are by setting's name, as typed. Each of the `files` has the setting that it is.
    """
    members, keys = {**game, FILE_NAME: b""}, dict(values)
    for name, given in files:
        path = name_of(given)
        if path.lower().endswith(".shp") and given.data.startswith(ZIP_START):
            path += ".zip"
        while path.casefold() in map(str.casefold, members):
            path = f"{_BESIDE}/{path}"
        members[path] = given.data
        path = ":".join(filter(None, (path, layer_of(given))))
        keys[name] = [*keys.get(name, ()), path] if SETTINGS[name].is_repeatable else path
    lines = (f"{SETTINGS[name].key} = {_toml(value)}\n" for name, value in keys.items())
    return zipped({**members, FILE_NAME: "".join(lines).encode()})


def _toml(value: object) -> str:
    """JSON's texts, lists and switches are TOML's too, but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def is_settings(name: str) -> bool:
    """A browser may have numbered its name."""
    return name.lower().endswith(".toml")


def read_settings(name: str, data: bytes, names: Collection[str]) -> SettingsFile:
    """A file whose paths are looked up among these `names`, and never on a disk."""
    try:
        SETTINGS_BYTES.check(len(data))
    except PacrouteError as error:
        raise error.at(file=name) from None
    try:
        return SettingsFile(name, data.decode("utf-8-sig"), partial(_matching, names))
    except UnicodeDecodeError:
        message = "This is not UTF-8, as TOML must be. Save it as UTF-8."
        raise PacrouteError("bad-settings", message, name) from None


def _matching(names: Collection[str], text: str, folder: str, may_be_several: bool) -> list[str]:
    """Dropped files have lost their folders, so a bare name will do."""
    file, layer = split_layer(text)
    for wanted in (posixpath.normpath(posixpath.join(folder, file)), posixpath.basename(file)):
        alike = [name for name in names if may_be_several and fnmatchcase(name, wanted)]
        if found := [wanted] if wanted in names else sorted(alike):
            return [":".join(filter(None, (name, layer))) for name in found]
    return [text]


def values_for(settings: SettingsFile, game: str) -> dict[str, Any]:
    """What it gives a game, by setting's name, with a budget that waits for its switch."""
    levels = settings.levels_for(posixpath.join(settings.top.folder, posixpath.basename(game)))
    waiting = {name: level for level in levels for name in level.values if SETTINGS[name].needs}
    deciding = deciding_levels(levels)
    waiting = {name: at for name, at in waiting.items() if SETTINGS[name].needs not in deciding}
    return {name: level.values[name] for name, level in (waiting | deciding).items()}
