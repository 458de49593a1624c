"""Independent programs must find each Pacman where the plan has it."""

import base64
import json
from datetime import timedelta

import gpxpy
import numpy as np
import pytest
import shapely

import pacroute
from pacroute import Game2KML, Position
from tests.support.command import PROJECT
from tests.support.games import HARD_GAMES, reference_distance
from tests.support.kml import TEMPLATE_GAME, TEMPLATE_TEXTS, both_layouts
from tests.support.lines import lon_at
from tests.support.maps import AWKWARD_TEXT, LAKE, read_by_gdal, survey_plan
from tests.support.programs import run_program
from tests.support.trips import EAST_M_AT_S, two_trips

CESIUM = PROJECT / ".ci/node_modules/cesium/Build/Cesium"
READ_WITH_CESIUM = """async ([file, times]) => {
  const blob = new Blob([Uint8Array.from(atob(file), (char) => char.charCodeAt(0))]);
  const entities = (await Cesium.KmlDataSource.load(blob)).entities.values;
  const isTrack = (entity) => entity.position instanceof Cesium.SampledPositionProperty;
  return times.map((text) => Cesium.JulianDate.fromIso8601(text)).map((time) => ({
    pacmans: entities.filter((each) => isTrack(each) && each.isAvailable(time)).map((each) => {
      const place = Cesium.Cartographic.fromCartesian(each.position.getValue(time));
      const [lat, lon] = [place.latitude, place.longitude].map(Cesium.Math.toDegrees);
      return { lat, lon, alt: place.height };
    }),
    fruits: entities.filter((each) => each.position && !isTrack(each) && each.isAvailable(time))
      .map((each) => each.name),
  }));
}"""
DATA_BY_CESIUM = """async (file) => {
  const blob = new Blob([Uint8Array.from(atob(file), (char) => char.charCodeAt(0))]);
  const entities = (await Cesium.KmlDataSource.load(blob)).entities.values;
  return Promise.all(entities.filter((each) => each.billboard).map(async (each) => ({
    name: each.name,
    data: Object.fromEntries(Object.entries(each.kml.extendedData).map(([k, v]) => [k, v.value])),
    balloon: new DOMParser().parseFromString(each.description.getValue(), "text/html")
      .body.textContent,
    icon_px: (await each.billboard.image.getValue().fetchImage()).width,
  })));
}"""

every_game = pytest.mark.parametrize("name", HARD_GAMES)
both_formats = pytest.mark.parametrize("extension", ["kml", "kmz"])


def written(name, path):
    plan = pacroute.solve(HARD_GAMES[name])
    Game2KML(plan).write(path)
    return plan


@every_game
@both_formats
def test_gdal_reads_tracks_lines_and_fruits(name, extension, tmp_path):
    path = tmp_path / f"plan.{extension}"
    plan = written(name, path)
    assert "LIBKML" in run_program("ogrinfo", "-ro", "-so", path)
    merged = run_program("ogrinfo", "-ro", "-al", "-q", "-fields=NO", path)
    kinds = ("POINT", "LINESTRING", "MULTILINESTRING")
    shapes = [
        shapely.from_wkt(line) for line in merged.split("\n") if line.strip().startswith(kinds)
    ]
    lines = [shape for shape in shapes if shape.geom_type != "Point"]
    assert len(shapes) - len(lines) == len(plan.game.fruits)
    for route, track, line in zip(plan.routes, lines[::2], lines[1::2], strict=True):
        for shape in (track, line):
            lon, lat, alt = shapely.get_coordinates(shape, include_z=True)[-1]
            end = Position(lat=lat, lon=lon, alt=alt)
            assert reference_distance(end, route.waypoints[-1].position) < 0.001


@every_game
def test_gpsbabel_reads_each_timed_point(name, tmp_path):
    plan = written(name, tmp_path / "plan.kml")
    gpx = run_program("gpsbabel", "-i", "kml", "-f", tmp_path / "plan.kml", "-o", "gpx", "-F", "-")
    tracks = [track.segments[0].points for track in gpxpy.parse(gpx).tracks]
    timed_tracks = [points for points in tracks if points[0].time]
    for route, points in zip(plan.routes, timed_tracks, strict=True):
        for point in points:
            read = Position(lat=point.latitude, lon=point.longitude, alt=point.elevation)
            planned = route.position_at((point.time - plan.start_time).total_seconds())
            assert reference_distance(read, planned) < 0.001 * (1 + route.pacman.speed)


@pytest.fixture(scope="module")
def cesium(browser):
    if not CESIUM.exists():
        pytest.skip("CesiumJS is not installed: run `npm install --prefix .ci`")
    page = browser.new_page()
    page.evaluate(f"window.CESIUM_BASE_URL = {json.dumps(CESIUM.as_uri() + '/')}")
    page.add_script_tag(path=CESIUM / "Cesium.js")
    return page


@every_game
@both_formats
def test_cesium_plays_the_plan(name, extension, cesium, tmp_path):
    path = tmp_path / f"plan.{extension}"
    plan = written(name, path)
    chosen_s = np.round(np.linspace(0.001, 0.999, 9) * (plan.makespan or 1), 3).tolist()
    times = [(plan.start_time + timedelta(seconds=s)).isoformat() for s in chosen_s]
    frames = cesium.evaluate(
        READ_WITH_CESIUM, [base64.b64encode(path.read_bytes()).decode(), times]
    )
    meals = [row for row in plan.to_records() if row["event"] == "eat"]
    # Between two points of a long leg Cesium goes straight, up to 2 m under the ground.
    tolerance_m = 2.5 if plan.distance_m > 5000 else 0.1
    for elapsed_s, frame in zip(chosen_s, frames, strict=True):
        for route, drawn in zip(plan.routes, frame["pacmans"], strict=True):
            assert reference_distance(Position(**drawn), route.position_at(elapsed_s)) < tolerance_m
        left = [m["fruit_id"] for m in meals if max(m["elapsed_s"], 0.001) >= elapsed_s]
        assert frame["fruits"] == left


@both_layouts
@both_formats
def test_cesium_reads_the_data_and_shows_users_text_as_text(itinerary, extension, cesium, tmp_path):
    path = tmp_path / f"plan.{extension}"
    Game2KML(pacroute.solve(TEMPLATE_GAME), itinerary=itinerary).write(path)
    read = cesium.evaluate(DATA_BY_CESIUM, base64.b64encode(path.read_bytes()).decode())
    pins = [each for each in read if each["data"]["kind"] == "fruit"]
    for text, pin in zip(TEMPLATE_TEXTS, pins, strict=True):
        assert pin["name"] == (f"1. {text}" if itinerary else text)
        assert [pin["data"][name] for name in ("pacman_id", "stop", text)] == [text, "1", text]
        assert f"{text}: {text}".replace("\r", "") in pin["balloon"]
        assert pin["icon_px"] == 48


def stops_by_gdal(plan, path, itinerary):
    Game2KML(plan, itinerary=itinerary).write(path)
    layers = [route.pacman.id for route in plan.routes] if itinerary else ["Fruits"]
    rows = [each["properties"] for layer in layers for each in read_by_gdal(path, layer)]
    return [row for row in rows if row["kind"] == "fruit"]


@both_layouts
@both_formats
def test_gdal_reads_the_data_of_stops_and_routes(itinerary, extension, tmp_path):
    plan, path = survey_plan(LAKE, start_time="2030-06-01T09:30+02:00"), tmp_path / f"a.{extension}"
    oak, elm, mast = stops_by_gdal(plan, path, itinerary)
    assert [(row["pacman_id"], row["stop"], row["fruit_id"]) for row in (oak, elm, mast)] == [
        ("Ana", "1", "Oak"), ("Ana", "2", "Elm"), ("Ben", "1", "Mast"),
    ]  # fmt: skip
    assert (oak["note"], oak["time_"]) == (AWKWARD_TEXT, "noon")
    assert (elm["dwell_s"], mast["weight"]) == ("30.0", "2.0")
    assert float(elm["elapsed_s"]) == pytest.approx(plan.routes[0].eat_times_s[1], abs=0.001)
    rows = [each["properties"] for each in read_by_gdal(path, "Ana")]
    [route] = [row for row in rows if row["kind"] == "route"]
    assert (route["fruits"], route["speed"], route["color"]) == ("2", "1.4", plan.routes[0].color)


@both_layouts
def test_gdal_loses_no_column_whose_name_is_taken(itinerary, tmp_path):
    names = [
        "Name", "description", "timestamp", "begin", "END", "altitudeMode", "tessellate", "extrude",
        "visibility", "drawOrder", "icon", "snippet", "Stop", "stop_", "Pacman id", "leg-m",
    ]  # fmt: skip
    cells = {name: f"cell {index}" for index, name in enumerate(names)}
    game = pacroute.Game(
        pacmans=[pacroute.Pacman(id="Ana", lat=0, lon=0, speed=1)],
        fruits=[pacroute.Fruit(id="Oak", lat=0, lon=0.001, extra=cells)],
    )
    [oak] = stops_by_gdal(pacroute.solve(game), tmp_path / "plan.kml", itinerary)
    assert set(cells.values()) <= set(oak.values())
    assert (oak["pacman_id"], oak["stop"]) == ("Ana", "1")
    assert oak["Name"] == ("1. cell 0" if itinerary else "Oak")
    assert (oak["Name_"], oak["END_"]) == ("cell 0", "cell 4")


@every_game
def test_gpsbabel_reads_an_itinerarys_starts_stops_and_lines(name, tmp_path):
    plan, path = pacroute.solve(HARD_GAMES[name]), tmp_path / "plan.kml"
    Game2KML(plan, itinerary=True).write(path)
    gpx = gpxpy.parse(run_program("gpsbabel", "-i", "kml", "-f", path, "-o", "gpx", "-F", "-"))
    expected = []
    for route in plan.routes:
        expected.append((f"Start of {route.pacman.id}", route.pacman, "Speed: "))
        fruits = (plan.game.fruits[index] for index in route.fruit_indices)
        expected += [(f"{n}. {fruit.id}", fruit, "Arrive: ") for n, fruit in enumerate(fruits, 1)]
    for point, (label, piece, fact) in zip(gpx.waypoints, expected, strict=True):
        read = Position(lat=point.latitude, lon=point.longitude, alt=point.elevation)
        assert reference_distance(read, piece) < 0.001
        assert point.name.split() == label.split()
        assert fact in point.description
    lines = dict.fromkeys(track.name for track in gpx.tracks)  # the date line cuts one in parts
    assert [line.split() for line in lines] == [
        f"Route of {r.pacman.id}".split() for r in plan.routes
    ]


def test_cesium_holds_a_pacman_still_while_it_waits_or_rests(cesium):
    plan = two_trips()
    file = base64.b64encode(Game2KML(plan).to_string().encode()).decode()
    times = [(plan.start_time + timedelta(seconds=s)).isoformat() for s in EAST_M_AT_S]
    frames = cesium.evaluate(READ_WITH_CESIUM, [file, times])
    for east_m, frame in zip(EAST_M_AT_S.values(), frames, strict=True):
        [drawn] = frame["pacmans"]
        assert reference_distance(Position(**drawn), Position(lat=0, lon=lon_at(east_m))) < 0.1
        assert "End of Ana" in frame["fruits"]
