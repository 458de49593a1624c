"""The files of a GIS on the disk: FILE:LAYER, a Shapefile's parts, and how each kind begins."""

import os
import re
from collections.abc import Mapping
from io import BytesIO
from zipfile import ZipFile, ZipInfo

SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
ZIP_START = b"PK\x03\x04"

# GDAL chooses its driver by the content, and some drivers open the files that a text names. Each
# of these starts has a zero byte, at which GDAL's search for such a text ends.
_STARTS = {
    "gpkg": rb"SQLite format 3\0.{52}GP",
    "shp": rb"\0\0\x27\x0a\0{20}",
    "fgb": rb"fgb.fgb.{4}\0",
}
_OWN_ZIPPED = (b".kml", b"[content_types].xml")
_ZIP_END = b"PK\x05\x06"
_LISTING_BYTES = 1 << 16  # a zip file ends with the names of its members
_BEFORE_LAYER = re.compile(r"(?i)\.(?:gpkg|zip|shp|fgb)(?=:.)")


class LayerPath(str):
    """The text FILE:LAYER, once it is known not to be the name of a file."""

    path: str
    layer: str


def with_layer(path: str) -> str:
    """A LayerPath if the path names a layer. A file that has this very name comes first."""
    for found in () if os.path.lexists(path) else _BEFORE_LAYER.finditer(path):
        if os.path.isfile(path[: found.end()]):
            named = LayerPath(path)
            named.path, named.layer = path[: found.end()], path[found.end() + 1 :]
            return named
    return path


def split_layer(pattern: str) -> tuple[str, str]:
    """A glob of files, and the layer that it names in each, if any."""
    found = _BEFORE_LAYER.search(pattern)
    if not found or re.search(r"[*?/\\]", layer := pattern[found.end() + 1 :]):
        return pattern, ""
    return pattern[: found.end()], layer


def file_of(path: str) -> str:
    """The path without its layer, if it names one."""
    named = with_layer(path)
    return named.path if isinstance(named, LayerPath) else path


def files_behind(path: str) -> list[str]:
    """The files that are read for a path: its own, and then the other parts of a Shapefile."""
    stem, ending = os.path.splitext(file := file_of(path))
    if ending.lower() != ".shp":
        return [file]
    spellings = ([stem + end, stem + end.upper()] for end in SHAPEFILE_PARTS[1:])
    return [file, *(part for both in spellings for part in [*filter(os.path.isfile, both)][:1])]


def gis_format(data: bytes) -> str | None:
    """`gpkg`, `fgb`, or `shp` for a Shapefile that may be zipped, if the bytes are one of these."""
    if data.startswith(ZIP_START):
        has_part = any(zip_lists(data, ending) for ending in (b".shp", b".shx"))
        return "shp" if has_part or _starts_with_part(data) else None
    return next((name for name, start in _STARTS.items() if re.match(start, data, re.DOTALL)), None)


def _starts_with_part(data: bytes) -> bool:
    """A zip file that is cut short has lost its listing, but still names its first member."""
    first = data[30 : 30 + int.from_bytes(data[26:28], "little")].decode("latin-1").lower()
    return first.endswith(SHAPEFILE_PARTS) and _ZIP_END not in data[-_LISTING_BYTES:]


def zip_lists(data: bytes, ending: bytes) -> bool:
    """Whether a zip file that is no KMZ and no workbook has a member with this ending."""
    listing = data[-_LISTING_BYTES:].lower()
    return ending in listing and not any(name in listing for name in _OWN_ZIPPED)


def zipped(members: Mapping[str, bytes]) -> bytes:
    """Not compressed, and not dated by the clock."""
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(ZipInfo(name), data)
    return packed.getvalue()
