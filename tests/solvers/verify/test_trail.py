from dataclasses import replace

import numpy as np
import pytest

from pacroute import Game, Position, solve, verify
from pacroute.errors import recorded_warnings
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.route import Waypoints
from pacroute.model.rules import Rules
from tests.support.games import HARD_GAMES, game_of

GAME = game_of([(0, 0, 2, 5), (1, 1, 1)], [(0, 0.001), (0, 0.002)])


def changed(plan, **columns):
    """The plan with other columns in its first route."""
    first, *others = plan.routes
    waypoints = Waypoints(**{**vars(first.waypoints), **columns})
    return replace(plan, routes=(replace(first, waypoints=waypoints), *others))


def verdict(plan, **options):
    return verify(replace(plan, rules=Rules(**options)))[0].code


def with_box(game, south, west, north, east):
    corners = {"corner": Position(lat=south, lon=west), "opposite": Position(lat=north, lon=east)}
    return Game(
        pacmans=game.pacmans, fruits=game.fruits, obstacles=Zones([Zone.from_box(**corners)])
    )


@pytest.mark.parametrize("name", HARD_GAMES)
@pytest.mark.parametrize("options", [{}, {"dwell": 7, "return_home": True}])
def test_the_greedys_plans_pass_but_not_under_harder_rules(name, options):
    plan = solve(HARD_GAMES[name], **options)
    assert verify(plan) == []
    assert verdict(plan, dwell=7.01) == "short-dwell"


@pytest.mark.parametrize(
    ("column", "change", "code"),
    [
        ("lat", [1e-7, 0, 0], "wrong-start"),
        ("elapsed_s", [1, 1, 1], "wrong-start"),
        ("elapsed_s", [0, 0, -0.01], "too-fast"),
        ("elapsed_s", [0, 1000, 0], "too-fast"),
        ("elapsed_s", [0, 0, np.nan], "too-fast"),
        ("distance_m", [0, 0, 0.01], "wrong-distance"),
        ("fruit_index", [0, 1, -1], "out-of-reach"),
        ("event", [0, 0, -1], "uneaten"),
    ],
)
def test_a_small_change_breaks_its_rule(column, change, code):
    plan = solve(GAME)
    values = getattr(plan.routes[0].waypoints, column) + change
    assert verdict(changed(plan, **{column: values})) == code


def test_waiting_is_allowed():
    plan = solve(GAME)
    assert verify(changed(plan, elapsed_s=plan.routes[0].waypoints.elapsed_s * 2)) == []
    assert verdict(plan, return_home=True) == "not-home"


def test_the_slack_for_rounding_does_not_add_up():
    plan = solve(game_of([(0, 0, 100)], [(0, step / 1000) for step in range(1, 50)]))
    hurried_s = plan.routes[0].waypoints.elapsed_s - np.arange(50) * 0.001
    assert verdict(changed(plan, elapsed_s=hurried_s)) == "too-fast"


def test_a_fruit_is_eaten_once():
    plan = solve(game_of([(0, 0, 1)], [(0, 0.001)] * 2))
    assert verdict(changed(plan, fruit_index=np.array([-1, 0, 0]))) == "eaten-twice"


def test_a_fruits_own_dwell_counts():
    game = Game(pacmans=GAME.pacmans, fruits=GAME.fruits.replace(dwell=[np.nan, 9]))
    assert verify(solve(game)) == []
    assert verdict(replace(solve(GAME), game=game)) == "short-dwell"


def test_every_pacman_has_its_route():
    plan = solve(GAME)
    assert verdict(replace(plan, routes=plan.routes[::-1])) == "wrong-pacmans"


@pytest.mark.parametrize(
    ("west", "east", "code"), [(0.0014, 0.0016, "enters-zone"), (0.00197, 0.00199, "through-zone")]
)
def test_a_plan_for_open_ground_fails_among_zones(west, east, code):
    zoned = with_box(GAME, -0.001, west, 0.001, east)
    assert verify(solve(zoned)) == []
    assert verdict(replace(solve(GAME), game=zoned)) == code


def test_clearance_is_kept():
    zoned = with_box(GAME, -0.001, 0.0014, 0.001, 0.0016)
    assert verify(solve(zoned, clearance=10)) == []
    assert verdict(solve(zoned), clearance=10) == "enters-zone"


def test_only_a_fruit_that_nobody_can_reach_may_be_skipped():
    with recorded_warnings(lambda _: None):
        plan = solve(with_box(GAME, -0.001, 0.0015, 0.001, 0.003), skip_unreachable=True)
    assert verify(plan) == []
    assert verdict(plan) == "uneaten"
    assert verdict(replace(plan, game=GAME), skip_unreachable=True) == "uneaten"
    assert verdict(replace(plan, skipped_fruits=()), skip_unreachable=True) == "wrong-skipped"
