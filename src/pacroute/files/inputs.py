"""From a path, or `-` for standard input, to bytes."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, Protocol, get_args

from pacroute.errors import PacrouteError
from pacroute.files.layers import ZIP_START, files_behind, gis_format, with_layer, zipped
from pacroute.files.limits import FILE_BYTES, Limit
from pacroute.settings.table import SETTINGS, Group, chosen, settings_of
from pacroute.settings.values import InputFile

STANDARD_INPUT_NAME = "<stdin>"

_BLOCK_BYTES = 1 << 20

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class Shape(Protocol):
    """A Shapely geometry, a GeoDataFrame, or the like."""

    @property
    def __geo_interface__(self) -> Any: ...


ZoneSources = PathLike | Shape | Iterable[PathLike | Shape]


def listed_paths(paths: Paths) -> tuple[str, ...]:
    """One path or several, as text."""
    if isinstance(paths, str | os.PathLike):
        return (os.fspath(paths),)
    return tuple(os.fspath(path) for path in paths)


def read_input(path: str, limit: Limit = FILE_BYTES) -> InputFile:
    """A whole file, or standard input for `-`. A Shapefile's parts come as one zip file."""
    file, *parts = files_behind(path)
    name, data = _read_file(file, limit)
    kind = None if data.startswith(ZIP_START) else gis_format(data)
    if kind == "shp" and file.lower().endswith(".shp"):
        members = [(file, data), *(_read_file(part, limit) for part in parts)]
        data = zipped({_plain_name(part): content for part, content in members})
    elif kind == "gpkg" and os.path.isfile(f"{file}-wal"):
        data = _with_logged_edits(file)
    return InputFile(name if file == path else with_layer(path), data)


def _plain_name(path: str) -> str:
    """A name on the disk may hold bytes that are no text."""
    return os.path.basename(path).encode(errors="replace").decode()


def _with_logged_edits(path: str) -> bytes:
    """While QGIS has a GeoPackage open, the edits that it has saved lie in a log beside it."""
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True)) as db:
            return db.serialize()
    except sqlite3.Error:
        message = "Its latest edits cannot be read. Close the program that has it open."
        raise PacrouteError("unreadable", message, path) from None


def _read_file(path: str, limit: Limit) -> InputFile:
    name = STANDARD_INPUT_NAME if path == "-" else path
    try:
        if path == "-":
            return InputFile(name, _read_within(limit, sys.stdin.buffer))
        with Path(path).open("rb") as stream:
            limit.check(os.fstat(stream.fileno()).st_size)
            return InputFile(name, _read_within(limit, stream))
    except PacrouteError as error:
        raise error.at(file=name) from None
    except FileNotFoundError:
        raise PacrouteError("no-file", "There is no such file. Check the path.", name) from None
    except OSError as error:
        message = f"This cannot be read ({error.strerror}). Give a file that you may read."
        raise PacrouteError("unreadable", message, name) from None


def loaded(
    group: type[Group], given: Mapping[str, Any], read: Callable[[str], InputFile] = read_input
) -> Group:
    """`chosen`, after reading the files that the settings name. One named twice counts once."""
    files: dict[str, Any] = {}
    for row in settings_of(group):
        if InputFile in (row.type, *get_args(row.type)) and given.get(row.name) is not None:
            value = given[row.name]
            if row.is_repeatable:
                files[row.name] = _zone_files(value, read)
            elif row.name == "within" and not isinstance(value, str | os.PathLike):
                files[row.name] = InputFile("<within>", _as_geojson(value, row.name))
            else:
                files[row.name] = read(os.fspath(value))
    return chosen(group, {**given, **files})


def _zone_files(given: Any, read: Callable[[str], InputFile]) -> tuple[InputFile, ...]:
    """A shape becomes a GeoJSON file, so it is read and sent to workers like any other."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    is_one = not is_several or hasattr(given, "__geo_interface__")
    paths, files = set(), []
    for each in [given] if is_one else given:
        if not isinstance(each, str | os.PathLike):
            files.append(InputFile("<zones>", _as_geojson(each, "zones")))
        elif (path := os.fspath(each)) not in paths:
            paths.add(path)
            files.append(read(path))
    return tuple(files)


def _as_geojson(shape: Any, setting: str) -> bytes:
    geo = getattr(shape, "__geo_interface__", shape)
    if not isinstance(geo, Mapping):
        raise SETTINGS[setting].refusal(shape, "a path, or a shape with __geo_interface__")
    if crs := getattr(shape, "crs", None):  # GeoPandas keeps its own system
        geo = {**geo, "crs": crs.to_wkt() if hasattr(crs, "to_wkt") else str(crs)}
    return json.dumps(
        dict(geo), default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value)
    ).encode()


def _read_within(limit: Limit, stream: BinaryIO) -> bytes:
    """A pipe has no size to ask for, and may never end."""
    whole = BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        limit.check(whole.tell() + len(block))
        whole.write(block)
    return whole.getvalue()
