import html
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
import shapely

import pacroute
from pacroute import Game2KML, PacrouteWarning, Position
from pacroute.model.fruits import Fruits
from pacroute.model.obstacles import Outline
from tests.support.games import AWKWARD_TEXTS, HARD_GAMES, game_of, reference_distance
from tests.support.kml import data_of, find, placemark, valid_kml


def kml_of(name, **options):
    return valid_kml(Game2KML(pacroute.solve(HARD_GAMES[name]), **options).to_string())


def points_of(coordinates):
    triples = (map(float, triple.split(",")) for triple in coordinates.split())
    return [Position(lat=lat, lon=lon, alt=alt) for lon, lat, alt in triples]


@pytest.mark.parametrize("name", HARD_GAMES)
def test_each_pacman_has_a_folder_with_a_full_track_and_a_line(name):
    plan, root = pacroute.solve(HARD_GAMES[name]), kml_of(name)
    folders = find(root, "//k:Folder[k:Placemark/gx:Track]")
    assert len(set(find(root, "//gx:Track/k:when[last()]/text()"))) == 1
    for route, folder in zip(plan.routes, folders, strict=True):
        assert find(folder, "k:name/text()") == [route.pacman.id]
        lines = find(folder, "k:Placemark[not(gx:Track)]//k:LineString/k:coordinates/text()")
        steps = [step for line in lines for step in pairwise(points_of(line))]
        assert all(abs(a.lon - b.lon) <= 180 for a, b in steps)
        assert all(reference_distance(a, b) <= 10_001 for a, b in steps)
        drawn_m = sum(reference_distance(a, b) for a, b in steps)
        assert drawn_m == pytest.approx(route.distance_m, abs=0.05)


def test_a_fruit_names_its_eater_and_vanishes_when_eaten():
    plan = pacroute.solve(HARD_GAMES["oceans"], start_time="2030-06-01T09:30")
    root = valid_kml(Game2KML(plan).to_string())
    for route in plan.routes:
        for index, elapsed_s in zip(route.fruit_indices, route.eat_times_s, strict=True):
            [fruit] = find(root, f"//k:Placemark[k:Point][k:name='{index}']")
            [end], [balloon] = find(fruit, ".//k:end/text()"), find(fruit, "k:description/text()")
            shown_s = (datetime.fromisoformat(end) - plan.start_time).total_seconds()
            assert shown_s == pytest.approx(elapsed_s, abs=0.0005)
            at = plan.start_time + timedelta(seconds=round(elapsed_s))
            assert f"Eaten by: {route.pacman.id}<br>At: {at:%Y-%m-%d %H:%M:%S} UTC<br>" in balloon


def test_a_fruit_eaten_at_the_start_shows_in_the_first_frame_and_so_does_its_pacman():
    root = kml_of("nobody moves")
    start = "2000-01-01T00:00:00.000Z"
    assert (
        find(root, "//k:Placemark/k:TimeSpan/*/text()") == [start, "2000-01-01T00:00:00.001Z"] * 2
    )
    assert find(root, "//gx:Track/k:when[1]/text() | //gx:TimeSpan/k:begin/text()") == [start] * 2
    assert data_of(placemark(root, "1"))["time"] == start


def test_a_pacmans_balloon_has_its_figures():
    root = valid_kml(Game2KML(pacroute.solve(game_of([(0, 0, 2, 10)], [(0, 0.001)]))).to_string())
    assert find(root, "//k:Placemark[gx:Track]/k:description/text()") == [
        "<b>Pacman 0</b><br>Speed: 2 m/s<br>Radius: 10 m<br>Fruits: 1"
        "<br>Distance: 101 m<br>Time: 50.7 s"
    ]


def test_users_text_stays_text():
    fruits = find(kml_of("awkward names"), "//k:Placemark[k:Point]")
    for text, fruit in zip(AWKWARD_TEXTS, fruits, strict=True):
        assert find(fruit, "k:name/text()") == [text]
        [balloon] = find(fruit, "k:description/text()")
        assert balloon.endswith(f"<br>{html.escape(text)}: {html.escape(text)}")


def test_control_characters_do_not_break_the_xml():
    game = pacroute.Game(
        pacmans=[pacroute.Pacman(id="a\x07b\uffff", lat=0, lon=0, speed=1)],
        fruits=[pacroute.Fruit(lat=0, lon=0)],
    )
    root = valid_kml(Game2KML(pacroute.solve(game)).to_string())
    assert find(root, "//k:Folder/k:name/text()")[0] == "a_x0007_b_xFFFF_"


def test_colours_are_written_blue_first():
    plan = pacroute.solve(HARD_GAMES["altitudes"])
    plan = replace(plan, routes=(replace(plan.routes[0], color="#aabbcc"),))
    assert set(find(valid_kml(Game2KML(plan).to_string()), "//k:color/text()")) == {"ffccbbaa"}


@pytest.mark.parametrize(
    ("name", "options", "mode"),
    [
        ("pole", {}, "clampToGround"),
        ("altitudes", {}, "relativeToGround"),
        ("altitudes", {"altitude_mode": "absolute"}, "absolute"),
    ],
)
def test_the_altitude_mode(name, options, mode):
    assert set(find(kml_of(name, **options), "//k:altitudeMode/text()")) == {mode}


@pytest.mark.parametrize("name", ["date line", "pole"])
def test_the_opening_view_frames_the_game(name):
    [view] = find(kml_of(name), "//k:LookAt")
    lon, lat, _, _, _, range_m = map(float, find(view, "k:*/text()"))
    middle, game = Position(lat=lat, lon=lon), HARD_GAMES[name]
    reach_m = max(reference_distance(middle, piece) for piece in (*game.pacmans, *game.fruits))
    assert 2 * reach_m < range_m < 4 * reach_m < 50_000


def test_each_hole_of_an_obstacle_has_its_own_boundary():
    shape = shapely.box(0, 0, 5, 3) - shapely.box(1, 1, 2, 2) - shapely.box(3, 1, 4, 2)
    outline = Outline("Lake", shapely.MultiPolygon([shape]))
    lakes = SimpleNamespace(title="Lakes", color="#0000ff", opacity=0.5, outlines=lambda: [outline])
    plan = pacroute.solve(HARD_GAMES["altitudes"])
    root = valid_kml(Game2KML(replace(plan, game=replace(plan.game, obstacles=lakes))).to_string())
    assert len(find(root, "//k:Polygon/k:innerBoundaryIs")) == 2
    assert find(root, "//k:PolyStyle/k:color/text()") == ["80ff0000"]


def test_a_file_too_large_for_the_web_gets_a_warning_whose_remedy_works():
    game = replace(game_of([(0, 0, 1)], []), fruits=Fruits(lat=[0] * 10_000, lon=0))
    plan = pacroute.solve(game)
    with pytest.warns(PacrouteWarning, match="no_fruit=True"):
        Game2KML(plan).to_string()
    assert not find(valid_kml(Game2KML(plan, no_fruit=True).to_string()), "//k:Point")


def test_threads_and_later_builds_give_the_same_text():
    exporter = Game2KML(pacroute.solve(HARD_GAMES["awkward names"]))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: exporter.to_string(), range(16)))) == 1


def test_a_balloon_shows_the_dwell_of_the_plan():
    plan = pacroute.solve(
        pacroute.Game.from_records([{"lat": 1, "lon": 2}], pacmans=["1,2.001,3,0"]), dwell=45
    )
    (text,) = find(
        valid_kml(Game2KML(plan).to_string()), "//k:Placemark[k:Point]/k:description/text()"
    )
    assert "Dwell: 45 s" in text


@pytest.mark.parametrize("itinerary", [False, True])
def test_columns_named_like_coordinates_keep_their_place_in_the_data(itinerary):
    extra = {"note": "a", "lon": "b", "lat": "c"}
    game = pacroute.Game(
        pacmans=[pacroute.Pacman(id="Ann", lat=1, lon=1, speed=1, extra=extra)],
        fruits=[pacroute.Fruit(lat=1, lon=1.001)],
    )
    root = valid_kml(Game2KML(pacroute.solve(game), itinerary=itinerary).to_string())
    data = data_of(placemark(root, "Route of Ann"))
    assert list(data.items())[-3:] == list(extra.items())
