from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pytest

import pacroute
from pacroute import PacrouteError, Position
from pacroute.run.opening import with_ground
from pacroute.settings.table import ReadOptions
from pacroute.settings.values import InputFile
from pacroute.solvers.timing import Itinerary
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import places_of
from pacroute.terrain.streets import trees
from tests.support.games import reference_distance
from tests.support.towns import Town, random_town

BLOCK = [(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)]


def on_streets(town, game, **settings):
    streets = InputFile("streets.geojson", town.geojson().encode())
    return with_ground(game, ReadOptions(streets=streets, **{"mode": "drive", **settings}))


def way(town, home, fruit, radius=0, rules=None, **settings):
    game = on_streets(town, town.game([home], [fruit], radius=radius), **settings)
    plan = pacroute.solve(game, **(rules or {}))
    assert pacroute.verify(plan) == []
    return town.drawn(plan.routes[0])


def refusal(*arguments, **settings):
    with pytest.raises(PacrouteError) as caught:
        way(*arguments, **settings)
    return caught.value


@pytest.mark.parametrize("origin", [(48, 11), (-16.8, 179.998), (89.999, 0)])
@pytest.mark.parametrize("is_huge", [False, True])
def test_every_way_is_the_shortest(origin, is_huge, monkeypatch):
    if is_huge:  # so searches stop early, grow, and are forgotten
        monkeypatch.setattr(trees, "_SMALL_GRAPH_NODES", 0)
        monkeypatch.setattr(trees, "_USUAL_DETOUR", 0.5)
        monkeypatch.setattr(trees, "_MOST_NODES_KEPT", 200)
    town, points = random_town(int(origin[0]) + is_huge, origin=origin)
    game = on_streets(town, town.game(points[:2], points[2:]))
    terrain, expected_m = terrain_for(game), town.matrix_m(points)
    spots = [Position(**town.place(point)) for point in points]
    for (row, a), (column, b) in permutations(enumerate(spots), 2):
        corners = [a, *terrain.corners(a, b), b]
        legs_m = [reference_distance(*leg) for leg in pairwise(corners)]
        assert sum(legs_m) == pytest.approx(expected_m[row, column], abs=0.01)
        measured = terrain.ruler(a)(b.lat, b.lon, b.alt)
        assert measured == pytest.approx((sum(legs_m), sum(legs_m[:-1])), abs=1e-6)
    places = places_of(spots)
    assert terrain.matrix_m(places, places) == pytest.approx(expected_m, abs=0.01)
    assert terrain.matrix_m(places, places[:3]) == pytest.approx(expected_m[:, :3], abs=0.01)
    assert not np.allclose(expected_m, expected_m.T)


def test_the_greedy_takes_the_nearest_fruit_by_street():
    town, points = random_town(1, places=25)
    plan = pacroute.solve(on_streets(town, town.game(points[:1], points[1:])))
    metres, order = town.matrix_m(points), [0]
    while left := set(range(len(points))) - set(order):
        order.append(min(left, key=metres[order[-1]].__getitem__))
    assert (plan.routes[0].fruit_indices + 1).tolist() == order[1:]


def test_the_search_finds_the_best_round_on_one_way_streets():
    town, points = random_town(2, places=8)
    game = on_streets(town, town.game(points[:1], points[1:]))
    plan, metres = pacroute.solve(game, optimize=True, return_home=True), town.matrix_m(points)
    best_m = min(metres[[0, *order], [*order, 0]].sum() for order in permutations(range(1, 8)))
    assert plan.makespan == pytest.approx(best_m, abs=0.05)
    assert plan.lower_bound <= plan.makespan < plan.greedy_makespan
    assert pacroute.verify(plan) == []


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"max_time": 2500, "trips": 9, "dwell": 20},
        {"end": "48.0021,11.0032"},
        {"fly_at": 30, "return_home": True},
    ],
    ids=lambda rules: next(iter(rules), "plain"),
)
def test_radii_and_rules_hold_through_a_routes_file(rules, optimize, tmp_path):
    town, points = random_town(3, places=16)
    on_lines = [town.lines[0][1], np.mean(town.one_way[0][:2], axis=0), points[5]]
    game = on_streets(town, town.game(points[:2], [*points[2:], *on_lines], radius=12))
    plan = pacroute.solve(game, **rules, **{"optimize": True, "effort": 0.02} if optimize else {})
    assert pacroute.verify(plan) == []
    pacroute.write(plan, tmp_path / "routes.csv")
    again = pacroute.read_plan(game, tmp_path / "routes.csv", **rules)
    assert again.makespan == pytest.approx(plan.makespan, abs=0.002)


def test_one_way_streets_bind_all_but_walkers():
    town, ends = Town(one_way=[BLOCK]), ((60, -10), (40, -10))
    assert way(town, *ends, mode="walk") == [(60, -10), (60, 0), (40, 0), (40, -10)]
    for mode in ("bike", "drive"):
        assert way(town, *ends, mode=mode) == [(60, -10), (60, 0), *BLOCK[1:], (40, 0), (40, -10)]


def test_two_opposite_one_way_lines_are_one_street():
    town = Town(one_way=[[(0, 0), (100, 0)], [(100, 0), (0, 0)]])
    assert way(town, (80, 0), (20, 0)) == [(80, 0), (20, 0)]


@pytest.mark.parametrize(
    ("fruit", "expected"),
    [
        ((130, 50), [(100, 0), (100, 50), (120, 50)]),
        ((104, 50), [(100, 0), (100, 50)]),
        ((100.05, 50), [(100, 0), (100, 40)]),
        ((100, 100), [(100, 0), (100, 90)]),
    ],
)
def test_a_radius_stops_short_on_the_last_stretch(fruit, expected):
    assert way(Town([BLOCK]), (50, 0), fruit, radius=10)[1:] == expected


def test_the_altitude_changes_evenly_along_the_way():
    town = Town([BLOCK])
    game = town.game([(0, 0)], [(100, 50)])
    game = on_streets(town, replace(game, fruits=game.fruits.replace(alt=[30.0])))
    [route] = pacroute.solve(game).routes
    assert route.waypoints.alt == pytest.approx([0, 20, 30])
    assert route.distance_m == pytest.approx(np.hypot(150, 30))


def test_a_street_of_many_kilometres_is_a_geodesic():
    town = Town([[(-80_000, 0), (80_000, 0)]])
    assert way(town, (-7, 20), (333, -20)) == [(-7, 20), (-7, 0), (333, 0), (333, -20)]


def test_lines_that_merely_cross_do_not_join():
    town = Town([[(0, 0), (200, 0), (200, 80), (100, 80), (100, -50)]])
    assert way(town, (0, 0), (100, -50)) == town.lines[0]


def test_only_the_longest_piece_counts(cli, tmp_path):
    crumbs = [(east, 30) for east in range(40, 61)]
    town = Town([[(0, 0), (100, 0)], crumbs], one_way=[[(100, 0), (100, 60)]])
    assert way(town, (0, 0), (50, 35)) == [(0, 0), (50, 0), (50, 35)]
    pacroute.write(town.game([(0, 0)], [(50, 35)]), "game.csv")
    result = cli("solve", "game.csv", "--streets", town.saved(tmp_path), "--mode", "bike")
    assert "80 m of 180 m of streets are left out" in result.err


def test_snap_joins_an_end_to_the_middle_of_a_line():
    town = Town([[(0, 0), (200, 0)], [(50, 3), (50, 100)], [(150, 4), (150, 100)]])
    assert way(town, (50, 100), (150, 100), snap=5) == [
        *[(50, 100), (50, 3), (50, 0)],
        *[(150, 0), (150, 4), (150, 100)],
    ]
    assert refusal(town, (50, 100), (150, 100), snap=3.5, max_spur=50).code == "unreachable"


def test_snap_joins_all_ends_at_a_crossing_and_closes_a_loop():
    arms = [[(-100, 0), (-2, 0)], [(-2, 1), (-2, 90)], [(100, 0), (2, 0)], [(2, -1), (2, -90)]]
    assert way(Town(arms), (-100, 0), (100, 0), snap=5) == [(-100, 0), (-2, 0), (2, 0), (100, 0)]
    loop = Town([[*BLOCK[:-1], (0, 3)]])
    assert way(loop, (0, 20), (20, 0), snap=5) == [(0, 20), (0, 3), (0, 0), (20, 0)]


def test_a_spur_that_is_too_long_is_named_with_its_length():
    town = Town([BLOCK])
    error = refusal(town, (0, 0), (50, -620))
    assert (error.code, "is 620 m from the nearest" in error.message) == ("unreachable", True)
    assert way(town, (0, 0), (50, -620), max_spur=621)[-1] == (50, -620)
    with pytest.warns(pacroute.PacrouteWarning, match="left out"):
        assert way(town, (0, 0), (50, -620), rules={"skip_unreachable": True}) == [(0, 0)]
    assert refusal(town, (50, -620), (0, 0)).code == "off-streets"
    error = refusal(town, (0, 0), (50, 0), rules={"end": Position(**town.place((50, -620)))})
    assert (error.code, "620 m" in error.message) == ("unreachable-end", True)


def test_streets_of_another_town_get_one_message():
    error = refusal(Town([BLOCK]), (0, -300_000), (0, -310_000))
    assert (error.code, error.file) == ("far-streets", "streets.geojson")
    assert "300.00 km" in error.message


@pytest.mark.parametrize("town", [Town(one_way=[BLOCK[:3]]), Town([[(0, 0), (0, 0)]])])
def test_streets_that_lead_nowhere_are_refused(town):
    assert refusal(town, (0, 0), (50, 0), snap=1).code == "no-streets"


def test_a_zone_closes_only_the_part_of_a_street_that_it_covers():
    town = Town([BLOCK])
    works = {"zones": town.box(45, -5, 55, 5)}
    assert way(town, (30, 0), (70, -9), rules=works) == [(30, 0), *BLOCK[:0:-1], (70, 0), (70, -9)]
    beside = {"zones": town.box(45, 2, 55, 5)}
    assert way(town, (30, 0), (70, 0), rules=beside) == [(30, 0), (70, 0)]
    assert len(way(town, (30, 0), (70, 0), rules={**beside, "clearance": 3})) == 6


def test_bounds_close_the_streets_outside_them():
    town = Town([BLOCK])
    allowed = town.box(-9, -9, 109, 109) - town.box(45, -20, 55, 20)
    drawn = way(town, (30, 0), (70, 0), rules={"within": allowed})
    assert drawn == [(30, 0), *BLOCK[:0:-1], (70, 0)]


def test_a_zone_closes_a_spur():
    town = Town([BLOCK])
    rules = {"zones": town.box(40, -20, 60, -10)}
    assert "cut off from its nearest street" in refusal(town, (0, 0), (50, -30), 0, rules).message
    assert refusal(town, (0, 0), (50, -15), rules=rules).code == "in-zone"


def codes_of_route(plan, town, turns):
    """The verdict if the plan's Pacman went to its fruit by these turns instead."""
    itinerary = Itinerary(plan.game.pacmans[0])
    itinerary.turn_at(Position(**town.place(turn)) for turn in turns[:-1])
    itinerary.eat_from(Position(**town.place(turns[-1])), 0)
    route = replace(plan.routes[0], waypoints=itinerary.timed(np.zeros(1)))
    return [error.code for error in pacroute.verify(replace(plan, routes=(route,)))]


@pytest.mark.parametrize(
    ("turns", "codes"),
    [
        ([(100, 0)], []),  # over a vertex that is no bend
        ([(97, 0)], []),
        ([(50, 1), (100, 0)], ["leaves-streets"]),
        ([(30, 0), (30, 20), (30, 0), (100, 0)], ["leaves-streets"]),
        ([(101, 0)], ["leaves-streets"]),
        (BLOCK[3:0:-1], ["wrong-way"]),
    ],
)
def test_the_verifier_judges_routes_from_elsewhere(turns, codes):
    town = Town([[(0, 0), (40, 0), (100, 0)]], one_way=[BLOCK[1:]])
    plan = pacroute.solve(on_streets(town, town.game([(0, 0)], [(100, -2)], radius=5)))
    assert codes_of_route(plan, town, turns) == codes


def test_the_verifier_names_the_zone_on_a_closed_street():
    town = Town([BLOCK])
    game = on_streets(town, town.game([(0, 0)], [(100, 0)]))
    plan = pacroute.solve(game, zones=town.box(45, -5, 55, 5))
    assert codes_of_route(plan, town, [(100, 0)]) == ["enters-zone"]


def test_snap_does_not_undo_a_short_one_way_street():
    ring = [(0, 0), (-50, 0), (-50, 100), (54, 100), (54, 0), (4, 0)]
    town = Town([ring], one_way=[[(0, 0), (4, 0)]])
    assert way(town, (20, 0), (-20, 0), snap=5) == way(town, (20, 0), (-20, 0))


def test_a_street_counts_inside_the_bounds_though_its_vertices_are_outside():
    town = Town([[(-500, 0), (500, 0)]])
    field = {"within": town.box(-100, -20, 100, 20)}
    assert way(town, (-90, 0), (90, 5), rules=field) == [(-90, 0), (90, 0), (90, 5)]


def test_a_mode_without_streets_warns_unless_a_settings_file_gives_it(cli, tmp_path):
    pacroute.write(Town().game([(0, 0)], [(9, 9)]), "a.csv")
    [warning] = cli("solve", "a.csv", "--mode=drive", "--json").json["warnings"]
    (tmp_path / "pacroute.toml").write_text('mode = "drive"')
    assert (warning["code"], cli("solve", "a.csv", "--strict").code) == ("no-streets", 0)


def test_the_search_stops_short_of_a_fruit_on_the_street():
    pytest.importorskip("numba")
    town = Town([[(-900, 0), (900, 0)]])
    game = on_streets(town, town.game([(0, 0)], [(200, 0), (-300, 0), (800, 0)], radius=50))
    plan = pacroute.solve(game, optimize=True, effort=0.01)
    assert (plan.makespan, pacroute.verify(plan)) == (pytest.approx(250 + 1000, abs=0.01), [])
