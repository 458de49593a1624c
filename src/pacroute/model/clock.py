"""From elapsed seconds to times: UTC stamps for machines, and the user's own clock for people."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

LAST_TIME = datetime(9999, 12, 31, 23, 59, 58, tzinfo=UTC)


def milliseconds(elapsed_s: ArrayLike) -> NDArray[np.int64]:
    """Times as they are written."""
    whole: NDArray[np.int64] = np.rint(np.multiply(elapsed_s, 1000)).astype(np.int64)
    return whole


def time_stamps(start_time: datetime, elapsed_s: ArrayLike) -> list[str]:
    """ISO 8601 UTC texts, such as `2000-01-01T00:04:27.538Z`."""
    start = np.datetime64(start_time.replace(tzinfo=None), "ms")
    times = start + milliseconds(elapsed_s).astype("timedelta64[ms]")
    stamps: list[str] = np.datetime_as_string(times, unit="ms", timezone="UTC").tolist()
    return stamps


class Clock(NamedTuple):
    """Tells times to the second. With no `zone` there was no start time, so it tells time spent."""

    start: datetime
    zone: tzinfo | None

    def times(self, elapsed_s: ArrayLike) -> list[datetime] | list[timedelta]:
        """In the zone, whose offset may change on the way."""
        if self.zone is None:
            return [timedelta(seconds=each) for each in np.rint(elapsed_s).tolist()]
        seconds = np.rint(np.add(elapsed_s, self.start.microsecond / 1e6)).tolist()
        start = self.start.replace(microsecond=0)
        return [(start + timedelta(seconds=each)).astimezone(self.zone) for each in seconds]

    def texts(self, elapsed_s: ArrayLike) -> list[str]:
        """`2030-06-01 09:34:28` or `0:04:28`, both of which a spreadsheet reads."""
        return list(map(clock_text, self.times(elapsed_s)))

    def phrases(self, elapsed_s: ArrayLike) -> list[str]:
        """`2030-06-01 09:34:28 CEST`, or `0:04:28 after the start`."""
        return [
            f"{clock_text(time)} "
            f"{time.tzname() if isinstance(time, datetime) else 'after the start'}"
            for time in self.times(elapsed_s)
        ]

    def span(self, from_s: float, to_s: float) -> str:
        """`2030-06-01 09:00:00 CEST to 09:34:28 CEST`, or `0:00:00 to 0:34:28`."""
        first, last = (self.phrases if self.zone else self.texts)([from_s, to_s])
        return f"{first} to {last.removeprefix(first.partition(' ')[0] + ' ')}"


def clock_text(time: datetime | timedelta) -> str:
    """One of a Clock's times, without its zone."""
    if isinstance(time, datetime):
        return time.isoformat(" ")[:19]
    minutes, seconds = divmod(int(time.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
