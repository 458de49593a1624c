"""From elapsed seconds to the time stamps in files, which count milliseconds."""

from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacroute.errors import UsageError, quoted

DEFAULT_START_TIME = datetime(2000, 1, 1, tzinfo=UTC)
LAST_TIME = datetime(9999, 12, 31, 23, 59, 58, tzinfo=UTC)


def parse_start_time(value: datetime | str | None) -> datetime:
    """A UTC time from a datetime, ISO 8601 text or `now`. One with no zone is UTC."""
    if value is None:
        return DEFAULT_START_TIME
    if value == "now":
        return datetime.now(UTC).replace(microsecond=0)
    try:
        time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError):
        raise UsageError(
            f"The start time {quoted(value)} is no ISO 8601 time. "
            "Give one like 2030-06-01T09:30:00Z, or 'now'."
        ) from None
    return time.replace(microsecond=time.microsecond // 1000 * 1000)


def milliseconds(elapsed_s: ArrayLike) -> NDArray[np.int64]:
    """Times as they are written."""
    rounded: NDArray[np.int64] = np.rint(np.multiply(elapsed_s, 1000)).astype(np.int64)
    return rounded


def time_stamps(start_time: datetime, elapsed_s: ArrayLike) -> list[str]:
    """ISO 8601 UTC texts, such as `2000-01-01T00:04:27.538Z`."""
    start = np.datetime64(start_time.replace(tzinfo=None), "ms")
    times = start + milliseconds(elapsed_s).astype("timedelta64[ms]")
    stamps: list[str] = np.datetime_as_string(times, unit="ms", timezone="UTC").tolist()
    return stamps
