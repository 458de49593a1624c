"""Between the seconds that a plan has run and the clock on the wall, which summer time moves."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo

DAY_S = 86_400
_DAYS_AHEAD = 3660  # later, the clocks are taken to stay as they are


@dataclass(frozen=True)
class WallClock:
    """Wall seconds count from the midnight before the plan's start, with 86,400 in every day.

    changes_s: the elapsed seconds at which the clocks change.
    leads_s: wall less elapsed seconds; at the start, and after each change.
    """

    changes_s: tuple[float, ...] = ()
    leads_s: tuple[float, ...] = (0.0,)

    @classmethod
    def of(cls, start: datetime, zone: tzinfo) -> "WallClock":
        """That of a plan which starts then, and there."""
        midnight = datetime.combine(start.astimezone(zone), time())
        whole = start.replace(microsecond=0)
        part_s = start.microsecond / 1e6

        def lead_s(second: int) -> float:
            wall = (whole + timedelta(seconds=second)).astimezone(zone).replace(tzinfo=None)
            return (wall - midnight).total_seconds() - second + part_s

        days = min(_DAYS_AHEAD, (datetime.max.replace(tzinfo=UTC) - start).days - 2)
        changes_s, leads_s = [], [lead_s(0)]
        for dawn in range(0, days * DAY_S, DAY_S):
            if (later_s := lead_s(dawn + DAY_S)) != leads_s[-1]:
                day = range(dawn, dawn + DAY_S + 1)
                changes_s.append(
                    day[bisect_left(day, True, key=lambda s: lead_s(s) != leads_s[-1])] - part_s
                )
                leads_s.append(later_s)
        return cls(tuple(changes_s), tuple(leads_s))

    def wall_s(self, elapsed_s: float) -> float:
        """What the clock shows then."""
        return elapsed_s + self.leads_s[bisect_right(self.changes_s, elapsed_s)]

    def elapsed_s(self, wall_s: float) -> float:
        """When the clock first shows this, or else jumps past it."""
        since_s = float("-inf")
        for until_s, lead_s in zip(self.changes_s, self.leads_s, strict=False):
            if wall_s - lead_s < until_s:
                return max(wall_s - lead_s, since_s)
            since_s = until_s
        return max(wall_s - self.leads_s[-1], since_s)
