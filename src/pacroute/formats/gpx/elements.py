"""The elements of GPX 1.1, and the file round them.

ElementTree writes them, since gpxpy leaves the text of extensions unescaped.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from pacroute.files.escaping import xml_safe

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


def write_document(elements: Iterable[Element], stream: BinaryIO) -> None:
    """Write waypoints, then routes, then tracks, each as soon as it is made."""
    stream.write(_OPENING.encode())
    for element in elements:
        # Parsers would turn a bare carriage return into a line feed.
        stream.write(tostring(element, "unicode").replace("\r", "&#13;").encode() + b"\n")
    stream.write(b"</gpx>\n")


def metadata(name: str, credit: str = "") -> Element:
    """The file's own name and its credit, which come first. Few programs show a `copyright`."""
    fields = {"name": name, "desc": credit}
    _add_fields(element := Element("metadata"), {tag: text for tag, text in fields.items() if text})
    if credit:
        SubElement(element, "copyright", author=credit)
    return element


def point(
    tag: str, lat: float, lon: float, fields: Mapping[str, str], cells: Mapping[str, str] = {}
) -> Element:
    """A `wpt`, `rtept` or `trkpt`. The `cells`, for which GPX has no field, are extensions."""
    # GPX's longitudes stop short of +180.
    element = Element(tag, lat=decimal(lat), lon=decimal(-180.0 if lon == 180 else lon))
    _add_fields(element, fields)
    if cells:
        extensions = SubElement(element, "extensions")
        for name, cell in cells.items():
            SubElement(extensions, extension_tag(name)).text = xml_safe(cell)
    return element


def line(tag: str, fields: Mapping[str, str], color: str, children: Iterable[Element]) -> Element:
    """A `rte` or a `trk` in a `#rrggbb` colour."""
    element = Element(tag)
    _add_fields(element, fields)
    style = SubElement(SubElement(element, "extensions"), "gpx_style:line")
    SubElement(style, "gpx_style:color").text = color.removeprefix("#")
    return with_children(element, children)


def with_children(element: Element, children: Iterable[Element]) -> Element:
    """Add the children, each on a line of its own."""
    element.extend(children)
    for child in element:
        child.tail = "\n"
    return element


def decimal(number: float) -> str:
    """Every digit, and no exponent, which xsd:decimal forbids."""
    text = repr(number)
    return np.format_float_positional(number) if "e" in text else text


def _add_fields(element: Element, fields: Mapping[str, str]) -> None:
    for name in _SCHEMA_ORDER:
        if name in fields:
            SubElement(element, name).text = xml_safe(fields[name])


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
