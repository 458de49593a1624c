"""The ways of an OpenStreetMap extract that are open to a mode of travel, through osmium."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, Protocol

from pacroute.errors import PacrouteError, quoted
from pacroute.formats.streets.lines import ONE_WAY_WORDS, Direction, Lines
from pacroute.services import require_extra
from pacroute.settings.values import InputFile

CREDIT = "© OpenStreetMap contributors, ODbL, openstreetmap.org/copyright"


class _Tags(Protocol):
    def get(self, key: str, default: str, /) -> str | None: ...


class _Mode(NamedTuple):
    """usual: the highways that are open unless a tag closes them.
    if_allowed: those that are closed unless one of the mode's own tags opens them.
    access_keys: its own tags, the most specific first. `access` comes after them.
    one_way_keys: likewise.
    """

    usual: frozenset[str]
    if_allowed: frozenset[str]
    access_keys: tuple[str, ...]
    one_way_keys: tuple[str, ...]


def _with_links(*highways: str) -> frozenset[str]:
    return frozenset({*highways, *(f"{highway}_link" for highway in highways)})


_MOTORWAYS = _with_links("motorway")
_ROADS = _with_links("trunk", "primary", "secondary", "tertiary") | {
    "unclassified",
    "residential",
    "living_street",
    "service",
    "road",
}
_FOOTWAYS = frozenset({"footway", "pedestrian", "steps", "corridor", "platform", "elevator"})
_TRAILS = frozenset({"track", "path"})
_MODES = {
    "walk": _Mode(
        _ROADS | _TRAILS | _FOOTWAYS | {"cycleway", "bridleway"},
        _MOTORWAYS | {"busway"},
        ("foot",),
        (),
    ),
    "bike": _Mode(
        _ROADS | _TRAILS | {"cycleway"},
        _MOTORWAYS | _FOOTWAYS | {"bridleway", "busway"},
        ("bicycle", "vehicle"),
        ("oneway:bicycle", "oneway"),
    ),
    "drive": _Mode(
        _ROADS | _MOTORWAYS,
        _TRAILS | {"pedestrian"},
        ("motorcar", "motor_vehicle", "vehicle"),
        ("oneway:motorcar", "oneway:motor_vehicle", "oneway"),
    ),
}
_CLOSING = frozenset(
    {"no", "private", "agricultural", "forestry", "military", "emergency", "use_sidepath"}
    | {"bus", "psv", "permit", "dismount"}
)
_CONTRAFLOW_KEYS = ("cycleway", "cycleway:left", "cycleway:right")


def extract_format(given: InputFile) -> str | None:
    """What osmium calls this file's format, if it is an extract. The bytes outrank the name."""
    file, data = given
    if data[6:15] == b"OSMHeader":
        return "pbf"
    if re.match(rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<osm\b", data[:2000]):
        return "osm"
    endings = ("pbf", "osm", "osm.bz2", "osm.gz")
    return next((end for end in endings if file.lower().endswith(f".{end}")), None)


def add_extract(lines: Lines, given: InputFile, mode: str) -> None:
    """Add the open ways. Where the extract lacks a node of one, it is cut there."""
    require_extra("streets", "An OpenStreetMap extract")
    import osmium

    try:
        extract = _Extract(osmium, given)
        for way in extract.highways():
            if _is_open(way.tags, _MODES[mode]):
                direction = _direction(way.tags, mode)
                for _, points in groupby(map(extract.point_of, way.nodes), bool):
                    lines.add(filter(None, points), direction)
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        message = (
            f"This OpenStreetMap extract is cut short or damaged, or is none: {quoted(error)}. "
            "Download it again."
        )
        raise PacrouteError("bad-extract", message) from None


class _Extract:
    def __init__(self, osmium: Any, given: InputFile) -> None:
        self._osmium = osmium
        self._buffer = osmium.io.FileBuffer(given.data, extract_format(given))

    def highways(self) -> Iterator[Any]:
        """The nodes get a pass of their own, since Overpass prints them after the ways."""
        osmium = self._osmium
        locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        locations.ignore_errors()
        with osmium.io.Reader(self._buffer, osmium.osm.NODE) as nodes:
            osmium.apply(nodes, locations)
        ways = osmium.FileProcessor(self._buffer, osmium.osm.WAY)
        yield from ways.with_filter(osmium.filter.KeyFilter("highway")).with_filter(locations)

    def point_of(self, node: Any) -> tuple[float, float] | None:
        if (location := node.location).valid():
            return location.lon, location.lat
        return self._drawn_points.get(node.ref) if node.ref < 0 else None

    @cached_property
    def _drawn_points(self) -> dict[int, tuple[float, float]]:
        """An editor gives new nodes negative ids, which osmium's index does not keep."""
        nodes = self._osmium.FileProcessor(self._buffer, self._osmium.osm.NODE)
        return {node.id: (node.lon, node.lat) for node in nodes if node.id < 0}


def _first(tags: _Tags, keys: tuple[str, ...]) -> str:
    return next((value for key in keys if (value := tags.get(key, ""))), "")


def _is_open(tags: _Tags, mode: _Mode) -> bool:
    highway, own = tags.get("highway", ""), _first(tags, mode.access_keys)
    access = own or tags.get("access", "") or "yes"
    if _CLOSING.issuperset(word.strip() for word in access.split(";")):
        return False
    if _first(tags, mode.one_way_keys) == "reversible":  # which way, no map can tell
        return False
    if tags.get("area", "") == "yes":  # a square's outline is no street
        return False
    if highway in _ROADS and tags.get("motorroad", "") == "yes":
        highway = "motorway"
    return highway in mode.usual or (bool(own) and highway in mode.if_allowed)


def _direction(tags: _Tags, mode: str) -> Direction:
    if mode == "walk":
        return Direction.BOTH
    if mode == "bike" and any(
        (tags.get(key, "") or "").startswith("opposite") for key in _CONTRAFLOW_KEYS
    ):
        return Direction.BOTH
    if word := _first(tags, _MODES[mode].one_way_keys):
        return ONE_WAY_WORDS.get(word.lower(), Direction.BOTH)
    is_circle = tags.get("junction", "") in ("roundabout", "circular")
    is_implied = is_circle or tags.get("highway", "") == "motorway"
    return Direction.FORWARD if is_implied else Direction.BOTH
