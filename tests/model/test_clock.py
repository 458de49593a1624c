from datetime import datetime

import pytest

from pacroute.model.clock import time_stamps
from pacroute.settings.table import SolveOptions, chosen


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
