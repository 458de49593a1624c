import os

import pytest

import pacroute
from tests.support.lines import line_game, lon_at

ANA = {"max_time": 500, "capacity": 5, "skills": "x"}
RETURNING = "--return-home"


@pytest.mark.parametrize(
    ("fruit", "reason", "words"),
    [
        ((100, {"needs": "x;y"}), "no-skill", "has all of 'x;y'"),
        ((100, {"load": 6}), "too-heavy", "its load of 6 "),
        ((300, {}), "too-far", "takes 10 min 0 s, and may take 8 min 20 s"),
        ((100, {"latest": 99}), "window-missed", "within its window"),
        ((100, {"earliest": 401}), "window-missed", "within its window"),
    ],
)
def test_a_fruit_that_nobody_can_ever_eat_is_an_error_or_a_leftover(cli, fruit, reason, words):
    pacroute.write(line_game(ANA, a=50, b=fruit), "game.csv")
    result = cli("solve", "game.csv", RETURNING, "-o", "plan.kml", "--json")
    error = result.json["error"]
    assert (result.code, error["code"], error["line"], os.listdir()) == (1, reason, 4, ["game.csv"])
    assert all(
        part in error["message"] for part in ("Nobody can ever eat fruit 'b'", words, "--partial")
    )
    assert cli("check", "game.csv", RETURNING, "--json").json["errors"] == [error]
    partial = cli("solve", "game.csv", RETURNING, "--partial", "--strict", "--json").json
    assert [(each["fruit_id"], each["reason"]) for each in partial["leftovers"]] == [("b", reason)]


def test_what_a_radius_or_a_later_trip_brings_within_reach_is_eaten():
    game = line_game({**ANA, "radius": 50, "trips": 2}, a=300, b=(100, {"earliest": 9000}))
    assert pacroute.solve(game).skipped_fruits == ()


def test_a_plan_that_was_not_found_says_so_and_partial_keeps_the_weight(cli):
    pacroute.write(line_game(ANA, a=200, b=(-210, {"weight": 3})), "game.csv")
    error = cli("solve", "game.csv", RETURNING, "--json").json["error"]
    assert error["code"] == "no-plan-found"
    assert all(flag in error["message"] for flag in ("--optimize", "--trips any", "--partial"))
    result = cli("solve", "game.csv", RETURNING, "--partial", "--json").json
    assert (result["eaten_weight"], result["leftovers"][0]["reason"]) == (3, "no-room")


def test_leftovers_are_a_game_for_the_next_day(cli):
    game = line_game(
        ANA, a=200, b=(-210, {"weight": 3}), c=(100, {"load": 2, "extra": {"Gate": "7"}})
    )
    pacroute.write(game, "game.csv")
    flags = ("--fly-at=10", "--leftovers=rest.geojson")
    assert cli("solve", "game.csv", *flags).code == 2
    assert cli("solve", "game.csv", "--partial", "--leftovers=game.csv").code == 1
    assert cli("solve", "game.csv", "--partial", *flags).code == 0
    rest = pacroute.read_game("rest.geojson")
    assert (rest.pacmans, list(rest.fruits)) == (game.pacmans, [game.fruits[0], game.fruits[2]])
    assert cli("solve", "rest.geojson", "--partial", "--leftovers=none.csv").code == 0
    assert len(pacroute.read_game("none.csv").fruits) == 0


def test_an_end_out_of_reach_is_an_error_even_under_partial():
    with pytest.raises(pacroute.PacrouteError, match="end of Pacman 'Ana' is 10 min 0 s away"):
        pacroute.solve(line_game(ANA, a=50), end=f"0,{lon_at(600)}", partial=True)
