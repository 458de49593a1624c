import math
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from pacroute import Fruit, Game, Pacman, PacrouteError, Position, read_game, solve
from pacroute.solvers.annealing import budget
from pacroute.solvers.roster import MOST_FRUITS
from pacroute.terrain.ground import OpenGround, Terrain
from tests.support.games import reference_distance
from tests.support.rosters import Demand, Limits, Sketch, optimum, random_sketch
from tests.support.rules import judge, random_game_text
from tests.support.zones import Field, Judge

FIELD = Field()


def weight_of(plan):
    return sum(plan.game.fruits[f].weight for route in plan.routes for f in route.fruit_indices)


def assert_optimal(plan, best):
    assert (weight_of(plan), plan.makespan, plan.distance_m) == pytest.approx(best, abs=1e-3)
    assert (plan.lower_bound or 0) <= best[1] + 1e-6


def lone(limits, fruits, radius=0, demands=None):
    """One Pacman of 1 m/s at (0, 0), and fruits at (x, y) or (x, y, weight)."""
    game = Game(
        pacmans=[Pacman(**FIELD.place(0, 0), speed=1, radius=radius)],
        fruits=[Fruit(**FIELD.place(x, y), weight=(*rest, 1)[0]) for x, y, *rest in fruits],
    )
    return Sketch(game, [limits], demands or [Demand()] * len(fruits))


@pytest.mark.parametrize("seed", range(27))
def test_it_finds_the_exhaustive_optimum_under_any_mix_of_rules(searched, seed):
    sketch = random_sketch(seed, 1 + seed % 3, 5)
    assert_optimal(searched(sketch), optimum(sketch))


class OneWay(Terrain):
    """Every way north leads by a hub, and none leads west over a border that is east of it."""

    hub, border_lon = Position(lat=46.9, lon=7.38), 7.42

    def corners(self, origin, target):
        return [self.hub] * (target.lat > origin.lat and origin.lon < self.border_lon)

    def metres(self, origin, target):
        way = [origin, *self.corners(origin, target), target]
        return (
            sum(map(reference_distance, way, way[1:]))
            if self.is_clear(origin, target)
            else math.inf
        )

    def ruler(self, origin):
        return lambda lat, lon, alt: (self.metres(origin, Position(lat=lat, lon=lon, alt=alt)), 0)

    def is_clear(self, a, b):
        return not b.lon < self.border_lon < a.lon


@pytest.mark.parametrize("seed", range(8))
def test_it_finds_the_optimum_where_ways_are_directed_or_missing(searched, seed):
    sketch = random_sketch(seed, 2, 5)
    sketch = replace(sketch, limits=[replace(limits, end=None) for limits in sketch.limits])
    assert_optimal(searched(sketch, OneWay()), optimum(sketch, OneWay().metres))


@pytest.mark.parametrize("seed", range(5))
def test_radii_break_no_rule_and_do_no_harm(searched, seed):
    plan = searched(random_sketch(seed, 2, 5, radii=(600, 150)), effort=0.05)
    weight, makespan_s, _ = optimum(random_sketch(seed, 2, 5))
    assert (-weight_of(plan), plan.makespan) <= (-weight, makespan_s + 1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_every_rule_holds_among_zones(searched, seed):
    sketch, field = random_sketch(seed, 3, 25, radii=(300, 0)), Field(46.864, 7.347)
    zones = field.random_zones(np.random.default_rng(seed), 3, side_m=8000)
    outside = Judge(zones, field.lon)
    pacmans = [
        replace(p, **field.place(-2500, 3000 * n)) for n, p in enumerate(sketch.game.pacmans)
    ]
    limits = [replace(limits, end=None) for limits in sketch.limits]
    game = replace(sketch.game, pacmans=pacmans, obstacles=zones)
    plan = searched(Sketch(game, limits, sketch.demands), effort=0.005)
    assert 0 < weight_of(plan) <= sum(f.weight for f in game.fruits if outside.is_free(f.position))


@pytest.mark.parametrize("seed", range(4))
def test_a_file_with_rules_is_planned_no_worse_than_by_the_greedy(tmp_path, seed):
    text = random_game_text(random.Random(seed), pacmans=3, fruits=150)
    (tmp_path / "game.csv").write_text(text)
    game = read_game(tmp_path / "game.csv")
    greedy, plan = solve(game, partial=True), solve(game, partial=True, optimize=True, effort=0.01)
    assert len(judge(text, plan)) + len(plan.skipped_fruits) == 150
    assert (-weight_of(plan), plan.makespan) <= (-weight_of(greedy), greedy.makespan)


def test_a_radius_brings_fruits_within_the_batterys_reach(searched):
    limits = Limits(max_time_s=1700, trips=math.inf, turnaround_s=100, returns_home=True)
    sketch = lone(limits, [(1000, 0), (-1000, 0)], radius=200)
    ways_m = [reference_distance(sketch.game.pacmans[0], fruit) for fruit in sketch.game.fruits]
    assert searched(sketch).makespan == pytest.approx(2 * sum(ways_m) - 4 * 200 + 100, rel=1e-6)


def test_a_way_straight_to_the_end_eats_what_lies_within_the_radius(searched):
    end = FIELD.at(0, 1000)
    limits = Limits(max_time_s=reference_distance(FIELD.at(0, 0), end) + 0.5, end=end)
    sketch = lone(limits, [(40 * (-1) ** n, 100 * n) for n in range(1, 10)], radius=50)
    assert searched(sketch).skipped_fruits == ()


def test_weights_tie_as_they_are_written(searched):
    sketch = lone(Limits(max_time_s=250), [(200, 0, 0.1), (210, 0, 0.2), (-100, 0, 0.3)])
    plan = searched(sketch)
    assert (plan.skipped_fruits, plan.lower_bound) == ((0, 1), None)


def test_a_fruit_of_no_weight_is_eaten_if_it_fits(searched):
    assert searched(lone(Limits(max_time_s=900), [(100, 0, 1e9), (0, 300, 0)])).skipped_fruits == ()


def test_the_bound_counts_the_pauses_that_a_battery_forces(searched):
    limits = Limits(max_time_s=2100, trips=math.inf, turnaround_s=9000, returns_home=True)
    plan = searched(lone(limits, [(1000, 0), (-1000, 0), (0, 9000)]))
    assert plan.skipped_fruits == (2,)
    assert 0.95 * plan.makespan < plan.lower_bound <= plan.makespan


def test_the_plan_depends_on_the_seed_and_not_on_the_cores(searched, monkeypatch):
    monkeypatch.setattr(budget, "usable_cores", lambda: 8)
    sketch = lone(Limits(max_time_s=9000), np.random.default_rng(0).uniform(0, 2000, (150, 2)))
    one, three, other = (
        list(searched(sketch, effort=0.003, **options).rows())
        for options in ({}, {"workers": 3}, {"seed": 1})
    )
    assert one == three != other


@pytest.mark.parametrize("task", ["Preparing", "Measuring", "Searching"])
def test_ctrl_c_leaves_the_best_plan_so_far(searched, task):
    def interrupt(doing, share):
        if doing.startswith(task):
            raise KeyboardInterrupt

    plan = searched(random_sketch(1, 2, 20), progress=interrupt, time_limit=60)
    assert (weight_of(plan) > 0) == (task == "Searching")


def test_progress_only_goes_forward_over_the_passes_of_a_time_limit(searched):
    shares = []
    sketch = random_sketch(1, 2, 20, radii=(100,))

    def note(task, share):
        shares.extend([share] * task.startswith("Searching"))

    assert weight_of(searched(sketch, progress=note, time_limit=0.3)) > 0
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1


def test_a_game_past_the_limit_is_refused_before_any_way_is_measured(monkeypatch):
    monkeypatch.setattr(OpenGround, "matrix_m", None)
    sketch = lone(Limits(), [(n, 0) for n in range(MOST_FRUITS + 1)])
    with pytest.raises(PacrouteError, match=r"up to 5,000 fruits, and the game has 5,001"):
        solve(sketch.game, optimize=True, max_time=100)


def test_a_plain_game_does_not_load_this_kernel():
    script = (
        "import sys, pacroute.solvers.solve, pacroute.solvers.search;"
        "assert 'pacroute.solvers.roster.kernel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
