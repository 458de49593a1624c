import pytest

import pacroute
from tests.support.games import game_of, reference_distance

EQUATOR_DEGREE_M = 111_319.4908


@pytest.fixture
def route():
    return pacroute.solve(game_of([(0, 0, 2)], [(0, 0.001), (0, 0.003)]), dwell=10).routes[0]


def test_paths_join_up_and_fill_the_routes_time(route):
    step_s = EQUATOR_DEGREE_M / 1000 / 2
    assert [path.duration for path in route.paths] == pytest.approx([step_s, 10, 2 * step_s, 10])
    assert [path.source for path in route.paths[1:]] == [p.destination for p in route.paths[:-1]]
    assert route.time_s == pytest.approx(3 * step_s + 20)


def test_a_path_knows_its_vector_pacman_and_colour(route):
    path = route.paths[0]
    assert list(path.vector) == pytest.approx([111.319, 0, 0], abs=0.002)
    assert (path.pacman, path.color) == (route.pacman, route.color)


@pytest.mark.parametrize(("elapsed_s", "way_m"), [(-5, 0), (10, 20), (60, 111.319), (1e6, 333.958)])
def test_position_at_a_time(route, elapsed_s, way_m):
    here = route.position_at(elapsed_s)
    assert reference_distance(route.pacman, here) == pytest.approx(way_m, abs=0.001)
