"""The member `crs`. It left the standard in 2016, but QGIS and PostGIS still write it."""

import re
from contextlib import suppress
from typing import Any

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.model.records.projection import Projection

_WGS84_ENDINGS = ("CRS84", "CRS84H", ":4326", "/4326", ":4979")
# Only a registered code is passed on: PROJ would match any other word to some system's name.
_CODE = re.compile(r"\b(EPSG|ESRI|OGC)[:/](?:[0-9.]*[:/])?([0-9]+|CRS[0-9]+)\b")


def named_systems(item: dict[str, Any]) -> set[str | None]:
    """The systems that an object and its geometry name. None stands for WGS84."""
    systems: set[str | None] = set()
    for holder in (item, item.get("geometry")):
        match holder:
            case {"crs": {"properties": {"name": str(name)}} | str(name)}:
                systems.add(None if name.upper().endswith(_WGS84_ENDINGS) else name)
            case {"crs": {"type": "EPSG", "properties": {"code": code}}}:
                systems.add(f"EPSG:{code}")
            case {"crs": crs} if crs:
                message = f"The crs {quoted(crs)} has no name. Export the file in EPSG:4326."
                raise PacrouteError("bad-crs", message)
    return systems


def checked_system(name: str | None) -> str | None:
    """A file's name for a system, as `--crs` would take it."""
    if name is None:
        return None
    if found := _CODE.search(name.upper()):
        with suppress(UsageError):
            Projection(code := f"{found[1]}:{found[2]}")
            return code
    message = f"The crs {quoted(name)} is unknown. Export the file in EPSG:4326."
    raise PacrouteError("bad-crs", message)
