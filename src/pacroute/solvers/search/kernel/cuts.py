"""What the exchanges share: finding a leg to cut, and measuring one to join."""

from .compiling import compiled, inlined
from .records import Lane
from .ways import way_m

CLOSE_NEIGHBOURS = 5  # tried for a second cut, at each anchor of a scan
LONGEST_SCAN = 200
LONG_LEG_TRIES = 4
FIRST_CUT_SLACK = 2.0  # temperatures that a second cut is expected to win back


@compiled
def join_m(lane: Lane, a: int, b: int) -> float:
    """The length of a leg between two anchors."""
    lane.state.work += 8
    return way_m(lane, lane.stops[a], lane.stops[b])


@inlined
def leg_at(lane: Lane, site: int, incoming: bool) -> int:
    """The leg that leaves or reaches a site; for a home, the only one that there is."""
    anchor = lane.stops[lane.stops[site].host]
    return anchor.previous if incoming or anchor.next == anchor.index else anchor.index
