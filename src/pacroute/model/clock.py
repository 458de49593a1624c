"""From elapsed seconds to the time stamps in files, which count milliseconds."""

from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike, NDArray

LAST_TIME = datetime(9999, 12, 31, 23, 59, 58, tzinfo=UTC)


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
