import pytest

import pacroute
from tests.support.maps import read, refusal, survey, survey_plan, warning_codes, written
from tests.support.programs import run_program

WAYPOINT = '<wpt lat="48.5" lon="11.2"><name>Oak</name>{}</wpt>'
ROUTE = '<rte><name>Tour</name><rtept lat="1" lon="2"><name>A</name></rtept></rte>'
TRACK = '<trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk>'


def gpx(*parts):
    """Part number n stands on line n + 1."""
    return '<gpx version="1.1" creator="Garmin Desktop App">\n{}</gpx>'.format("\n".join(parts))


def test_a_devices_fields_are_extra_cells_and_its_elevation_is_no_altitude():
    fields = (
        "<ele>612.5</ele><speed>0.4</speed><sym>Flag, Blue</sym><type>user</type>"
        '<link href="a.jpg"><type>image/jpeg</type></link>'
        "<extensions><gpxx:WaypointExtension><gpxx:DisplayMode>SymbolAndName</gpxx:DisplayMode>"
        "<gpxx:Categories><gpxx:Category>Trees</gpxx:Category><gpxx:Category>Old</gpxx:Category>"
        "</gpxx:Categories></gpxx:WaypointExtension></extensions>"
    )
    [oak] = read(gpx(WAYPOINT.format(fields)), "gpx").fruits
    assert (oak.id, oak.lat, oak.lon, oak.alt, oak.weight) == ("Oak", 48.5, 11.2, 0, 1)
    assert oak.extra == {
        "ele": "612.5", "speed": "0.4", "sym": "Flag, Blue", "link": "a.jpg",
        "Category": "Trees; Old",
    }  # fmt: skip


def test_a_devices_own_fields_go_back_where_it_shows_them():
    fields = "<ele>612.5</ele><desc>Old</desc><sym>Flag</sym>"
    text = written(read(gpx(WAYPOINT.format(fields)), "gpx"), "gpx").decode()
    assert "<ele>612.5</ele><name>Oak</name><desc>Old</desc><sym>Flag</sym>" in text


def test_routes_and_tracks_beside_waypoints_are_left_out_with_a_warning():
    game = read(gpx(WAYPOINT.format(""), ROUTE, TRACK), "gpx")
    assert len(game.fruits) == 1
    assert ["1 route, 1 track" in warning.message for warning in game.source.warnings] == [True]


def typed(*words):
    return gpx(*(f'<wpt lat="1" lon="2"><type>{word}</type></wpt>' for word in words))


@pytest.mark.parametrize(
    "words",
    [["Summit", "Obstacle"], ["Zone"], ["Waypoint", "Block"], ["P", "Ghost", "Vehicle", "Hut"]],
)
def test_a_type_is_free_text(words):
    game = read(typed(*words), "gpx")
    assert ([fruit.extra["type"] for fruit in game.fruits], warning_codes(game)) == (words, [])


def test_a_pacman_among_free_types_is_still_one():
    game = read(typed("Pacman", "Summit", "Obstacle", "fruit"), "gpx", speed=1, radius=0)
    assert len(game.pacmans) == 1
    assert [fruit.extra.get("type") for fruit in game.fruits] == ["Summit", "Obstacle", None]


def test_with_no_waypoints_a_routes_points_are_the_fruit():
    game = read(gpx(ROUTE), "gpx")
    assert ([fruit.id for fruit in game.fruits], warning_codes(game)) == (["A"], ["route-points"])


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (gpx(TRACK), "nothing-to-read", 2),
        (gpx("<metadata><name>Trip</name></metadata>"), "nothing-to-read", None),
        (gpx(WAYPOINT.format(""), '<wpt lat="north" lon="1"/>'), "not-a-number", 3),
        (gpx(WAYPOINT.format(""), '<wpt lon="1"/>'), "missing-value", 3),
        (gpx('<wpt lat="91" lon="1"/>'), "out-of-range", 2),
        (gpx(WAYPOINT.format("<type>Pacman</type>")), "missing-speed", 2),
        ("<kml/>", "wrong-format", 1),
    ],
)
def test_a_fault_is_named_with_its_line(text, code, line):
    error = refusal(text, "gpx")
    assert (error.code, error.line) == (code, line)


@pytest.mark.parametrize("no_fruit", [False, True])
def test_our_own_plan_is_no_game(no_fruit):
    assert refusal(written(survey_plan(), "gpx", no_fruit=no_fruit), "gpx").code == "not-a-game"


@pytest.mark.parametrize("format", ["gpx", "gpx,gpxver=1.0", "kml", "geojson"])
def test_places_that_gpsbabel_wrote_are_fruit_on_the_ground(format, tmp_path):
    table = tmp_path / "places.csv"
    table.write_text("name,lat,lon,alt\nOak,48.5,11.2,612\nElm,48.6,11.3,590\n")
    text = run_program("gpsbabel", "-i", "unicsv", "-f", table, "-o", format, "-F", "-")
    fruits = read(text, format.split(",")[0]).fruits
    assert [(fruit.id, fruit.lat, fruit.lon, fruit.alt) for fruit in fruits] == [
        ("Oak", 48.5, 11.2, 0), ("Elm", 48.6, 11.3, 0),
    ]  # fmt: skip


@pytest.mark.parametrize("through", ["gpsbabel", "ogr2ogr"])
def test_our_game_gives_the_same_plan_after_another_program_has_saved_it(through, tmp_path):
    [path] = pacroute.write(survey(), tmp_path / "game.gpx")
    saved = tmp_path / "saved.gpx"
    arguments = {
        "gpsbabel": ("-i", "gpx", "-f", path, "-o", "gpx", "-F", saved),
        "ogr2ogr": (saved, path, "waypoints", "-dsco", "GPX_USE_EXTENSIONS=YES"),
    }
    run_program(through, *arguments[through])
    assert pacroute.solve(pacroute.read_game(saved)).to_records() == survey_plan().to_records()
