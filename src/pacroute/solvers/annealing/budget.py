"""When to stop: after a fixed amount of work, or by the clock."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from pacroute.services import usable_cores
from pacroute.settings.table import SolveOptions

_STEPS = 200
_WORK_FOR_100_FRUITS = 1.5e9
_USUAL_WORK_PER_S = 5e8  # of one core
_LEAST_SHARE_OF_LIMIT = 0.1  # the search gets this even if the greedy took all the time
_FINISHING_S, _FINISHING_SHARE = 0.4, 0.05  # kept back to polish the routes and write them
_FINISHING_S_PER_FRUIT = 2e-5
_ZONED_FINISHING_S_PER_FRUIT = 5e-4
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


def threads_for(options: SolveOptions) -> int:
    """How many may run lanes."""
    return min(options.workers or usable_cores(), usable_cores())


def budget_of(options: SolveOptions, started_s: float, fruit_count: int, has_zones: bool) -> Budget:
    """The fixed work, or what is left of a time limit that counts from `started_s`."""
    if (limit_s := options.time_limit) is None:
        return FixedWork(fruit_count, options.effort or 1.0)
    fruit_s = _ZONED_FINISHING_S_PER_FRUIT if has_zones else _FINISHING_S_PER_FRUIT
    finishing_s = min(_FINISHING_S, _FINISHING_SHARE * limit_s) + fruit_s * fruit_count
    left_s = started_s + limit_s - time.monotonic() - finishing_s
    return TimeLimit(max(left_s, _LEAST_SHARE_OF_LIMIT * limit_s), threads_for(options))
