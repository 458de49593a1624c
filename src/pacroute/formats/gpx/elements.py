"""The elements of GPX 1.1, and the file round them. Points are stamped from whole columns.

gpxpy is no use here, since it leaves the text of extensions unescaped.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import BinaryIO
from xml.etree.ElementTree import Element, tostring

import numpy as np

from pacroute.files.escaping import xml_safe, xml_text
from pacroute.files.stamping import Cells, Part, number_texts, stamped, tagged
from pacroute.geometry.geodesic import Floats

CREATOR = PREFIX = "pacroute"

_OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    f'<gpx version="1.1" creator="{CREATOR}" xmlns="http://www.topografix.com/GPX/1/1"'
    f' xmlns:{PREFIX}="urn:pacroute:gpx:1"'
    ' xmlns:gpx_style="http://www.topografix.com/GPX/gpx_style/0/2"'
    ' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    ' xsi:schemaLocation="http://www.topografix.com/GPX/1/1'
    ' http://www.topografix.com/GPX/1/1/gpx.xsd">\n'
)
_SCHEMA_ORDER = ("ele", "time", "name", "cmt", "desc", "src", "number", "sym", "type")


_TO_ENCODE = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]|_(?=x)|^_$")
_ENCODED = re.compile(r"_x((?!D[89A-F])[0-9A-F]{4}|(?:10|[1-9A-F])[0-9A-F]{4})_")
_NO_NAME = "_"


def write_document(elements: Iterable[str], stream: BinaryIO) -> None:
    """Write waypoints, then routes, then tracks, each piece as soon as it is made."""
    stream.write(_OPENING.encode())
    stream.writelines(map(str.encode, elements))
    stream.write(b"</gpx>\n")


def metadata(name: str, credit: str = "") -> str:
    """The file's own name and its credit, which come first. Few programs show a `copyright`."""
    fields = stamped(_fields({"name": name, "desc": [credit or None]}), 1)[0]
    author = tostring(Element("copyright", author=credit), "unicode") if credit else ""
    return f"<metadata>{fields}{author}</metadata>\n"


def points(
    tag: str,
    lat: Floats,
    lon: Floats,
    fields: Mapping[str, Cells],
    cells: Iterable[tuple[str, Cells]],
) -> str:
    """Lines of `wpt`, `rtept` or `trkpt`. The `cells`, which have no field, are extensions."""
    # GPX's longitudes stop short of +180.
    lats, lons = (number_texts(each, decimal) for each in (lat, np.where(lon == 180, -180.0, lon)))
    own = (part for name, column in cells for part in _element(extension_tag(name), column))
    extensions = [each or None for each in stamped(own, len(lat))]
    parts = [
        *(f'<{tag} lat="', lats, '" lon="', lons, '">'),
        *_fields(fields),
        *tagged("<extensions>", extensions, "</extensions>"),
        f"</{tag}>\n",
    ]
    return "".join(stamped(parts, len(lat)))


def line(tag: str, name: str, summary: str, color: str, children: Iterable[str]) -> Iterator[str]:
    """A `rte` or a `trk` in a `#rrggbb` colour."""
    yield f"<{tag}><name>{_escaped(name)}</name>\n<desc>{_escaped(summary)}</desc>\n"
    yield f"<extensions><gpx_style:line><gpx_style:color>{color.removeprefix('#')}"
    yield "</gpx_style:color></gpx_style:line></extensions>\n"
    yield from children
    yield f"</{tag}>\n"


def decimal(number: float) -> str:
    """Every digit, and no exponent, which xsd:decimal forbids."""
    text = repr(number)
    return np.format_float_positional(number) if "e" in text else text


def _fields(fields: Mapping[str, Cells]) -> list[Part]:
    return [part for tag in _SCHEMA_ORDER if tag in fields for part in _element(tag, fields[tag])]


def _element(tag: str, cells: Cells) -> list[Part]:
    parts = tagged(f"<{tag}>", cells, f"</{tag}>", _escaped)
    if isinstance(cells, str) or "" not in cells:
        return parts
    return [[xml.replace(f"<{tag}></{tag}>", f"<{tag} />") for xml in stamped(parts, len(cells))]]


def _escaped(text: str) -> str:
    return xml_text(xml_safe(text))


@lru_cache(maxsize=1024)
def extension_tag(name: str) -> str:
    """A column as an element, which a GIS shows as a field: `Last_x0020_visit`, as in SQL/XML."""
    encoded = _TO_ENCODE.sub(lambda match: f"_x{ord(match[0]):04X}_", name)
    return f"{PREFIX}:{encoded or _NO_NAME}"


@lru_cache(maxsize=1024)
def column_name(local_name: str) -> str:
    """Undo `extension_tag`, given the tag without its prefix."""
    if local_name == _NO_NAME:
        return ""
    return _ENCODED.sub(lambda match: chr(int(match[1], 16)), local_name)
