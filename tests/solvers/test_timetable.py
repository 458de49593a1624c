from datetime import time

import pytest

from pacroute import plan_from_orders, verify
from tests.support.lines import line_game, lon_at, story

TWO_TRIPS = [["a"], ["b"]]


@pytest.mark.parametrize(
    ("pacman", "a", "b", "order", "rules", "expected"),
    [
        ({"start": 50}, {}, {}, "ab", {}, "start 50, eat 150, eat 250"),
        (
            {},
            {"earliest": 130},
            {},
            "ab",
            {"dwell": 5},
            "start 0, wait 100, eat 130, leave 135, eat 235, leave 240",
        ),
        (
            {},
            {},
            {},
            TWO_TRIPS,
            {"trips": 2, "turnaround": "1min"},
            "start 0, eat 100, home 200, start 260, eat 460, home 660",
        ),
        (
            {},
            {},
            {},
            TWO_TRIPS,
            {"trips": 2, "every": 150},
            "start 0, eat 100, home 200, start 300, eat 500, home 700",
        ),
        # It waits at home, as far as the first window lets it.
        ({}, {}, {"earliest": 900}, "ab", {"trips": 2}, "start 700, eat 800, eat 900, home 1100"),
        (
            {},
            {"latest": 400},
            {"earliest": 900},
            "ab",
            {"trips": 2},
            "start 300, eat 400, wait 500, eat 900, home 1100",
        ),
        (
            {},
            {},
            {"earliest": 900},
            "ab",
            {"trips": 2, "every": 300, "max_time": 500},
            "start 600, eat 700, wait 800, eat 900, home 1100",
        ),
        (
            {},
            {},
            {},
            TWO_TRIPS,
            {"trips": 2, "end": f"0,{lon_at(250)}"},
            "start 0, eat 100, home 200, start 200, eat 400, end 450",
        ),
        (
            {},
            {},
            {},
            "ab",
            {"fly_at": 30, "climb_rate": 0.5},
            "start 0, turn 60, eat 160, eat 260, turn 460, home 520",
        ),
        ({}, {}, {}, "", {"fly_at": 30, "partial": True}, "start 0, home 0"),
        ({}, {}, {}, "", {"end": f"0,{lon_at(70)}", "partial": True}, "start 0, end 70"),
    ],
)
def test_trips_are_timed_as_worked_out_by_hand(pacman, a, b, order, rules, expected):
    plan = plan_from_orders(
        line_game(pacman, a=(100, a), b=(200, b)), {"Ana": list(order)}, **rules
    )
    assert (story(plan), verify(plan)) == (expected, [])


def test_working_days_and_daily_windows_keep_their_hour_when_the_clocks_change():
    morning = {"earliest": time(9), "latest": time(10), "dwell": 7200}
    game = line_game({"start": time(8, 30)}, a=(100, morning), b=(200, morning), c=(300, morning))
    rules = {"every": "24h", "trips": "any", "max_time": "8h"}
    plan = plan_from_orders(
        game,
        {"Ana": list("abc")},
        start_time="2030-03-30T07:00",
        time_zone="Europe/Berlin",
        **rules,
    )
    utc = [row["time"][8:16] for row in plan.to_records() if row["event"] in ("start", "eat")]
    assert utc == ["30T07:30", "30T08:00", "31T06:30", "31T07:00", "01T06:30", "01T07:00"]
    assert verify(plan) == []
