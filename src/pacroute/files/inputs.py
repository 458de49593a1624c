"""From a path, or `-` for standard input, to bytes."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, Protocol, get_args

from pacroute.errors import PacrouteError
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
    """A whole file, or standard input for `-`."""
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
            files[row.name] = (
                _zone_files(value, read) if row.is_repeatable else read(os.fspath(value))
            )
    return chosen(group, {**given, **files})


def _zone_files(given: Any, read: Callable[[str], InputFile]) -> tuple[InputFile, ...]:
    """A shape becomes a GeoJSON file, so it is read and sent to workers like any other."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    is_one = not is_several or hasattr(given, "__geo_interface__")
    paths, files = set(), []
    for each in [given] if is_one else given:
        if not isinstance(each, str | os.PathLike):
            files.append(InputFile("<zones>", _as_geojson(each)))
        elif (path := os.fspath(each)) not in paths:
            paths.add(path)
            files.append(read(path))
    return tuple(files)


def _as_geojson(shape: Any) -> bytes:
    geo = getattr(shape, "__geo_interface__", shape)
    if not isinstance(geo, Mapping):
        raise SETTINGS["zones"].refusal(shape, "a path, or a shape with __geo_interface__")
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
