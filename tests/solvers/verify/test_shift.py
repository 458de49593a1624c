from dataclasses import replace
from datetime import time

import pytest

import pacroute
from pacroute import plan_from_orders
from tests.support.lines import line_game, lon_at

# start 0, eat 100, home 200, start 260, eat 460, home 660
RULES = {"trips": 2, "turnaround": 60}
CLOCK = ["--start-time=2030-06-01T09:00"]


@pytest.mark.parametrize(
    ("pacman", "b", "flags", "code", "line"),
    [
        (
            {"max_time": 400, "capacity": 2, "skills": "x", "every": 130},
            {"load": 2, "needs": "x;Ana", "earliest": 460, "latest": 460},
            [],
            None,
            None,
        ),
        ({"start": 1}, {}, [], "wrong-start", 2),
        ({"trips": 1}, {}, ["--max-time=1h"], "too-many-trips", 5),
        ({"turnaround": 61}, {}, [], "short-turnaround", 5),
        ({}, {}, ["--every=100"], "wrong-departure", 5),
        ({}, {}, ["--max-time=399.9"], "trip-too-long", 7),
        ({}, {"load": 2}, ["--capacity=1.99"], "overloaded", 7),
        ({"skills": "x"}, {"needs": "x;y"}, [], "lacks-skill", 6),
        ({}, {"earliest": 460.1}, [], "too-early", 6),
        ({}, {"latest": 459.9}, [], "too-late", 6),
        ({}, {"latest": time(9, 7)}, CLOCK, "too-late", 6),
        ({}, {"latest": time(9, 7)}, [*CLOCK, "--every=130"], "too-early", 6),
        ({}, {}, [f"--end=0,{lon_at(1)}"], "not-at-end", 7),
    ],
)
def test_check_and_export_name_each_broken_rule_at_its_line(cli, pacman, b, flags, code, line):
    plan = plan_from_orders(line_game(a=100, b=200), {"Ana": [["a"], ["b"]]}, **RULES)
    pacroute.write(plan, "routes.csv")
    pacroute.write(line_game(pacman, a=100, b=(200, b)), "game.csv")
    arguments = ("game.csv", "routes.csv", "--trips=2", "--json", *flags)
    errors = cli("check", *arguments).json["errors"]
    assert [(error["code"], error["line"]) for error in errors] == ([(code, line)] if code else [])
    assert cli("export", *arguments).json.get("error") == (errors[0] if code else None)


@pytest.mark.parametrize(
    ("change", "codes"),
    [({}, []), ({"climb_rate": 0.4}, ["wrong-climb"]), ({"fly_at": 29}, ["wrong-climb"])],
)
def test_verify_holds_a_flight_to_its_climb(change, codes):
    plan = plan_from_orders(line_game(a=100), {"Ana": ["a"]}, fly_at=30, climb_rate=0.5)
    problems = pacroute.verify(replace(plan, rules=replace(plan.rules, **change)))
    assert [problem.code for problem in problems] == codes


def test_a_trip_that_does_not_come_home_is_found():
    plan = plan_from_orders(line_game(a=100), {"Ana": ["a"]})
    assert [
        each.code for each in pacroute.verify(replace(plan, rules=replace(plan.rules, trips=2)))
    ] == ["not-home"]


def test_routes_that_start_late_are_exported_unchanged(cli):
    pacroute.write(line_game({"start": 90.5}, a=(100, {"earliest": time(9, 30)})), "game.csv")
    cli("solve", "game.csv", "-o", "routes.csv", *CLOCK)
    exported = cli("export", "game.csv", "routes.csv", "-o-", "--time-zone=UTC")
    assert exported.raw == cli("solve", "game.csv", "-o-", *CLOCK).raw
