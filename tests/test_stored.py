"""Files that releases wrote must open, whole, for ever. Add to tests/stored; never change it."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteWarning, Position
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.pieces import Ghost
from tests.support.command import STORED
from tests.support.games import RULED_GAME

POND = Zone.from_box(
    id="Pond", corner=Position(lat=48.5, lon=11.202), opposite=Position(lat=48.503, lon=11.203)
)
GAME_1 = Game(
    pacmans=[
        Pacman(
            id="Walker", lat=48.5, lon=11.2, speed=1.4, radius=2, extra={"Note": "slow, steady"}
        ),
        Pacman(id="=1+1", lat=48.50123456789012, lon=11.21, speed=3, is_player=True),
    ],
    fruits=[
        Fruit(
            id="Oak", lat=48.502, lon=11.204, alt=12.5, weight=2, dwell=30, extra={"Note": "עץ <b>"}
        ),
        Fruit(id="Elm", lat=48.499, lon=11.208),
    ],
    ghosts=[Ghost(id="0", lat=48.51, lon=11.22, speed=10, radius=1)],
    obstacles=Zones([POND]),
)


@pytest.mark.parametrize(
    "extension", ["csv", "tsv", "xlsx", "geojson", "kml", "kmz", "gpx", "gpkg"]
)
def test_a_game_of_format_1_opens_whole(extension):
    with pytest.warns(PacrouteWarning, match="ghost"):
        game = pacroute.read_game(STORED / f"game-1.{extension}")
    assert game == (replace(GAME_1, obstacles=None) if extension == "gpx" else GAME_1)


def test_routes_of_format_1_still_solve_their_game(cli):
    result = cli("check", STORED / "game-1.csv", STORED / "routes-1.csv", "--return-home", "--json")
    assert (result.code, result.json["makespan_s"]) == (0, 425.561)


@pytest.mark.parametrize("file", ["stops-1.csv", "stops-1.xlsx", "routes-1.csv"])
def test_a_plan_of_format_1_is_exported_again(cli, file):
    result = cli("export", STORED / "game-1.csv", STORED / file, "--return-home", "--json")
    assert (result.code, result.json["makespan_s"]) == (0, 425.561)


@pytest.mark.parametrize("ending", ["1.csv", "1.geojson", "1.kml", "1.gpx", "2.kml", "2.gpx"])
def test_a_game_with_labels_opens_whole(ending):
    game = pacroute.read_game(STORED / f"labels-{ending}")
    found = [(each.id, each.label, dict(each.extra)) for each in (*game.pacmans, *game.fruits)]
    assert found == [("0", "Ana", {"Driver": "Ana"}), ("0", "Oak", {"Site": "Oak"}), ("1", "", {})]


def test_a_stop_list_with_labels_is_exported_again(cli):
    result = cli("export", STORED / "labels-1.csv", STORED / "labels-1.stops.csv", "--json")
    assert (result.code, result.json["routes"][0]["fruits"]) == (0, 2)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "geojson", "kml", "gpx", "gpkg"])
def test_a_game_with_rules_opens_whole(extension):
    assert pacroute.read_game(STORED / f"rules-1.{extension}") == RULED_GAME


def test_settings_of_format_1_still_hold(cli):
    arguments = (STORED / "game-1.csv", "--settings", STORED / "settings-1.toml", "--json")
    shown = cli("settings", *arguments).json["settings"]
    assert {key: each["value"] for key, each in shown.items() if "toml" in each["source"]} == {
        "return-home": True,
        "exclude": ["drafts/**"],
        "start-time": "2030-06-01 09:00:00",
        "color": ["Walker=red"],
        "dwell": 60,
        "no-fruit": True,
        "trips": "any",
        "to": ["gpx"],
    }


def test_a_batchs_record_of_format_1_still_vouches_for_its_files(cli):
    for folder in ("games", "out"):
        Path(folder).mkdir()
    shutil.copy(STORED / "exports-1.json", "out/.pacroute-exports.json")
    shutil.copy(STORED / "exports-1.routes.csv", "out/tiny.routes.csv")
    report = cli("batch", "games", "--out-dir", "out", "--prune", "--json").json
    assert report["pruned"] == ["out/tiny.routes.csv"]
