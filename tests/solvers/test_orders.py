from pathlib import Path

import pytest

import pacroute
from pacroute import PacrouteError, plan_from_orders
from tests.support.lines import line_game, lon_at, story

LOADED = {name: (100, {"load": 0.1}) for name in "abcdefg"}


def trip_sizes(plan):
    return [part.count("eat") for part in story(plan).split("start")[1:]]


@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        ({}, [7]),
        *(
            ({"capacity": most / 10}, sizes)
            for most, sizes in ((1, [1] * 7), (3, [3, 3, 1]), (5, [5, 2]), (6, [6, 1]))
        ),
        ({"max_time": 240, "dwell": 10}, [4, 3]),
        ({"max_time": 200, "end": f"0,{lon_at(-150)}"}, [7, 0]),
        ({"max_time": 200, "dwell": 10, "end": f"0,{lon_at(100)}"}, [7]),
    ],
)
def test_a_trip_ends_where_a_rule_demands_it(rules, sizes):
    plan = plan_from_orders(line_game(**LOADED), {"Ana": list(LOADED)}, trips="any", **rules)
    assert trip_sizes(plan) == sizes


def test_in_a_list_a_change_of_trip_begins_one_and_a_broken_rule_names_its_row(cli):
    pacroute.write(line_game(**LOADED), "game.csv")
    cells = zip(LOADED, ["2", "2.0", "", "1", "Tue", "tue", "2"], strict=True)
    Path("list.csv").write_text(
        "pacman_id,fruit_id,trip\n" + "".join(f"Ana,{a},{b}\n" for a, b in cells)
    )
    assert trip_sizes(pacroute.read_plan(pacroute.read_game("game.csv"), "list.csv", trips=4)) == [
        3,
        1,
        2,
        1,
    ]
    for flags, code, line in (
        ([], "too-many-trips", 5),
        (["--trips=4", "--capacity=0.2"], "overloaded", 4),
    ):
        error = cli("export", "game.csv", "list.csv", "--json", *flags).json["error"]
        assert (error["code"], error["file"], error["line"]) == (code, "list.csv", line)


def test_what_the_last_trip_cannot_hold_is_an_error():
    with pytest.raises(PacrouteError, match=r"load of 0\.4, past its capacity of 0\.3"):
        plan_from_orders(line_game(**LOADED), {"Ana": list(LOADED)}, trips=2, capacity=0.3)


def test_a_trip_ends_sooner_where_a_later_window_demands_it():
    early, late = (
        (100, {"load": 1, "latest": 200}),
        (100, {"load": 1, "earliest": 2000, "latest": 2100}),
    )
    game = line_game(a=early, b=late, c=late)
    assert trip_sizes(plan_from_orders(game, {"Ana": list("abc")}, trips="any", capacity=2)) == [
        1,
        2,
    ]
