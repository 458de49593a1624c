from datetime import UTC, datetime

import pytest

from pacroute import PacrouteError
from pacroute.model.plan import time_stamps
from pacroute.settings.table import parse_start_time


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
    assert time_stamps(parse_start_time(value), [0, 59.9996]) == [
        "2030-06-01T09:30:00.000Z",
        "2030-06-01T09:31:00.000Z",
    ]


def test_now_is_now():
    before = datetime.now(UTC).replace(microsecond=0)
    assert before <= parse_start_time("now") <= datetime.now(UTC)


@pytest.mark.parametrize("value", ["tomorrow", "01/02/2030", "0001-01-01T00:00+05:00", 5])
def test_anything_else_is_refused(value):
    with pytest.raises(PacrouteError, match="ISO 8601"):
        parse_start_time(value)
