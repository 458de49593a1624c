import math
import re
import time

import pytest

from pacroute import Fruit, Game, Pacman, PacrouteError, solve, verify
from pacroute.errors import MissingExtraError
from pacroute.maze.generator import generate_maze
from pacroute.settings.table import SolveOptions
from pacroute.solvers.annealing.budget import FixedWork
from pacroute.solvers.annealing.compiling import Kernel
from pacroute.solvers.search import Search
from pacroute.solvers.solve import SearchInterrupted, plan_game
from tests.support.command import SAMPLES, run_as_process
from tests.support.games import HARD_GAMES, game_of, reference_distance
from tests.support.optimum import best_makespan_s, exact_routes, scattered, touching_routes

both_endings = pytest.mark.parametrize("return_home", [False, True])
PLACES = [(32, 35), (90, 0), (-17, 180), (0, 0)]


@both_endings
@pytest.mark.parametrize("seed", range(8))
def test_it_finds_the_exhaustive_optimum(searched, seed, return_home):
    game = scattered(seed, 1 + seed % 3, 7, at=PLACES[seed % 4], top_m=50, dwell_s=20 * (seed > 3))
    best_s = best_makespan_s(game, exact_routes(game, return_home))
    assert searched(game, return_home=return_home).makespan == pytest.approx(best_s, rel=1e-8)


@both_endings
@pytest.mark.parametrize(
    ("seed", "radii"), [(0, (40,)), (1, (10, 90)), (2, (150,)), (3, (70, 0.5))]
)
def test_it_finds_the_best_touch_points(searched, seed, radii, return_home):
    game = scattered(seed, len(radii), 4, radii=radii, top_m=60 * (seed % 2), dwell_s=seed)
    best_s = best_makespan_s(game, touching_routes(game, return_home))
    plan = searched(game, return_home=return_home)
    assert plan.makespan == pytest.approx(best_s, rel=1e-5)
    assert plan.lower_bound <= best_s


@both_endings
def test_it_finds_the_optimum_across_oceans(searched, return_home):
    game = scattered(3, 2, 7, side_m=9e6, at=(10, 170))
    best_s = best_makespan_s(game, exact_routes(game, return_home))
    assert searched(game, return_home=return_home).makespan == pytest.approx(best_s, rel=1e-8)


def test_a_long_leg_eats_what_it_passes_on_the_globe(searched):
    # The geodesic along the 60th parallel's chord runs 290 km north of it, through 62.6 degrees.
    game = game_of([(60, -27, 100, 50_000)], [(62.6, 0), (60, 27)])
    straight_m = reference_distance(game.pacmans[0], game.fruits[1])
    assert searched(game).distance_m == pytest.approx(straight_m - 50_000, rel=1e-5)


def test_a_ring_of_many_fruits_is_walked_round_its_inside(searched):
    count, ring_m, radius_m = 200, 500, 100
    angles = [math.tau * (37 * n % count) / count for n in range(count)]

    def place(metres, angle):
        return {
            "lat": metres * math.sin(angle) / 110_574,
            "lon": metres * math.cos(angle) / 111_319,
        }

    game = Game(
        pacmans=[Pacman(**place(ring_m - radius_m, 0), speed=1, radius=radius_m)],
        fruits=[Fruit(**place(ring_m, angle)) for angle in angles],
    )
    plan = searched(game, return_home=True, effort=0.05)
    assert plan.makespan == pytest.approx(math.tau * (ring_m - radius_m), rel=1e-3)


def test_a_pacman_with_time_to_spare_does_not_wander(searched):
    local = scattered(5, 1, 8)
    far_away = game_of([(33, 35, 1)], [(33.1, 35)])
    game = Game(
        pacmans=[
            Pacman(lat=p.lat, lon=p.lon, speed=1) for p in (*local.pacmans, *far_away.pacmans)
        ],
        fruits=[Fruit(lat=f.lat, lon=f.lon) for f in (*local.fruits, *far_away.fruits)],
    )
    shortest_m = exact_routes(local, return_home=False)(0, range(8))
    assert solve(game).routes[0].distance_m > 1.01 * shortest_m
    assert searched(game).routes[0].distance_m == pytest.approx(shortest_m)


@both_endings
@pytest.mark.parametrize("name", HARD_GAMES)
def test_hard_games_get_valid_plans(searched, name, return_home):
    plan = searched(HARD_GAMES[name], return_home=return_home, dwell=2 * return_home, effort=0.01)
    greedy = solve(HARD_GAMES[name], return_home=return_home, dwell=2 * return_home)
    assert plan.greedy_makespan == greedy.makespan


@both_endings
def test_a_mixed_team_gains_clearly_on_the_greedy(searched, return_home):
    game = scattered(1, 6, 300, radii=(0, 5, 40), top_m=30, dwell_s=2)
    plan = searched(game, return_home=return_home, effort=0.03)
    assert plan.makespan < 0.9 * plan.greedy_makespan


def test_ctrl_c_hands_back_the_best_plan_so_far():
    reports = []

    def interrupt_late(task, share):
        reports.append(task)
        if task.startswith("Searching") and share > 0.8:
            raise KeyboardInterrupt

    options = SolveOptions(optimize=True, effort=0.02)
    with pytest.raises(SearchInterrupted) as caught:
        plan_game(scattered(1, 3, 80, radii=(5,)), options, interrupt_late)
    plan = caught.value.plan
    assert verify(plan) == []
    assert plan.makespan < 0.95 * plan.greedy_makespan
    shown_s = float(re.fullmatch(r"Searching, best (.*) s", reports[-1])[1])
    assert 0.99 * shown_s < plan.makespan <= shown_s + 0.05  # the polish may gain a little


def test_ctrl_c_before_the_first_step_hands_back_the_greedy():
    def interrupt(task, share):
        raise KeyboardInterrupt

    game = scattered(1, 3, 20)
    with pytest.raises(SearchInterrupted) as caught:
        plan_game(game, SolveOptions(optimize=True), interrupt)
    assert caught.value.plan.routes == solve(game).routes


def test_the_summary_gives_the_greedy_and_the_bound(cli):
    game = SAMPLES / "campus.csv"
    summary = cli("solve", game, "--optimize", "--time-limit", 0.1, "--json").json
    assert summary["greedy_makespan_s"] == cli("solve", game, "--json").json["makespan_s"]
    assert 0 < summary["lower_bound_s"] <= summary["makespan_s"] <= summary["greedy_makespan_s"]


def test_a_maze_keeps_its_shortest_way(searched):
    maze = generate_maze(9, loops=0.3, seed=1)
    game = maze.game(maze.goals[0])
    assert searched(game).routes == solve(game).routes


def test_without_numba_the_extra_is_named(monkeypatch):
    monkeypatch.setattr("pacroute.services.find_spec", lambda module: None)
    with pytest.raises(MissingExtraError, match=r"\[search\]"):
        solve(scattered(0, 1, 2), optimize=True)


def test_a_leg_does_not_claim_fruit_on_the_far_side_of_the_globe(searched):
    game = game_of([(0, 0, 100, 10)], [(0, 180), (90, 0), (-90, 0), (0, 90)])
    best_s = best_makespan_s(game, exact_routes(game, return_home=True))
    assert searched(game, return_home=True).makespan == pytest.approx(best_s, rel=2e-3)


@pytest.mark.parametrize(("speed", "radius"), [(5e-324, 1e308), (1e9, 0)])
def test_the_ends_of_the_ranges_give_a_plan_and_a_bound(speed, radius):
    fruits = [Fruit(lat=i / 1e4, lon=0, alt=1e9 * (i % 2), dwell=1) for i in range(12)]
    game = Game(pacmans=[Pacman(lat=0, lon=0, speed=speed, radius=radius)], fruits=fruits)
    plan = solve(game, optimize=True, time_limit=5e-324)
    assert 11.9 < plan.lower_bound <= plan.makespan <= plan.greedy_makespan < math.inf


@pytest.mark.parametrize("absurd", [{"alt": 1e308}, {"speed": 1e300}])
def test_numbers_that_would_overflow_are_out_of_range(absurd):
    with pytest.raises(PacrouteError, match="out of range"):
        Pacman(**{"lat": 0, "lon": 0, "speed": 1, **absurd})


def test_it_says_so_if_numbas_compiler_is_turned_off():
    result = run_as_process("solve", SAMPLES / "tiny.csv", "--optimize", NUMBA_DISABLE_JIT="1")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "NUMBA_DISABLE_JIT" in result.err


def test_a_time_limit_does_not_count_loading(monkeypatch):
    real_clock, loading_s, budgets_s = time.monotonic, [], []

    def slowly(load):
        return lambda *arguments: loading_s.append(1e6) or load(*arguments)

    def note_budget(seconds, workers):
        budgets_s.append(seconds)
        return FixedWork(5, 0.01)

    monkeypatch.setattr(time, "monotonic", lambda: real_clock() + sum(loading_s))
    monkeypatch.setattr(Search, "__init__", slowly(Search.__init__))
    monkeypatch.setattr(Kernel, "_program_for", slowly(Kernel._program_for))
    monkeypatch.setattr("pacroute.solvers.annealing.budget.TimeLimit", note_budget)
    solve(scattered(0, 1, 5), optimize=True, time_limit=1e5)
    assert budgets_s == [pytest.approx(1e5, rel=0.01)]
