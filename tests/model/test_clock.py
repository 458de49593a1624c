from datetime import datetime

import pytest

from pacroute import PacrouteError
from pacroute.model.clock import time_stamps
from pacroute.model.plan import clock_of
from pacroute.settings.table import SolveOptions, chosen
from tests.support.maps import survey_plan


@pytest.mark.parametrize(
    "value",
    [
        "2030-06-01T09:30Z",
        "2030-06-01 09:30",
        "2030-06-01T11:30+02:00",
        datetime(2030, 6, 1, 9, 30),
    ],
)
def test_start_times_become_utc(value):
    assert time_stamps(chosen(SolveOptions, {"start_time": value}).start()[0], [0, 59.9996]) == [
        "2030-06-01T09:30:00.000Z",
        "2030-06-01T09:31:00.000Z",
    ]


def clock(**options):
    return clock_of(survey_plan(**options))


def test_times_for_people_keep_the_start_times_offset():
    assert clock(start_time="2030-06-01T23:59-03:30").texts([0, 61.4]) == [
        "2030-06-01 23:59:00",
        "2030-06-02 00:00:01",
    ]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2027-03-28T01:55", ["2027-03-28 01:55:00 CET", "2027-03-28 03:05:00 CEST"]),
        ("2027-10-31T00:55Z", ["2027-10-31 02:55:00 CEST", "2027-10-31 02:05:00 CET"]),
    ],
)
def test_a_zone_is_followed_across_a_change_of_the_clocks(start, expected):
    assert clock(start_time=start, time_zone="europe/berlin").phrases([0, 600]) == expected


def test_a_start_time_without_a_zone_is_in_the_time_zone_and_machines_still_read_utc():
    plan = survey_plan(start_time="2030-06-01 09:30", time_zone="America/New_York")
    assert plan.to_records()[0]["time"] == "2030-06-01T13:30:00.000Z"


@pytest.mark.parametrize("options", [{}, {"time_zone": "Asia/Tokyo"}])
def test_without_a_start_time_people_read_the_time_spent(options):
    assert clock(**options).texts([0, 268, 90_061]) == ["0:00:00", "0:04:28", "25:01:01"]


@pytest.mark.parametrize("start", ["2027-03-28T02:30", "2027-10-31T02:30"])
def test_a_time_that_a_zone_skips_or_repeats_is_refused(start):
    with pytest.raises(PacrouteError, match="Europe/Berlin"):
        survey_plan(start_time=start, time_zone="Europe/Berlin")


@pytest.mark.parametrize("typed", ["Berlin", "Europe/Berln", "../etc/passwd"])
def test_an_unknown_zone_gets_an_example(typed):
    with pytest.raises(PacrouteError, match="Give a zone such as Europe/Berlin"):
        survey_plan(time_zone=typed)
