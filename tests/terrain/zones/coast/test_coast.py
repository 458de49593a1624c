from itertools import combinations

import numpy as np
import pytest
import shapely

from pacroute import Fruit, Game, Pacman, PacrouteError, Position, solve
from pacroute.model.obstacles import Zone, Zones
from pacroute.terrain.ground import places_of
from pacroute.terrain.zones import ZonedGround, zoned_ground
from pacroute.terrain.zones.coast import CoastalGround
from tests.support.zones import Field, Judge, length_m, polygon

FIELDS = [Field(32, 35), Field(-17, 179.999), Field(78, 15)]
FIELD = FIELDS[0]


def way_between(ground, a, b):
    return [a, *ground.corners(a, b), b]


def rough(rng, corners, x, y, radius_m):
    """An outline with capes and bays at every scale."""
    waves = np.arange(1, corners // 2 + 1)
    spectrum = np.exp(2j * np.pi * rng.random(len(waves))) * waves**-1.3
    bumps = np.fft.irfft(np.append(0, spectrum), corners)
    points = radius_m * np.exp(
        0.3 * bumps / bumps.std() + 2j * np.pi * np.arange(corners) / corners
    )
    return np.column_stack((x + points.real, y + points.imag))


def game_of(zones, *places, within=(), field=FIELD):
    return Game(
        pacmans=[Pacman(**field.place(*places[0]), speed=1, radius=0)],
        fruits=[Fruit(**field.place(*place)) for place in places[1:]],
        obstacles=Zones(zones, within),
    )


@pytest.mark.parametrize("seed", range(3))
def test_ways_are_those_of_a_brute_force_search(seed):
    rng, field = np.random.default_rng(seed), FIELDS[seed]
    islands = [field.polygon(rough(rng, 40, *rng.uniform(0, 300, 2), 40)) for _ in range(3)]
    zones = Zones([*field.random_zones(rng, 3), *islands])
    judge, ground = Judge(zones, field.lon), CoastalGround(zones)
    places = [field.at(*xy) for xy in rng.uniform(0, 300, (10, 2))]
    places = list(filter(judge.is_free, places))[:5]
    expected_m = judge.shortest_m(places)
    for a, b in combinations(range(len(places)), 2):  # each new place may lie in a filled bay
        if expected_m[a, b] < np.inf:
            way = way_between(ground, places[a], places[b])
            assert length_m(way) == pytest.approx(expected_m[a, b], abs=0.01)
            assert judge.is_kept_out(way)
    assert ground.matrix_m(*[places_of(places)] * 2) == pytest.approx(expected_m, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_a_clearance_gives_the_ways_of_zones_that_are_grown_whole(seed):
    rng, field = np.random.default_rng(seed), FIELDS[seed]
    zones = Zones(field.polygon(rough(rng, 40, *rng.uniform(0, 300, 2), 40)) for _ in range(4))
    whole, ground = ZonedGround(zones, 5), CoastalGround(zones, 5)
    places = places_of(field.at(*xy) for xy in rng.uniform(0, 300, (8, 2)))
    assert ground.matrix_m(places, places) == pytest.approx(whole.matrix_m(places, places), abs=0.1)
    starts, ends = (places_of(field.at(*xy) for xy in rng.uniform(0, 300, (30, 2))) for _ in "ab")
    assert ground.are_clear(starts, ends).tolist() == whole.are_clear(starts, ends).tolist()


def test_a_way_leads_far_outside_the_box_of_the_game():
    """The peninsula's tip is 100 times as far off as the other shore, and the mainland farther."""
    outline = [
        (-10, 0),
        (0, -9000),
        (10, 0),
        (10, 900),
        (5e4, 900),
        (0, 5e4),
        (-5e4, 900),
        (-10, 900),
    ]
    zones, ends = Zones([FIELD.polygon(outline)]), [FIELD.at(-45, 0), FIELD.at(45, 0)]
    way = way_between(CoastalGround(zones), *ends)
    assert length_m(way) == pytest.approx(
        length_m([ends[0], FIELD.at(0, -9000), ends[1]]), abs=0.01
    )


@pytest.mark.parametrize("options", [{}, {"optimize": True, "effort": 1}])
def test_no_leg_touches_a_coast_of_many_corners(options):
    land = FIELD.polygon(rough(np.random.default_rng(0), 6000, 0, 0, 1000))
    game = game_of([land], (-2600, 0), (2600, 100), (2700, -300), (3000, 0))
    (route,) = solve(game, clearance=20, **options).routes
    line = shapely.LineString([(at.position.lon, at.position.lat) for at in route.waypoints])
    assert 19.9 / 111_000 < line.distance(land.shape) < 20.3 / 94_000


def test_a_lake_is_found_closed_without_charting_the_mainland():
    lake = [(1000, -3000), (7000, -3000), (7000, 3000), (1000, 3000)]
    mainland = FIELD.polygon([(0, -4e6), (4e6, -4e6), (4e6, 4e6), (0, 4e6)], lake, id="Main")
    ground, sea, inland = CoastalGround(Zones([mainland])), FIELD.at(-100, 0), FIELD.at(1100, 0)
    assert not ground.can_reach(places_of([sea]), places_of([inland]))[0]
    assert "Main" in ground.separation(inland, sea)


def test_there_is_no_way_between_zones_that_touch_at_a_corner():
    ground = CoastalGround(Zones([FIELD.box(0, 0, 100, 100), FIELD.box(100, 100, 200, 200)]))
    a, b = FIELD.at(50, 150), FIELD.at(150, 50)
    assert not ground.is_clear(a, b)
    assert ground.is_clear(FIELD.at(0, -50), FIELD.at(0, 150))
    assert length_m(way_between(ground, a, b)) == pytest.approx(200 + 100 * 2**0.5, rel=0.01)


def test_a_way_goes_round_a_pole():
    cap = polygon(*((89.9999, lon) for lon in range(-180, 180, 30)))
    ends = Position(lat=89.9998, lon=10), Position(lat=89.9998, lon=-175)
    expected_m = length_m(way_between(ZonedGround(Zones([cap])), *ends))
    way = way_between(CoastalGround(Zones([cap])), *ends)
    assert length_m(way) == pytest.approx(expected_m, abs=0.2)


def bow_tie(x):
    corners = [FIELD.at(x + east, north) for east, north in ((0, -9), (9, 9), (9, -9), (0, 9))]
    return Zone(id="Knot", outline=corners, may_be_flawed=True)


def test_only_a_flaw_near_a_way_is_refused():
    plan = solve(game_of([bow_tie(20_000)], (0, 0), (10_000, 0)))
    assert plan.makespan == pytest.approx(10_000, rel=0.01)
    with pytest.raises(PacrouteError, match="'Knot' crosses itself at latitude 32") as caught:
        solve(game_of([bow_tie(5_000)], (0, 0), (10_000, 0)))
    assert caught.value.code == "bad-zone"


@pytest.mark.parametrize("field", FIELDS[:2], ids=["plain", "date line"])
def test_ways_stay_inside_bounds_that_touch_and_go_round_holes_and_zones(field):
    hole = [(20, 20), (80, 20), (80, 80), (20, 80)]
    within = [
        field.polygon([(0, 0), (300, 0), (300, 100), (0, 100)], hole),
        field.polygon([(200, 100), (300, 100), (300, 300), (200, 300)]),
    ]
    game = game_of(
        [field.box(150, 150, 240, 200)], (10, 50), (210, 290), within=within, field=field
    )
    expected = [(10, 50), (20, 80), (200, 100), (240, 150), (240, 200), (210, 290)]
    way = [field.at(*xy) for xy in expected]
    assert solve(game).makespan == pytest.approx(length_m(way), abs=0.01)
    ground = zoned_ground(game)
    assert not ground.is_clear(way[2], field.at(150, 140))
    assert "bounds of" in ground.obstacle_between(way[0], field.at(10, 140))


def test_the_clearance_holds_from_the_bounds():
    corridor = FIELD.polygon([(0, 0), (300, 0), (300, 300), (200, 300), (200, 100), (0, 100)])
    (route,) = solve(game_of([], (20, 50), (250, 280), within=[corridor]), clearance=10).routes
    nook = FIELD.at(200, 100)
    nearest_m = min(length_m([nook, point.position]) for point in route.waypoints)
    assert 10 <= nearest_m <= 10.1


@pytest.mark.parametrize(
    ("fruit", "fault"),
    [
        ((150, 50), "is outside the bounds of"),
        ((97, 50), "within the clearance of 5 m from the bounds of"),
        ((250, 50), "walled off from every Pacman by the bounds of"),
    ],
)
def test_a_fruit_that_the_bounds_cut_off_is_named(fruit, fault):
    within = [FIELD.box(0, 0, 100, 100), FIELD.box(200, 0, 300, 100)]
    with pytest.raises(PacrouteError, match=f"{fault} .*within"):
        solve(game_of([], (50, 50), fruit, within=within), clearance=5)


def test_places_on_both_sides_of_the_globe_are_refused():
    ground = CoastalGround(Zones([FIELD.box(0, 0, 1, 1)]))
    with pytest.raises(PacrouteError) as caught:
        ground.corners(Position(lat=0, lon=0), Position(lat=0, lon=170))
    assert caught.value.code == "too-wide"
