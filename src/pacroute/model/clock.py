"""From elapsed seconds to times: UTC stamps for machines, and the user's own clock for people."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

LAST_TIME = datetime(9999, 12, 31, 23, 59, 58, tzinfo=UTC)
_TWO_DIGITS = [f"{number:02}" for number in range(60)]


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
        if self.zone is None:
            return _spent_texts(np.rint(elapsed_s))
        return list(map(clock_text, self.times(elapsed_s)))

    def phrases(self, elapsed_s: ArrayLike) -> list[str]:
        """`2030-06-01 09:34:28 CEST`, or `0:04:28 after the start`."""
        if self.zone is None:
            return [f"{text} after the start" for text in self.texts(elapsed_s)]
        times = cast(list[datetime], self.times(elapsed_s))
        return [f"{clock_text(time)} {time.tzname()}" for time in times]

    def span(self, from_s: float, to_s: float) -> str:
        """`2030-06-01 09:00:00 CEST to 09:34:28 CEST`, or `0:00:00 to 0:34:28`."""
        first, last = (self.phrases if self.zone else self.texts)([from_s, to_s])
        return f"{first} to {last.removeprefix(first.partition(' ')[0] + ' ')}"


def clock_text(time: datetime | timedelta) -> str:
    """One of a Clock's times, without its zone."""
    if isinstance(time, datetime):
        return time.isoformat(" ")[:19]
    return _spent_texts([time.total_seconds()])[0]


def _spent_texts(seconds: ArrayLike) -> list[str]:
    whole: list[int] = np.asarray(seconds, np.int64).tolist()
    return [f"{s // 3600}:{_TWO_DIGITS[s // 60 % 60]}:{_TWO_DIGITS[s % 60]}" for s in whole]
