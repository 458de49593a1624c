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
from tests.support.programs import run_program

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
        assert frame["fruits"] == [m["fruit_id"] for m in meals if m["elapsed_s"] >= elapsed_s]
