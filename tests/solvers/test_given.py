from dataclasses import replace
from itertools import pairwise

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError, plan_from_orders, read_plan, verify
from pacroute.errors import note_handler
from tests.support.command import SAMPLES
from tests.support.games import HARD_GAMES, reference_distance
from tests.support.maps import LAKE, survey, survey_plan


def orders_of(plan):
    fruits = plan.game.fruits
    return {route.pacman.id: [fruits[at].id for at in route.fruit_indices] for route in plan.routes}


def test_an_order_is_kept_and_timed_by_the_games_distance():
    game, orders = survey(), {"Ana": [], "Ben": ["Elm", "Mast", "Oak"]}
    plan = plan_from_orders(game, orders, dwell=5, return_home=True)
    way = [game.pacmans[1], *game.fruits, game.pacmans[1]]
    way_m = sum(reference_distance(a, b) for a, b in pairwise(way))
    assert plan.makespan == pytest.approx(way_m / 2 + 30 + 5 + 5)
    assert (orders_of(plan), verify(plan)) == (orders, [])


@pytest.mark.parametrize("name", HARD_GAMES)
def test_the_greedys_order_gives_the_greedys_plan(name):
    plan = pacroute.solve(HARD_GAMES[name], dwell=2, return_home=True)
    again = plan_from_orders(plan.game, orders_of(plan), dwell=2, return_home=True)
    assert again.makespan == pytest.approx(plan.makespan, abs=1e-6)


@pytest.mark.parametrize("format", ["stops", "stops-xlsx"])
def test_an_unedited_list_gives_the_same_routes_round_zones(tmp_path, format):
    game = pacroute.read_game(SAMPLES / "park_survey.csv")
    rules = {"zones": SAMPLES / "park_survey.zones.geojson", "clearance": 3, "return_home": True}
    plan = pacroute.solve(game, **rules)
    pacroute.write(plan, tmp_path / "list", format=format)
    assert read_plan(game, tmp_path / "list", **rules).to_records() == plan.to_records()


def test_routes_keep_their_places_times_clock_and_colours(tmp_path):
    plan = survey_plan(LAKE, start_time="2030-06-01T09:00Z", colors={"Ben": "teal"})
    pacroute.write(plan, path := tmp_path / "routes.csv")
    faster = replace(plan.game, pacmans=[replace(p, speed=9) for p in plan.game.pacmans])
    assert read_plan(faster, path).to_records() == plan.to_records()
    moved = read_plan(faster, path, start_time="2031-01-01T00:00Z", colors={"Ben": "red"})
    assert (moved.start_time.year, moved.routes[1].color) == (2031, "#ff0000")


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ({"Ana": ["Oak", "Elm", "Mast"], "Cy": []}, "unknown-pacman"),
        ({"Ana": ["Oak", "Ash"]}, "unknown-fruit"),
        ({"Ana": ["Oak", "Elm", "Mast"], "Ben": ["Elm"]}, "eaten-twice"),
        ({"Ana": ["Oak", "Elm"]}, "uneaten"),
    ],
)
def test_a_bad_order_is_refused(orders, code):
    with pytest.raises(PacrouteError) as raised:
        plan_from_orders(survey(), orders)
    assert raised.value.code == code


def test_a_partial_plan_names_what_it_leaves_and_is_valid():
    plan = plan_from_orders(survey(), {"Ana": "Oak"}, partial=True)
    assert (plan.summary()["skipped_fruits"], verify(plan)) == (["Elm", "Mast"], [])


def test_a_fruit_on_an_island_is_only_for_who_is_there():
    game = Game(
        pacmans=[
            Pacman(id="In", lat=48.5029, lon=11.2001, speed=1),
            Pacman(id="Out", lat=48.5, lon=11.2, speed=1),
        ],
        fruits=[Fruit(id="Hut", lat=48.5028, lon=11.2001)],
        obstacles=survey(LAKE).obstacles,
    )
    assert verify(plan_from_orders(game, {"In": ["Hut"]})) == []
    with pytest.raises(PacrouteError, match="No way leads Pacman 'Out'"):
        plan_from_orders(game, {"Out": ["Hut"]})


def test_verify_lists_each_problem():
    problems = verify(
        replace(
            plan := survey_plan(), game=survey(LAKE), rules=replace(plan.rules, return_home=True)
        )
    )
    assert sorted(each.code for each in problems) == ["enters-zone", "not-home", "not-home"]


def test_routes_in_utc_say_how_to_get_local_times(tmp_path):
    pacroute.write(survey_plan(start_time="2030-06-01T09:00+02:00"), path := tmp_path / "r.csv")
    notes = []
    token = note_handler.set(lambda note: notes.append(str(note)))
    try:
        read_plan(survey(), path, time_zone="+02:00")
        assert notes == []
        read_plan(survey(), path)
    finally:
        note_handler.reset(token)
    assert ["time_zone" in each for each in notes] == [True]
