"""A Game as pins and polygons, which can be moved in Google Earth and read again."""

from itertools import groupby
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from pacroute.files.stamping import number_texts, stamped
from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import KmlWriter, Places, stamp_placemarks
from pacroute.formats.kml.balloons import game_balloons
from pacroute.formats.kml.icons import IconAddress, embedded_address
from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game
from pacroute.model.obstacles import Outline
from pacroute.model.pieces import Fruit, Ghost, Pacman
from pacroute.model.tracks import game_points, polygon_rings
from pacroute.records.flatten import GHOST_COLOR, Json, Pins, area_records, named_pins
from pacroute.settings.table import WriteOptions

if TYPE_CHECKING:
    from shapely import MultiPolygon

_FOLDERS = {Pacman: "Pacmans", Fruit: "Fruits", Ghost: "Ghosts"}


def write_game(
    game: Game,
    stream: BinaryIO,
    options: WriteOptions,
    icon_address: IconAddress = embedded_address,
) -> None:
    """Write a folder for each kind of thing, with every digit and every extra cell."""
    outlines = game.obstacles.outlines() if game.obstacles else ()
    kml, places = KmlWriter(stream), game_points(game, outlines, game.ghosts)
    view = looks.framing_view(*places) if places.size else None
    with kml.document(options.title or "Pacman game", view):
        _define_styles(kml, game, icon_address)
        for title, run in groupby(named_pins(game), lambda named: _FOLDERS[named[1].kind]):
            with kml.folder(title):
                for names, pins in run:
                    kml.write_stamped(_stamp_pins(kml, names, pins, options))
        if game.obstacles and (areas := list(area_records(game))):
            with kml.folder(game.obstacles.title):
                for record, shape in areas:
                    _write_area(kml, record, shape)


def _define_styles(kml: KmlWriter, game: Game, icon_address: IconAddress) -> None:
    mover_colors = [*pacman_colors(len(game.pacmans)), *([GHOST_COLOR] if game.ghosts else [])]
    for color in dict.fromkeys(mover_colors):
        kml.style(_mover_style_id(color), looks.pacman_style(color, icon_address))
    fruit_style = looks.fruit_style(FRUIT_COLOR, icon_address, len(game.fruits))
    kml.style("fruit", fruit_style)
    if game.obstacles:
        kml.style("obstacle", looks.obstacle_style(game.obstacles))


def _mover_style_id(color: str) -> str:
    return f"mover-{color.removeprefix('#')}"


def _stamp_pins(kml: KmlWriter, names: list[str], pins: Pins, options: WriteOptions) -> list[str]:
    kind, fields, colors = pins
    lat, lon = (np.asarray(fields.pop(axis).values, float) for axis in ("lat", "lon"))
    alt, chosen = np.asarray(fields["alt"].values, float), options.altitude_mode
    modes = chosen or ["relativeToGround" if metres else "clampToGround" for metres in alt.tolist()]
    if chosen == "clampToGround":
        heights = ["0"] * len(names)
    else:
        heights = number_texts(alt, lambda metres: repr(metres) if metres or chosen else "0")
    # In any other mode, a height is no altitude.
    fields["alt"] = fields["alt"].where((alt != 0) & (chosen not in (None, "relativeToGround")))
    cells = {key: field.texts() for key, field in fields.items()}
    return stamp_placemarks(
        names,
        kml.points(Places(number_texts(lon), number_texts(lat), heights), modes),
        style_ids="fruit" if kind is Fruit else list(map(_mover_style_id, colors)),
        balloon_html=game_balloons(names, cells.items()),
        data=cells,
    )


def _write_area(kml: KmlWriter, record: Json, shape: "MultiPolygon") -> None:
    name = record.pop("id")
    polygons = [
        [Places(number_texts(r[:, 0]), number_texts(r[:, 1]), ["0"] * len(r)) for r in rings]
        for rings in polygon_rings(Outline(name, shape))
    ]
    kml.placemark(
        name,
        kml.polygons(polygons) if polygons else None,
        style_id="obstacle",
        balloon_html=stamped(game_balloons([name], record.items()), 1)[0],
        data=record,
    )
