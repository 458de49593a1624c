"""Files of other map programs that pacroute does not read, known by their bytes."""

import re
from pathlib import PurePath

from pacroute.errors import PacrouteError
from pacroute.files.layers import SHAPEFILE_PARTS, ZIP_START, gis_format, zip_lists
from pacroute.settings.table import named
from pacroute.settings.values import InputFile

_STARTS = {
    "an SQLite database": rb"SQLite format 3\0",
    "a Parquet file": rb"PAR1\x15",
}
_ZIPPED = {b".gpkg": "a zipped GeoPackage", b".gdbtable": "a zipped File Geodatabase"}
_MAP = "GeoJSON"  # where that is wanted, a layer of a GIS will do as well
_GIS_NAMES = {"gpkg": "a GeoPackage", "shp": "a Shapefile", "fgb": "a FlatGeobuf file"}


def refuse_foreign(given: InputFile, wanted: str = _MAP) -> None:
    """Raise, naming the format, if the file must first be converted to the `wanted` one."""
    takes_gis = wanted == _MAP
    path, gis = PurePath(given.file), gis_format(given.data)
    if path.suffix.lower() in SHAPEFILE_PARTS[1:] and takes_gis:
        message = f"This is a part of a Shapefile. Give {path.with_suffix('.shp').name!r}."
        raise PacrouteError("wrong-format", message, given.file)
    if given.data[6:15] == b"OSMHeader":
        message = (
            f"This is an OpenStreetMap extract, which only {named('streets')} takes. Give it "
            f"there, or export the layer that you need as {wanted}, with QGIS or ogr2ogr."
        )
        raise PacrouteError("wrong-format", message, given.file)
    if gis and takes_gis:
        return
    if found := _GIS_NAMES[gis] if gis else _format_of(given):
        message = (
            f"This is {found}, which pacroute does not read{' here' if gis else ''}. Export the "
            f"layer that you need as {wanted}, with QGIS or ogr2ogr."
        )
        raise PacrouteError("wrong-format", message, given.file)


def _format_of(given: InputFile) -> str | None:
    file, data = given
    if data.startswith(ZIP_START):
        return next((name for end, name in _ZIPPED.items() if zip_lists(data, end)), None)
    if PurePath(file).suffix.lower() in SHAPEFILE_PARTS[1:]:
        return "a part of a Shapefile"
    return next((name for name, start in _STARTS.items() if re.match(start, data, re.DOTALL)), None)
