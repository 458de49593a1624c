import math
from itertools import pairwise, permutations

import numpy as np
import pytest

from pacroute import PacrouteError, Position
from pacroute.model.obstacles import Zone, Zones
from pacroute.terrain.zones import ZonedGround
from tests.support.zones import Field, Judge, length_m, polygon

FIELDS = [Field(32, 35), Field(0, 0), Field(-17, 179.999), Field(78, 15), Field(-60, -180)]
every_field = pytest.mark.parametrize("field", FIELDS, ids=lambda f: f"{f.lat},{f.lon}")


def at(lat, lon):
    return Position(lat=lat, lon=lon)


def way_between(ground, a, b):
    """The whole way, or None. The ruler and `is_clear` must agree with it."""
    metres, last_corner_m = ground.ruler(a)(b.lat, b.lon, b.alt)
    if metres == math.inf:
        return None
    way = [a, *ground.corners(a, b), b]
    assert metres == pytest.approx(length_m(way), abs=1e-3, rel=2e-6)
    assert metres - last_corner_m == pytest.approx(length_m(way[-2:]), abs=1e-3)
    assert all(ground.is_clear(*leg) for leg in pairwise(way))
    return way


@every_field
@pytest.mark.parametrize("side_m", [300, 3000])
def test_ways_among_random_polygons_stay_out_and_are_as_short_as_brute_force(field, side_m):
    rng, detours = np.random.default_rng([side_m, FIELDS.index(field)]), 0
    for _ in range(5):
        zones = field.random_zones(rng, 5, side_m)
        judge, ground = Judge(zones, field.lon), ZonedGround(zones)
        places = [field.at(*xy) for xy in rng.uniform(-0.1, 1.1, (9, 2)) * side_m]
        places = [place for place in places if judge.is_free(place)]
        shortest_m = judge.shortest_m(places)
        regions = ground.regions(*np.array([(place.lat, place.lon) for place in places]).T)
        assert np.array_equal(regions[:, None] == regions, shortest_m < math.inf)
        for a, b in permutations(range(len(places)), 2):
            way = way_between(ground, places[a], places[b])
            assert (length_m(way) if way else math.inf) == pytest.approx(shortest_m[a, b], abs=0.01)
            assert judge.is_kept_out(way or ())
            detours += len(way or ()) > 2
    assert detours > 30


@every_field
@pytest.mark.parametrize(
    ("second", "start", "end", "round_by"),
    [
        ((0, -50, 40, 50), (0, -60), (0, 60), [(40, -50), (40, 50)]),
        ((0.004, -50, 40, 50), (0.002, -60), (0.002, 60), [(40, -50), (40, 50)]),
        ((0, 50, 20, 70), (10, 40), (-10, 60), [(20, 50), (20, 70), (0, 70)]),
        ((0.004, 50.004, 20, 70), (10, 40), (-10, 60), [(20, 50), (20, 70), (0, 70)]),
    ],
    ids=["side by side", "4 mm apart", "corner to corner", "corners 4 mm apart"],
)
def test_no_way_leads_between_boxes_that_touch(field, second, start, end, round_by):
    ground = ZonedGround(Zones([field.box(-100, -50, 0, 50), field.box(*second)]))
    expected = [field.at(*xy) for xy in (start, *round_by, end)]
    way = way_between(ground, expected[0], expected[-1])
    assert length_m(way) == pytest.approx(length_m(expected), abs=0.05)
    assert not ground.is_clear(expected[0], expected[-1])


def test_a_corner_that_touches_a_long_edge_closes_the_way():
    field = Field(60, 10)
    tip = field.polygon([(130, 0), (100, -50), (160, -50)])
    ground = ZonedGround(Zones([field.box(-9000, 0, 9000, 100), tip]))
    assert length_m(way_between(ground, field.at(120, -1), field.at(140, -1))) > 150


def test_a_gap_of_10_cm_is_a_way():
    field = Field()
    ground = ZonedGround(Zones([field.box(-100, 0, 0, 50), field.box(0.1, 0, 100, 50)]))
    assert len(way_between(ground, field.at(0.05, -9), field.at(0.05, 60))) == 2


def test_a_fence_of_1_mm_blocks():
    field = Field()
    ground = ZonedGround(Zones([field.box(-50, 0, 50, 0.001)]))
    assert length_m(way_between(ground, field.at(0, -1), field.at(0, 1))) > 100


@every_field
def test_edges_and_corners_may_be_stood_on_and_walked(field):
    zones = Zones([field.box(-2000, 0, 2000, 500)])
    judge, ground = Judge(zones, field.lon), ZonedGround(zones)
    rim = [(-2000, 0), (-700, 0), (333, 0), (2000, 100), (2000, 400), (900, 500), (-1234, 500)]
    places = [field.at(*xy) for xy in rim]
    shortest_m = judge.shortest_m(places)
    for a, b in permutations(range(len(places)), 2):
        way = way_between(ground, places[a], places[b])
        assert length_m(way) == pytest.approx(shortest_m[a, b], abs=0.01)
        assert judge.is_kept_out(way)


def test_a_point_that_rounding_put_inside_is_on_the_edge_but_sees_nothing_through_the_zone():
    field = Field()
    ground = ZonedGround(Zones([field.box(-50, 0, 50, 10)]))
    assert length_m(way_between(ground, field.at(0, 0.02), field.at(0, 11))) > 100
    assert way_between(ground, field.at(0, 0.06), field.at(0, -5)) is None


def test_a_way_that_only_grazes_corners_does_not_turn():
    field = Field()
    ground = ZonedGround(Zones([field.box(0, y, 9, y + 10) for y in (0, 20, 40)]))
    assert not ground.corners(field.at(0, -5), field.at(0, 70))
    assert len(ground.corners(field.at(3, -1), field.at(0, 70))) == 1


def test_the_altitude_changes_evenly_along_the_whole_way():
    field = Field()
    ground = ZonedGround(Zones([field.box(-30, 0, 50, 10)]))
    start, end = field.at(0, -40, alt=20), field.at(0, 90, alt=220)
    way = [start, *ground.corners(start, end), end]
    shares = [length_m(way[:count]) / length_m(way) for count in (2, 3)]
    assert [turn.alt for turn in way[1:3]] == pytest.approx([20 + 200 * s for s in shares])
    metres, last_corner_m = ground.ruler(start)(end.lat, end.lon, end.alt)
    assert metres == pytest.approx(math.hypot(length_m(way), 200))
    assert last_corner_m == pytest.approx(metres * shares[1])


def test_a_way_follows_the_curve_of_a_long_edge():
    zones = Zones([Zone.from_box(corner=at(60, 0), opposite=at(62, 3))])
    way = way_between(ZonedGround(zones), at(60, 0), at(60, 3))
    parallel = [at(60, lon) for lon in np.linspace(0, 3, 3000)]
    assert length_m(way) == pytest.approx(length_m(parallel), abs=0.01)
    assert Judge(zones, 0).is_kept_out(way)


def test_a_long_leg_gets_turns_only_if_drawing_it_straight_would_enter_a_zone():
    london, new_york = at(51.5, -0.1), at(40.7, -74)
    under_the_arc = Zones([Zone.from_box(corner=at(45, -38), opposite=at(47, -37))])
    ground = ZonedGround(under_the_arc)
    way = way_between(ground, london, new_york)
    assert not ground.is_clear(london, new_york)
    assert Judge(under_the_arc, 0).is_kept_out(way)
    assert length_m(way) == pytest.approx(length_m((london, new_york)), rel=1e-6)
    assert not ground.corners(london, at(0, 20))


def test_a_geodesic_that_bends_into_a_zone_goes_round():
    zones = Zones([Zone.from_box(corner=at(60.2, 9.9), opposite=at(61, 10.1))])
    ground, ends = ZonedGround(zones), (at(60, 0), at(60, 20))
    assert not ground.is_clear(*ends)
    assert Judge(zones, 0).is_kept_out(way_between(ground, *ends))


@pytest.mark.parametrize("pole", [1, -1])
def test_a_way_goes_round_a_cap_on_the_pole(pole):
    ground = ZonedGround(Zones([polygon(*((89.99 * pole, lon) for lon in (0, 120, -120)))]))
    way = way_between(ground, at(89.98 * pole, 100), at(89.98 * pole, -80))
    radius_m = length_m((at(90, 0), at(89.99, 0)))
    tangents_and_arc = 2 * math.sqrt(3) + math.pi / 3
    assert length_m(way) == pytest.approx(tangents_and_arc * radius_m, abs=0.05)
    assert way_between(ground, way[0], at(90 * pole, 0)) is None


def test_zones_that_meet_at_a_pole_close_it():
    wedges = [Zone.from_box(corner=at(89.99, w), opposite=at(90, w + 90)) for w in (0, -180)]
    assert length_m(way_between(ZonedGround(Zones(wedges)), at(89.999, -45), at(89.999, 135))) > 3e3


def test_a_belt_round_the_globe_parts_north_from_south():
    belt = [
        Zone.from_box(corner=at(0, west), opposite=at(0.01, east))
        for west, east in pairwise((0, 120, -120, 0))
    ]
    regions = ZonedGround(Zones(belt)).regions(np.array([1, -1, 2.0]), np.array([180, 180, 5.0]))
    assert regions[0] == regions[2] != regions[1]


def test_a_way_reaches_the_opposite_point_of_the_globe():
    zones = Zones([Zone.from_box(corner=at(10, 10), opposite=at(11, 11))])
    way = way_between(ZonedGround(zones), at(45, 10.5), at(-45, -169.5))
    assert Judge(zones, 0).is_kept_out(way)


def test_too_many_corners_are_not_worked_on_whole():
    angles = np.linspace(0, math.tau, 5001, endpoint=False)
    circle = Field().polygon(900 * np.column_stack((np.cos(angles), np.sin(angles))))
    with pytest.raises(PacrouteError, match="corners, the limit"):
        ZonedGround(Zones([circle]))


def test_edges_too_long_to_follow_are_not_worked_on_whole():
    with pytest.raises(PacrouteError, match="corners, the limit") as caught:
        ZonedGround(Zones([polygon((70, 0), (70, 120), (70, -120))]))
    assert caught.value.code == "too-many-corners"
