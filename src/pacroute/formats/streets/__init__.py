"""Streets from an OpenStreetMap extract, or from any layer of lines."""

from pacroute.errors import PacrouteError, note
from pacroute.formats.registry import FORMATS
from pacroute.formats.streets.layers import add_geojson, add_gpx, add_kml
from pacroute.formats.streets.lines import Lines
from pacroute.formats.streets.osm import CREDIT, add_extract, extract_format
from pacroute.model.streets import Streets
from pacroute.services import require_extra
from pacroute.settings.table import ReadOptions, named
from pacroute.settings.values import InputFile

_ADDERS = {"geojson": add_geojson, "kml": add_kml, "kmz": add_kml, "gpx": add_gpx}


def is_extract(given: InputFile) -> bool:
    """Whether its bytes or its name say that it is OpenStreetMap's."""
    return extract_format(given) is not None


def read_extract(given: InputFile, options: ReadOptions) -> Streets:
    """The ways that are open to the mode."""
    lines = Lines(given.file, options)
    add_extract(lines, given, options.mode)
    if not lines:
        message = (
            f"This extract has no way that is open to {named('mode')} {options.mode}. "
            "Choose another mode, or give an extract with the streets and their nodes."
        )
        raise PacrouteError("no-streets", message)
    return lines.as_streets(credit=CREDIT)


def read_layer(given: InputFile, format_name: str, options: ReadOptions) -> Streets:
    """Every line."""
    lines = Lines(given.file, options)
    crs = _add_layer(lines, given, format_name, options)
    if not lines:
        message = "This holds no line. Draw each street as one, or name the layer that has them."
        raise PacrouteError("no-streets", message)
    if lines.has_unheeded_one_ways:
        note(f"Walkers go both ways on one-way streets. For cars, give {named('mode', 'drive')}.")
    return lines.as_streets(crs)


def _add_layer(
    lines: Lines, given: InputFile, format_name: str, options: ReadOptions
) -> str | None:
    """Returns the coordinate system, if it is a foreign one."""
    if any(form.has_layers and form.name == format_name for form in FORMATS):
        require_extra("gis", "A layer of a GIS")
        from pacroute.formats.streets.gis_layer import add_gis_layer

        return add_gis_layer(lines, given.data, given.file, options.crs)
    if format_name not in _ADDERS:
        message = (
            "This is no file of streets. Give an OpenStreetMap extract (.osm.pbf or .osm), or "
            "lines in GeoJSON, KML, KMZ, GPX, a GeoPackage, a Shapefile or FlatGeobuf."
        )
        raise PacrouteError("wrong-format", message)
    return _ADDERS[format_name](lines, given.data, given.file)
