"""A Game as the waypoints of GPX 1.1."""

import re
from typing import BinaryIO
from xml.etree.ElementTree import Element

from pacroute.errors import warn
from pacroute.formats.gpx.elements import point, write_document
from pacroute.model.game import Game
from pacroute.records.flatten import Json, area_records, named_pins
from pacroute.settings.table import WriteOptions

# Extra cells of these names go into GPX's own fields, where devices show them, if they fit.
_ANY_TEXT = re.compile(".*", re.DOTALL)
_FIELD_FORMS = {
    "ele": re.compile(r"-?[0-9]+(\.[0-9]+)?"),
    "cmt": _ANY_TEXT,
    "desc": _ANY_TEXT,
    "src": _ANY_TEXT,
    "sym": _ANY_TEXT,
}


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write a waypoint for each Pacman, fruit and ghost."""
    if game.obstacles and any(area_records(game)):
        warn(
            "zones-dropped",
            f"GPX has no polygons, so the {game.obstacles.title.lower()} are left out. "
            "Write GeoJSON or KML to keep them.",
            game.source.file,
        )
    write_document((_waypoint(name, record) for name, record, _ in named_pins(game)), stream)


def _waypoint(shown_name: str, record: Json) -> Element:
    lat, lon = record.pop("lat"), record.pop("lon")
    fields = {"name": shown_name, "type": record.pop("type")}
    for name, form in _FIELD_FORMS.items():
        if name in record and form.fullmatch(record[name]):
            fields[name] = record.pop(name)
    return point("wpt", lat, lon, fields, {name: str(cell) for name, cell in record.items()})
