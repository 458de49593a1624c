"""The opening view."""

import numpy as np
import simplekml

from pacroute.geometry.extent import middle_and_reach
from pacroute.geometry.geodesic import Floats

_RANGE_PER_REACH = 3.2  # Earth's 60° view is narrower from top to bottom
_NEAREST_M, _FARTHEST_M = 60, 20_000_000


def framing_view(
    lat: Floats, lon: Floats, alt: Floats, times: tuple[str, str] | None = None
) -> simplekml.LookAt:
    """Look straight down on all these points. With `times`, the time slider opens over them."""
    middle, reach_m = middle_and_reach(lat, lon)
    range_m = np.clip(_RANGE_PER_REACH * reach_m + max(alt.max(), 0), _NEAREST_M, _FARTHEST_M)
    return simplekml.LookAt(
        longitude=f"{middle.lon:.6f}",
        latitude=f"{middle.lat:.6f}",
        altitude=0,
        heading=0,
        tilt=0,
        range=round(range_m),
        gxtimespan=times and simplekml.GxTimeSpan(begin=times[0], end=times[1]),
    )
