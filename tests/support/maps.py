"""Small games and plans for the map formats, and ways to and from their bytes."""

import json

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, Position
from pacroute.errors import recorded_warnings
from pacroute.model.obstacles import Zone, Zones
from pacroute.run.opening import parse_game
from pacroute.run.saving import render
from pacroute.settings.table import ReadOptions, WriteOptions, chosen
from pacroute.settings.values import InputFile
from tests.support.programs import run_program

AWKWARD_TEXT = "<b>Zoë & \"co\"</b> ]]> =1+1\r\n\t'דנה' 🍎"


def ring(*lon_lat):
    return [Position(lon=lon, lat=lat) for lon, lat in lon_lat]


LAKE = Zone(
    id="Lake",
    outline=ring((11.199, 48.502), (11.202, 48.502), (11.202, 48.504), (11.199, 48.504)),
    holes=[ring((11.2, 48.5025), (11.2, 48.503), (11.201, 48.503))],
)


def survey(*zones):
    """Ana eats Oak and then Elm, beyond the LAKE. Ben flies to the mast."""
    return Game(
        pacmans=[
            Pacman(id="Ana", lat=48.5, lon=11.2, speed=1.4, radius=1),
            Pacman(id="Ben", lat=48.6, lon=11.3, speed=2, radius=0),
        ],
        fruits=[
            Fruit(id="Elm", lat=48.505, lon=11.2, dwell=30),
            Fruit(id="Mast", lat=48.601, lon=11.3, alt=25, weight=2),
            Fruit(id="Oak", lat=48.501, lon=11.2, extra={"note": AWKWARD_TEXT, "time": "noon"}),
        ],
        obstacles=Zones(zones) if zones else None,
    )


def survey_plan(*zones, **options):
    return pacroute.solve(survey(*zones), **options)


def written(subject, format, **options):
    return render(subject, format, WriteOptions(**options))


def read(data, format, **options):
    """The game in some text or bytes. Its warnings are in `game.source.warnings`."""
    with recorded_warnings(lambda warning: None):
        data = data.encode() if isinstance(data, str) else data
        return parse_game(InputFile(f"game.{format}", data), chosen(ReadOptions, options))


def refusal(data, format):
    with pytest.raises(pacroute.PacrouteError) as caught:
        read(data, format)
    return caught.value


def warning_codes(game):
    return [warning.code for warning in game.source.warnings]


def read_by_gdal(path, *layer):
    """A file's features as GDAL sees them."""
    text = run_program("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", path, *layer)
    return json.loads(text)["features"]
