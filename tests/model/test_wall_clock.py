from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pacroute.model.wall_clock import WallClock

MIDNIGHT = datetime(2030, 3, 29)


@pytest.mark.parametrize("name", ["Europe/Berlin", "Australia/Lord_Howe", "Asia/Tokyo"])
def test_it_tells_what_the_zone_does_all_year(name):
    zone = ZoneInfo(name)
    start = MIDNIGHT.replace(hour=8, microsecond=250_000, tzinfo=zone).astimezone(UTC)
    clock = WallClock.of(start, zone)
    for elapsed_s in range(0, 400 * 86_400, 1799):
        shown = (start + timedelta(seconds=elapsed_s)).astimezone(zone)
        wall_s = (shown.replace(tzinfo=None) - MIDNIGHT).total_seconds()
        assert clock.wall_s(elapsed_s) == wall_s
        assert shown.fold or clock.elapsed_s(wall_s) == elapsed_s


def test_an_hour_that_is_skipped_comes_when_the_clocks_jump():
    zone = ZoneInfo("Europe/Berlin")
    clock = WallClock.of(datetime(2030, 3, 31, tzinfo=zone).astimezone(UTC), zone)
    assert [clock.elapsed_s(hour * 3600) / 3600 for hour in (1.5, 2.5, 3, 3.5)] == [1.5, 2, 2, 2.5]
