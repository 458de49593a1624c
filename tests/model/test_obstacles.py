import pickle

import numpy as np
import pytest
import shapely

from pacroute import Game, PacrouteError, PacrouteWarning, Position
from pacroute.model.obstacles import Zone, Zones
from tests.support.zones import Field, polygon

SQUARE = [(0, 0), (90, 0), (90, 90), (0, 90)]


def box(lat0, lon0, lat1, lon1, **keywords):
    corner, opposite = Position(lat=lat0, lon=lon0), Position(lat=lat1, lon=lon1)
    return Zone.from_box(corner=corner, opposite=opposite, **keywords)


@pytest.mark.parametrize("corners", [(1, 2, 3, 4), (3, 4, 1, 2), (1, 4, 3, 2)])
def test_a_box_takes_its_corners_in_any_order_and_remembers_them(corners):
    zone = box(*corners, weight=7)
    assert zone.shape.equals(shapely.box(2, 1, 4, 3))
    assert (zone.box.corner.lat, zone.box.opposite.lon) == (corners[0], corners[3])
    assert zone.box.weight == 7


def test_a_zone_takes_the_shorter_way_round_and_is_cut_at_the_date_line():
    halves = shapely.box(179, 1, 180, 3) | shapely.box(-180, 1, -178, 3)
    assert box(1, 179, 3, -178).shape.equals(halves)


def test_a_hole_may_lie_on_the_other_side_of_the_date_line():
    field = Field(0, 179.9999)
    zone = field.polygon(SQUARE, [(40, 40), (60, 40), (60, 60), (40, 60)])
    assert zone.covers(field.at(30, 50))
    assert not zone.covers(field.at(50, 50))


@pytest.mark.parametrize(
    "ring",
    [
        [(-80, 0), (-80, 120), (-80, -120)],
        [(-80, 10), (-80, -110), (-80, 130)],
        [(-90, -180), (-80, -180), (-80, -60), (-80, 60), (-80, 180), (-90, 180)],
    ],
)
def test_a_ring_round_the_globe_encloses_the_nearer_pole(ring):
    assert polygon(*ring).shape.equals(shapely.box(-180, -90, 180, -80))


def test_a_closed_ring_is_the_same_zone_as_an_open_one():
    assert Field().polygon(SQUARE) == Field().polygon([*SQUARE, SQUARE[0]])


@pytest.mark.parametrize(
    ("rings", "fault"),
    [
        ([[(0, 0), (9, 9), (9, 0), (0, 9)]], "crosses itself at latitude 32.0000405"),
        ([[(0, 0), (9, 9), (0, 0)]], "fewer than three corners"),
        ([[]], "fewer than three corners"),
        ([[(0, 0), (5, 0), (9, 0)]], "has no area"),
        ([SQUARE, [(100, 0), (110, 0), (110, 10)]], "has a hole outside its outline"),
    ],
)
def test_a_bad_polygon_is_refused_with_its_name_and_place(rings, fault):
    with pytest.raises(PacrouteError, match=f"z.kml, line 4: Zone 'Lake' .*{fault}") as caught:
        Field().polygon(*rings, id="Lake", line=4, file="z.kml")
    assert caught.value.code == "bad-zone"


def test_a_box_with_no_area_warns_and_is_kept_but_not_drawn():
    with pytest.warns(PacrouteWarning, match="Zone 'flat' has no area"):
        zones = Zones([box(1, 2, 1, 4, id="flat"), box(1, 2, 3, 4)])
    assert [zone.id for zone in zones] == ["flat", "1"]
    assert [outline.name for outline in zones.outlines()] == ["1"]


def test_zones_survive_pickling_for_workers():
    zones = Zones([box(1, 2, 3, 4), Field().polygon(SQUARE, extra={"depth": "3"})])
    assert pickle.loads(pickle.dumps(zones)) == zones


def test_a_game_refuses_obstacles_that_it_would_walk_through():
    box = shapely.box(0, 0, 1, 1)
    for given in (box, [box], "zones.geojson"):
        with pytest.raises(PacrouteError, match="zones="):
            Game(obstacles=given)
    assert Game(obstacles=[]) == Game()


def test_a_scribble_is_refused_without_being_mended(monkeypatch):
    monkeypatch.setattr(shapely, "make_valid", None)
    places = np.random.default_rng(0).uniform(10, 11, (5000, 2))
    with pytest.raises(PacrouteError, match="crosses itself at latitude 10"):
        Zone(outline=[Position(lat=lat, lon=lon) for lat, lon in places])
