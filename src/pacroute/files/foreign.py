"""Files of other map programs that pacroute does not read, known by their bytes."""

import re
from pathlib import PurePath

from pacroute.errors import PacrouteError
from pacroute.settings.values import InputFile

_STARTS = {
    "a GeoPackage": rb"SQLite format 3\0.{52}GP",
    "an SQLite database": rb"SQLite format 3\0",
    "a Shapefile": rb"\0\0\x27\x0a\0{20}",
    "a FlatGeobuf file": rb"fgb.fgb",
    "a Parquet file": rb"PAR1\x15",
    "an OpenStreetMap PBF file": rb"\0\0\0.\x0a\x09OSMHeader",
}
_SHAPEFILE_PARTS = (".dbf", ".prj", ".cpg")  # these have no mark of their own
_ZIPPED = {b".shp": "Shapefile", b".gpkg": "GeoPackage", b".gdbtable": "File Geodatabase"}
_OWN_ZIPPED = (b".kml", b"[content_types].xml")
_LISTING_BYTES = 1 << 16  # a zip file ends with the names of its members


def refuse_foreign(given: InputFile, wanted: str = "GeoJSON") -> None:
    """Raise, naming the format, if the file must first be converted to the `wanted` one."""
    if found := _format_of(given):
        message = (
            f"This is {found}, which pacroute does not read. Export the layer that you need as "
            f"{wanted}, with QGIS or ogr2ogr."
        )
        raise PacrouteError("wrong-format", message, given.file)


def _format_of(given: InputFile) -> str | None:
    file, data = given
    if data.startswith(b"PK\x03\x04"):
        listing = data[-_LISTING_BYTES:].lower()
        if any(name in listing for name in _OWN_ZIPPED):
            return None
        return next((f"a zipped {name}" for end, name in _ZIPPED.items() if end in listing), None)
    if PurePath(file).suffix.lower() in _SHAPEFILE_PARTS:
        return "a part of a Shapefile"
    return next((name for name, start in _STARTS.items() if re.match(start, data, re.DOTALL)), None)
