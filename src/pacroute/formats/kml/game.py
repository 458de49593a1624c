"""A Game as pins and polygons, which can be moved in Google Earth and read again."""

from itertools import groupby
from typing import TYPE_CHECKING, BinaryIO

from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import KmlWriter
from pacroute.formats.kml.balloons import balloon
from pacroute.formats.kml.icons import IconAddress, embedded_address
from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game
from pacroute.model.obstacles import Outline
from pacroute.model.tracks import game_points, polygon_rings
from pacroute.records.flatten import GHOST_COLOR, Json, area_records, named_pins
from pacroute.settings.table import WriteOptions

if TYPE_CHECKING:
    from shapely import MultiPolygon

_FOLDERS = {"pacman": "Pacmans", "player": "Pacmans", "fruit": "Fruits", "ghost": "Ghosts"}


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
        for title, pins in groupby(named_pins(game), lambda pin: _FOLDERS[pin[1]["type"]]):
            with kml.folder(title):
                for name, record, color in pins:
                    _write_pin(kml, name, record, color, options)
        if game.obstacles:
            with kml.folder(game.obstacles.title):
                for record, shape in area_records(game):
                    _write_area(kml, record, shape)


def _define_styles(kml: KmlWriter, game: Game, icon_address: IconAddress) -> None:
    mover_colors = [*pacman_colors(len(game.pacmans)), *([GHOST_COLOR] if game.ghosts else [])]
    for color in dict.fromkeys(mover_colors):
        kml.style(_style_id("pacman", color), looks.pacman_style(color, icon_address))
    fruit_style = looks.fruit_style(FRUIT_COLOR, icon_address, len(game.fruits))
    kml.style(_style_id("fruit", FRUIT_COLOR), fruit_style)
    if game.obstacles:
        kml.style("obstacle", looks.obstacle_style(game.obstacles))


def _style_id(kind: str, color: str) -> str:
    return "fruit" if kind == "fruit" else f"mover-{color.removeprefix('#')}"


def _write_pin(kml: KmlWriter, name: str, record: Json, color: str, options: WriteOptions) -> None:
    lat, lon, alt = record.pop("lat"), record.pop("lon"), record["alt"]
    mode = options.altitude_mode or ("relativeToGround" if alt else "clampToGround")
    if mode == "relativeToGround" or not alt:  # in any other mode, a height is no altitude
        del record["alt"]
    cells = {key: str(cell) for key, cell in record.items()}
    kml.placemark(
        name,
        kml.point((repr(lon), repr(lat), "0" if mode == "clampToGround" else repr(alt)), mode),
        style_id=_style_id(record["type"], color),
        balloon_html=balloon(name, cells.items()),
        data=cells,
    )


def _write_area(kml: KmlWriter, record: Json, shape: "MultiPolygon") -> None:
    name = record.pop("id")
    polygons = [
        [[(repr(lon), repr(lat), "0") for lon, lat in ring.tolist()] for ring in rings]
        for rings in polygon_rings(Outline(name, shape))
    ]
    kml.placemark(
        name,
        kml.polygons(polygons) if polygons else None,
        style_id="obstacle",
        balloon_html=balloon(name, record.items()),
        data=record,
    )
