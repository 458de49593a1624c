"""A Game as the waypoints of GPX 1.1."""

import re
from typing import BinaryIO

import numpy as np

from pacroute.errors import warn
from pacroute.formats.gpx.elements import points, write_document
from pacroute.model.game import Game
from pacroute.records.fields import Fields
from pacroute.records.flatten import area_records, named_pins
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
    write_document((_waypoints(names, pins.fields) for names, pins in named_pins(game)), stream)


def _waypoints(shown_names: list[str], cells: Fields) -> str:
    lat, lon = (np.asarray(cells.pop(axis).values, float) for axis in ("lat", "lon"))
    fields = {"name": shown_names, "type": cells.pop("type").texts()}
    for name, form in _FIELD_FORMS.items():
        if field := cells.get(name):
            fits = np.array([bool(text and form.fullmatch(text)) for text in field.cells()])
            fields[name], cells[name] = field.where(fits).texts(), field.where(~fits)
    return points("wpt", lat, lon, fields, ((name, each.texts()) for name, each in cells.items()))
