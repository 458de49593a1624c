"""When to stop: after a fixed amount of work, or by the clock."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple, Protocol

_STEPS = 200
_WORK_FOR_100_FRUITS = 1.5e9
_USUAL_WORK_PER_S = 5e8  # of one core
_SHORTEST_S = 1e-9  # a share of a tiny limit may round to 0


class Step(NamedTuple):
    """The share of the budget spent so far, and the work to do next, over all lanes."""

    spent: float
    work: float


class Budget(Protocol):
    """Hands out work in steps."""

    @property
    def work(self) -> float:
        """How much there will be in all, at least roughly."""

    @property
    def lane_multiple(self) -> int:
        """The lanes must be a multiple of this, to keep the cores busy."""

    def part(self, share: float) -> "Budget":
        """A smaller budget of the same kind."""

    def steps(self) -> Iterator[Step]:
        """Each step is asked for when the one before it is done."""


class FixedWork:
    """The same steps on any machine, and so the same plan."""

    lane_multiple = 2

    def __init__(self, fruit_count: int, effort: float) -> None:
        size = min((fruit_count / 100) ** 0.4, fruit_count / 30)
        self._fruit_count, self._effort = fruit_count, effort
        self.work = min(effort * size * _WORK_FOR_100_FRUITS, 1e18)

    def part(self, share: float) -> "FixedWork":
        return FixedWork(self._fruit_count, share * self._effort)

    def steps(self) -> Iterator[Step]:
        return (Step(step / _STEPS, self.work / _STEPS) for step in range(_STEPS))


class TimeLimit:
    """Steps sized by how fast the last ones went, so that they end on time."""

    def __init__(self, seconds: float, workers: int) -> None:
        self._seconds, self.lane_multiple = max(seconds, _SHORTEST_S), workers
        self.work = min(seconds * workers * _USUAL_WORK_PER_S, 1e18)

    def part(self, share: float) -> "TimeLimit":
        return TimeLimit(share * self._seconds, self.lane_multiple)

    def steps(self) -> Iterator[Step]:
        started, spent, work = time.monotonic(), 0.0, self.work / _STEPS / 4
        while spent < 1:
            yield Step(spent, work)
            before, spent = spent, (time.monotonic() - started) / self._seconds
            work *= min(2.0, math.sqrt(1 / _STEPS / max(spent - before, 1e-9)))
