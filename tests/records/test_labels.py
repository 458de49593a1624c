import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

import pacroute
from tests.support.maps import written
from tests.support.tables import read

SURVEY = """\
type,driver,site_id,site_name,lat,lon,speed,radius
P,Ana,,,0.5,0.5,1,0
F,,Q7,Alder,0.5,0.501,,
F,,Q9,Birch,0.5,0.502,,
"""


def shown(game):
    return [piece.shown_name for piece in (*game.pacmans, *game.fruits)]


def names_in(xml):
    return {each.text for each in ElementTree.fromstring(xml).iterfind(".//{*}name")}


@pytest.mark.parametrize(
    "name",
    [
        "Site",
        "PLOT",
        "StationName",
        "Code",
        "turbine_id",
        "Plot No.",
        "Name of cave",
        "caveID",
        "Location",
        *("Nazwa", "Название", "Navn", "Namn", "Address", "School"),
    ],
)
def test_a_column_that_names_the_places_gives_their_labels_and_stays_extra(name):
    game = read(f"{name},lat,lon\n701,1,2\n,3,4\n")
    assert (shown(game), game.fruits.ids.tolist()) == (["701", "1"], ["0", "1"])
    assert game.fruits[0].extra == {name: "701"}


@pytest.mark.parametrize(
    ("table", "options", "names"),
    [
        ("id,Site,lat,lon\n0,Mill,1,2", {}, ["0"]),
        ("name,Site,lat,lon\nA,Mill,1,2", {}, ["A"]),
        ("zip_code,species_name,driver,note,lat,lon\n1,a,b,c,1,2", {}, ["0"]),
        ('Location,lat,lon\n"(1.5, 2.5)",1.5,2.5', {}, ["0"]),
        ("Site,Plot,lat,lon\nWood,a,1,2\nWood,b,1,2", {}, ["a", "b"]),
        (
            "Plot,Site,lat,lon\n1,A,1,2\n2,A,1,2\n1,B,1,2\n,B,1,2",
            {},
            ["1 / A", "2 / A", "1 / B", "B"],
        ),
        ("Site,Address,lat,lon\nA,1 Elm St,1,2\nA,2 Elm St,1,2", {}, ["1 Elm St", "2 Elm St"]),
        ("Site,lat,lon\n" + "Wood,1,2\n" * 4, {}, ["0", "1", "2", "3"]),
        ("Site,lat,lon\nMill,1,2", {"columns": {"label": ""}}, ["0"]),
        ("id,Site,note,lat,lon\n7,Mill,old,1,2", {"columns": {"label": "note"}}, ["old"]),
    ],
)
def test_which_column_gives_the_label(table, options, names):
    assert shown(read(table, **options)) == names


def test_records_and_the_properties_of_features_give_labels():
    assert shown(pacroute.Game.from_records([{"Plot": 701, "lat": 1, "lon": 2}])) == ["701"]
    point = {"type": "Point", "coordinates": [2, 1]}
    feature = {"type": "Feature", "geometry": point, "properties": {"Site": "Mill"}}
    assert shown(read(json.dumps(feature), "game.geojson")) == ["Mill"]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "geojson", "kml", "kmz", "gpx"])
@pytest.mark.parametrize(
    ("columns", "names"),
    [({}, ["Ana", "Alder", "Birch"]), ({"label": "site_id"}, ["0", "Q7", "Q9"])],
)
def test_a_converted_game_keeps_its_ids_and_labels(format, columns, names):
    game = read(SURVEY, columns=columns)
    again = read(written(game, format), f"game.{format}")
    assert (again, shown(again)) == (game, names)


@pytest.mark.parametrize(
    ("format", "options", "names"),
    [
        ("kml", {}, {"Ana", "Route of Ana", "Alder", "Birch"}),
        ("kml", {"itinerary": True}, {"Ana", "Start of Ana", "1. Alder", "2. Birch"}),
        ("gpx", {}, {"Ana", "Alder", "Birch"}),
    ],
)
def test_a_map_names_pins_and_routes_by_their_labels(format, options, names):
    found = names_in(written(pacroute.solve(read(SURVEY)), format, **options))
    assert (found >= names, found & {"0", "1", "1. 0"}) == (True, set())


@pytest.mark.parametrize(
    ("format", "texts"),
    [
        ("kml", ["Fruit Alder", "Eaten by: Ana", "Pacman Ana", "Ana: 2 stops"]),
        ("gpx", ["Stop 1 of Ana", "fruit_id>1<"]),
        ("svg", ["Ana: ", "Alder"]),
        ("html", ['"Ana"', '"Alder"']),
    ],
)
def test_people_read_the_labels(format, texts):
    text = written(pacroute.solve(read(SURVEY)), format).decode()
    assert [each for each in texts if each not in text] == []


def test_the_data_keep_the_ids():
    plan = pacroute.solve(read(SURVEY))
    routes = csv.DictReader(io.StringIO(written(plan, "csv").decode()))
    assert [(row["pacman_id"], row["fruit_id"]) for row in routes] == [
        ("0", ""),
        ("0", "0"),
        ("0", "1"),
    ]
    last = json.loads(written(plan, "geojson"))["features"][-1]["properties"]
    assert (last["name"], last["fruit_id"], last["pacman_id"]) == ("Birch", "1", "0")
    data = ElementTree.fromstring(written(plan, "kml")).iterfind(".//{*}Data[@name='fruit_id']/*")
    assert [each.text for each in data] == ["0", "1"]


def test_a_stop_list_has_both_and_exports_after_an_edit(cli):
    Path("game.csv").write_text(SURVEY)
    assert "Ana" in cli("solve", "game.csv", "--stops", "stops.csv").out
    header, first, second = Path("stops.csv").read_text().splitlines()
    row = dict(zip(header.split(","), second.split(","), strict=True))
    assert [row[key] for key in ("pacman_id", "pacman_label", "fruit_id", "name")] == [
        "0",
        "Ana",
        "1",
        "Birch",
    ]
    Path("stops.csv").write_text(f"{header}\n{second}\n{first}\n")
    assert cli("export", "game.csv", "stops.csv", "--itinerary", "-o", "plan.gpx").code == 0
    assert names_in(Path("plan.gpx").read_bytes()) >= {"1. Birch", "2. Alder"}
    Path("stops.csv").write_text(f"{header}\n{second}\n")
    assert "'Alder' (id '0')" in cli("export", "game.csv", "stops.csv").err


@pytest.mark.parametrize(
    ("names", "first_id", "left_id"), [("site_id,site_name", 0, 1), ("id,name", "Q7", "Q9")]
)
def test_a_workbook_has_names_for_people_and_the_ids_beside_them(cli, names, first_id, left_id):
    Path("game.csv").write_text(SURVEY.replace("site_id,site_name", names))
    Path("list.csv").write_text(f"pacman_id,fruit_id\n0,{first_id}\n")
    assert cli("export", "game.csv", "list.csv", "--partial", "-o", "plan.xlsx").code == 0
    book = openpyxl.load_workbook("plan.xlsx")
    assert list(book["Ana"].values)[-1][:2] == (1, "Alder")
    left = dict(zip(*list(book["Left out"].values)[-2:], strict=True))
    assert (left["Name"], left["Id"]) == ("Birch", left_id)


def test_a_message_names_a_fruit_by_its_label():
    game = read(SURVEY + "B,pond,0.4,0.5015,0,0.6,0.503,0,1\n")
    with pytest.raises(pacroute.PacrouteError, match="Fruit 'Birch'"):
        pacroute.solve(game)


@pytest.mark.parametrize("format", ["kml", "gpx"])
def test_a_games_pins_show_their_labels_and_a_new_name_is_a_new_label(format):
    game = read("Site,lat,lon\nAlder,1,2\n,1,2.1\nBirch,1,2.2\n")
    data = written(game, format)
    assert names_in(data) - {"Pacman game", "Fruits"} == {"Alder", "1", "Birch"}
    again = read(data.replace(b"<name>Birch<", b"<name>Cedar<"), f"game.{format}")
    assert (again, shown(again)) == (game, ["Alder", "1", "Cedar"])
